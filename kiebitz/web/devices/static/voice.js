// This device as Kiebitz's voice. One device speaks at a time; the last to be chosen.

import { announce, pause, post, stored, t, tell } from "./wire.js";

const LANGUAGES = ["en", "de", "nl"];
const USUAL = ["de-de", "nl-nl", "en-gb", "en-us"];
// Apple lists its Eloquence and novelty voices first.
const ROBOTIC =
  /eloquence|speech\.synthesis\.voice|^(eddy|flo|grandma|grandpa|reed|rocko|sandy|shelley)\b/i;
const NATURAL = /premium|enhanced|natural|^(anna|xander|daniel|samantha)\b/i;

export const voice = { isSpeaker: false };
// "yes" after a tap, "if-free" on the computer itself, or "no".
let wish = "no";
let [isAsking, takesOver] = [false, false];
// A browser may collect an utterance that nothing refers to, and never report its end.
let speaking = null;

const tagOf = ({ lang }) => lang.toLowerCase().replace("_", "-");

function best(language) {
  const is = (kind, one) => kind.test(one.name) || kind.test(one.voiceURI);
  const worth = (one) => -8 * is(ROBOTIC, one) + 2 * is(NATURAL, one) + USUAL.includes(tagOf(one));
  // The others send the text to their maker's servers.
  const local = (window.speechSynthesis?.getVoices() ?? []).filter((one) => one.localService);
  const fitting = local.filter((one) => tagOf(one).split("-")[0] === language);
  return fitting.sort((a, b) => worth(b) - worth(a))[0];
}

export const canSpeak = () => Boolean(best(document.documentElement.lang));

function hush() {
  if (!speaking) return;
  speaking = speaking.onend = speaking.onerror = null;
  speechSynthesis.cancel();
}

function say({ serial, text, language, speed }) {
  hush();
  const chosen = text && best(language);
  if (!chosen) return;
  speaking = new SpeechSynthesisUtterance(text);
  Object.assign(speaking, { voice: chosen, lang: chosen.lang, rate: speed });
  speaking.onend = speaking.onerror = ({ type }) => {
    speaking = null;
    if (serial) tell("said", { serial, whole: type === "end" });
  };
  speechSynthesis.speak(speaking);
}

// Browsers speak only on a page that has been touched.
const mayBeHeard = () => navigator.userActivation?.hasBeenActive ?? wish === "yes";

function show(isSpeaker) {
  if (voice.isSpeaker && !isSpeaker) hush();
  voice.isSpeaker = isSpeaker;
  announce();
}

async function ask(known) {
  const languages = mayBeHeard() ? LANGUAGES.filter(best) : [];
  const chosen = takesOver;
  if (!languages.length) return null;
  const { order } = await post("voice", { languages, known, chosen });
  if (chosen) takesOver = false;
  return order;
}

async function follow() {
  if (isAsking) return;
  isAsking = true;
  let known = 0;
  while (wish !== "no") {
    const order = await ask(known).catch(() => null);
    if (wish === "no") break;
    if (order && order.serial !== known && (order.text || voice.isSpeaker)) say(order);
    known = order?.serial ?? known;
    show(Boolean(order));
    if (!order) await pause(1000);
  }
  isAsking = false;
  await tell("silent");
}

export function chooseVoice(isChosen) {
  [wish, takesOver] = [isChosen ? "yes" : "no", isChosen];
  stored("voice", wish, "sessionStorage");
  if (!isChosen) return show(false);
  // iOS allows speech only after it has once been started by a tap.
  say({ text: t("voice-here"), language: document.documentElement.lang, speed: 1 });
  follow();
}

export function offerVoice(isAtHome) {
  wish = stored("voice", undefined, "sessionStorage") ?? (isAtHome ? "if-free" : "no");
  if (wish !== "no") follow();
}

window.speechSynthesis?.addEventListener("voiceschanged", announce);
addEventListener("pagehide", () => voice.isSpeaker && tell("silent"));
