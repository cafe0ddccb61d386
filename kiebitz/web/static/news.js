// What needs the players' word: a question, a foul, a call that was heard.

import { act, send } from "./acting.js";
import { showCameraChange } from "./camera.js";
import { numberCard, playingCard } from "./cards.js";
import { correct, dropMove, pictureOf } from "./corrections.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { enter, shapes as pickShapes } from "./picker.js";
import { t } from "./words.js";

function answerButton(choice, shapes) {
  const { value, label, card, number } = choice;
  const answer = () => send("answer", { answer: value });
  if (label) return act("button.large", value, answer, label);
  return act(
    "card-button",
    value,
    answer,
    card ? playingCard(card) : numberCard(number, shapes[number]),
  );
}

export function questionBox({ question, shapes, isDemo }) {
  if (!question || isDemo) return null;
  const isDue = (table) => table.question?.serial === question.serial;
  const closeUp = () =>
    question.picture && h("img.close-up", { src: question.picture, alt: t("asked-card") });
  const other = () =>
    enter(question.other, (answer) => send("answer", { answer }), { isDue, above: closeUp() });
  const areCards = question.answers.some((choice) => !choice.label);
  return h(
    "div.news.question",
    {},
    h("h2.caption", {}, icon("question"), t("question")),
    h("div.told", {}, closeUp(), h("p", {}, question.text)),
    h(
      areCards ? "div.card-few" : question.isAlone ? "div.choices.places" : "div.choices",
      {},
      question.answers.map((choice) => answerButton(choice, shapes)),
    ),
    h(
      "div.row",
      {},
      question.other && act("button", "other", other, question.other.label),
      act("button.quiet", "skip", () => send("answer", { answer: "" }), t("skip")),
    ),
  );
}

// An open question of the record. `base` is the game's, where it may have replays.
export function doubtBox({ key, clock, text, hasReplay, answers, isRemark }, base) {
  const answer = (label, at) => {
    const options = { path: "answer", isQuick: true, about: `${text} ${label}` };
    const onclick = () => correct({ doubt: key, answer: at }, options);
    return act("button.large", `${key}-${at}`, onclick, label);
  };
  const src = `api/${base}replays/${key}.webp`;
  const replay =
    hasReplay && h("img.replay", { src, alt: t("replay", { clock }), loading: "lazy" });
  if (isRemark) {
    const remark = h("p", {}, h("b", {}, t("remark-at", { clock }), ": "), text);
    return h("div.news.note", {}, icon("info"), h("div", {}, remark, replay));
  }
  return h(
    "div.news.question",
    {},
    h("h3.caption", {}, icon("question"), t("unsure-at", { clock })),
    replay,
    h("p.told", {}, text),
    h("div.choices", {}, answers.map(answer)),
  );
}

// With no camera, only the players can tell what the backs of a row show.
export function rowBox({ missingRow }) {
  if (!missingRow) return null;
  const [who, verb, pick] = missingRow.line;
  const tell = (backs) => send("call", { line: [who, verb, ...backs].join(" ") });
  const skip = act("button.quiet", "skip", () => tell(Array(pick.count).fill("?")), t("skip"));
  const prompt = h("div.row-prompt", {}, h("h2.prompt", {}, missingRow.label), skip);
  return h("div.news.question.backs", {}, prompt, pickShapes(pick, tell));
}

export function foulBox({ foul, isDemo }) {
  if (!foul) return null;
  const isDue = (table) => table.foul?.line === foul.line;
  const way = (call) => {
    const { label, isMain, removes } = call;
    const settle = () =>
      removes ? dropMove(removes) : enter(call, (line) => send("foul", { line }), { isDue });
    const note = removes && h("small", {}, t("removes", { number: removes.number }));
    return act(isMain ? "button.main" : "button", label, settle, label, " ", note);
  };
  return h(
    "div.news.foul",
    {},
    h("h2.caption", {}, icon("warning"), t("foul")),
    h("div.told", {}, pictureOf(foul, t("move-picture")), h("p", {}, foul.said.join(" "))),
    !isDemo && h("div.choices", {}, foul.ways.map(way)),
  );
}

// Advice and warnings, which are no rulings. Those for the terminal begin in lower case.
export function noteBox({ notice, isCameraAway }, isAtHome) {
  if (!notice) return null;
  const text = notice.replace(/^./, (first) => first.toUpperCase());
  const mend = h("button.button", { onclick: showCameraChange }, t("change-camera"));
  return h("div.news.note", {}, icon("info"), h("p", {}, text), isCameraAway && isAtHome && mend);
}

export function heardBox({ heard }) {
  if (!heard) return null;
  const undo = act(
    "button",
    "undo",
    () => send("call", { line: heard.undo }),
    icon("undo"),
    t("undo"),
  );
  return h(
    "div.news.heard",
    {},
    icon("ear"),
    h("p", {}, h("b", {}, t("heard"), ": "), heard.said[0]),
    undo,
  );
}
