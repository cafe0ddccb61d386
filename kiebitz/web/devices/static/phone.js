// The page of the phone that is the camera.

import { camera, closeCamera, keepCameraOpen, video, wantPictures } from "./capture.js";
import { cameraControls, controlState, microphoneControls, voiceControls } from "./controls.js";
import { h, redraw } from "./dom.js";
import { chooseMicrophone, keepMicrophoneOpen } from "./microphone.js";
import { offerVoice } from "./voice.js";
import { announce, hasWords, news, pause, post, t, tell } from "./wire.js";

const BETWEEN_LOOKS = 500;
const part = (id) => document.getElementById(id);

let [status, refusal, wakeLock] = [null, null, null];

async function stayAwake() {
  if (!wakeLock || wakeLock.released)
    wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

async function look() {
  const last = status;
  status = await post("status").catch((error) => {
    refusal = error.refusal ? error.message : null;
    return null;
  });
  if (status) refusal = null;
  if (refusal) chooseMicrophone(false);
  if (refusal || (last && status && last.restarts !== status.restarts)) closeCamera();
  wantPictures(Boolean(status?.isWanted) && !document.hidden);
  if (status && !document.hidden) [keepCameraOpen, keepMicrophoneOpen, stayAwake].map((f) => f());
  announce();
}

function headline() {
  if (!status) return refusal ?? t("unreachable");
  if (!camera.isOn) return t("allow");
  return t(!status.isWanted ? "not-wanted" : status.isPlaying ? "playing" : "place");
}

function draw() {
  if (!hasWords()) return;
  const [text, isSending] = [headline(), camera.isOn && status?.isWanted];
  redraw(part("headline"), text, () => text);
  part("headline").classList.toggle("sending", Boolean(isSending));
  // The camera sees cards in hand, and its screen must not show them across the table.
  video.classList.toggle("veiled", status?.isPlaying ?? true);
  video.hidden = !camera.isOn;
  video.setAttribute("aria-label", t("picture"));
  const advice = (status?.advice ?? []).sort((a, b) => (b.fine === false) - (a.fine === false));
  const item = ({ fine, text }) => h(fine === false ? "li.advice" : "li", {}, text);
  redraw(part("advice"), advice, () => advice.map(item));
  const maySleep = camera.isOn && !wakeLock;
  redraw(part("controls"), [controlState(), maySleep, refusal], () =>
    refusal
      ? []
      : [
          maySleep && h("p.hint", {}, t("may-sleep")),
          cameraControls(),
          microphoneControls(),
          voiceControls(),
        ],
  );
}

const language = navigator.language.slice(0, 2);
document.documentElement.lang = ["de", "nl"].includes(language) ? language : "en";
part("view").append(video);
news.addEventListener("change", draw);
// Safari grants the wake lock only after a tap.
addEventListener("click", stayAwake);
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) return;
  wantPictures(false);
  tell("away", { hidden: true });
});
offerVoice(false);

(async () => {
  for (;;) {
    await look();
    await pause(BETWEEN_LOOKS);
  }
})();
