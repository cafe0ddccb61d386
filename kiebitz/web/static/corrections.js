// Correct a move of a running or a past game. What would change is shown before it does.

import { act, currentTable, send } from "./acting.js";
import { anyCard } from "./cards.js";
import { closeDialog, showDialog } from "./dialog.js";
import { h } from "./dom.js";
import { enter, enterAnyMove } from "./picker.js";
import { t } from "./words.js";

export function pictureOf(move, alt) {
  const { base = "", name } = currentTable();
  const src = `api/${base}moves/${move.line}.jpg?game=${name}`;
  return move.hasPicture && h("img.move-picture", { src, alt, loading: "lazy" });
}

// Kiebitz applies it at once only if `isQuick` and the score stays. Else it tells the changes.
export async function correct(correction, options = {}) {
  const { back, isQuick = false, about = null, path = "correct" } = options;
  const answer = await send(path, { ...correction, ask: isQuick ? "if-changed" : "always" });
  if (!answer?.changes) return;
  // The changes hold for the state that they were worked out on.
  const { version } = currentTable();
  const apply = () => send(path, { ...correction, ask: "never", version });
  const content = [
    about && h("p.prompt", {}, about),
    h(
      "ul.changes",
      {},
      answer.changes.map((line) => h("li", {}, line)),
    ),
    h(
      "div.choices",
      {},
      h("button.button.large", { onclick: closeDialog }, t("cancel")),
      act("button.main.large", "apply", apply, t("apply")),
    ),
  ];
  // An answer names its question by its place, which another may have taken by then.
  const renew = () => (path === "answer" ? closeDialog() : correct(correction, { back, about }));
  const follow = () => currentTable()?.version === version || renew();
  showDialog(t("changes-title"), content, { back, follow });
}

export function correctCard(move, place) {
  const table = currentTable();
  const call = { label: t("move-title", { number: move.number }), line: [table.anyCard] };
  const cards = move.cards.map((card, at) =>
    h(at === place ? "span.meant" : "span", {}, anyCard(card, table.shapes)),
  );
  const above = h("div.told", {}, pictureOf(move, t("move-picture")), h("div.so-far", {}, cards));
  const back = () => correctCard(move, place);
  enter(call, (card) => correct({ move: move.line, place, card }, { back, isQuick: true }), {
    above,
  });
}

export function dropMove(move, back) {
  const about = t("drop-about", { number: move.number, said: move.said.join(" ") });
  return correct({ line: `drop ${move.line}` }, { back, about });
}

export function openMove(move) {
  const [game, back] = [currentTable().name, () => openMove(move)];
  const button = (label, onclick) => h("button.button.large", { onclick }, t(label));
  const finish = (word) => (line) => correct({ line: `${word} ${move.line} ${line}` }, { back });
  const replacing = (word) => () =>
    enterAnyMove(t(`${word}-title`), finish(word), { back, isCorrection: true });
  const { otherLosers } = move;
  const onclick = () => enter(otherLosers, finish("fix"), { back });
  const content = [
    h("div.rulings", {}, move.said.map((line) => h("p", {}, line, " "))),
    move.marks.includes("inferred") && h("p", {}, h("span.mark.inferred", {}, t("inferred"))),
    pictureOf(move, t("move-picture")),
    h(
      "div.choices",
      {},
      otherLosers && h("button.button.large", { onclick }, otherLosers.label),
      button("fix", replacing("fix")),
      button("insert", replacing("insert")),
      button("drop", () => dropMove(move, back)),
    ),
  ];
  const follow = () => currentTable()?.name === game || closeDialog();
  showDialog(t("move-title", { number: move.number }), content, { follow });
}
