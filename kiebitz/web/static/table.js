// The table page.

import { awaited, ending, houseRules, openCards, scoreboard } from "./board.js";
import { callPanel } from "./calls.js";
import { h, redraw } from "./dom.js";
import { livePicture } from "./live.js";
import { moveList } from "./moves.js";
import { doubtBox, foulBox, heardBox, noteBox, questionBox, rowBox } from "./news.js";
import { t } from "./words.js";

const LONGEST_HEADLINE = 34;

export function tableScreen({ table }) {
  const parts = {
    awaited: h("p.awaited", { role: "status" }),
    said: h("p.said"),
    scores: h("ul.scores", { "aria-label": t("score") }),
    ending: h("div"),
    question: h("div", { role: "alert" }),
    foul: h("div", { role: "alert" }),
    heard: h("div"),
    row: h("div"),
    doubts: h("div.all-news"),
    note: h("div", { role: "status" }),
    felt: h("div.felt"),
    calls: h("section.panel.calling", { "aria-label": t("calls") }),
  };
  const live = table.hasCamera && livePicture();
  const moves = moveList();
  const news = [parts.ending, parts.question, parts.foul, parts.heard, parts.row, parts.note];
  const node = h(
    `div.table-page.${table.hasCamera ? "with-camera" : "by-hand"}`,
    {},
    h("div.banner", {}, parts.awaited, parts.said),
    parts.scores,
    h(
      "div.column.left",
      {},
      live && [h("kiebitz-camera"), live.node],
      h("section.open-cards", {}, h("h2.spoken-only", {}, t("table")), parts.felt),
    ),
    h("div.column.right", {}, h("div.all-news", {}, news), parts.calls, parts.doubts),
    h(
      "section.panel.history",
      {},
      h("h2.caption", {}, t("moves")),
      moves.node,
      houseRules(table.rules),
    ),
  );
  let before = table;

  function update({ table, isAtHome }) {
    const { question, calls, numbers, winners, turn, hints, prompt, callers } = table;
    const due = table.players.find((player) => player.isDue)?.name;
    node.dataset.version = table.version;
    node.classList.toggle("finished", winners.length > 0);
    node.classList.toggle("paused", table.isPaused);
    node.classList.toggle("with-turn", Boolean(turn));
    parts.scores.classList.toggle("several", table.players.length > 3);
    parts.scores.classList.toggle("many", table.players.length > 5);
    parts.awaited.classList.toggle("long", table.waiting.length > LONGEST_HEADLINE);
    redraw(parts.awaited, [table.waiting, winners, table.isPaused], () => awaited(table));
    redraw(parts.said, table.said, () => table.said.map((text) => h("span", {}, text, " ")));
    redraw(parts.scores, table.players, () => scoreboard(table.players));
    redraw(parts.ending, [table.ending, table.players.map(({ place }) => place)], () => ending(table));
    redraw(parts.question, question, () => questionBox(table));
    redraw(parts.doubts, table.doubts, () => table.doubts.map((one) => doubtBox(one)));
    redraw(parts.foul, table.foul, () => foulBox(table));
    redraw(parts.row, table.missingRow, () => rowBox(table));
    redraw(parts.heard, table.heard, () => heardBox(table));
    redraw(parts.note, [table.notice, table.isCameraAway], () => noteBox(table, isAtHome));
    redraw(parts.felt, [table.cards, winners], () => openCards(table));
    const offers = [calls, numbers, turn, hints, prompt, callers, due, table.scoresPhotos];
    redraw(parts.calls, [question?.isAlone, winners, offers], () => callPanel(table, isAtHome));
    moves.update(table);
    if (live) live.update(table);
    if (table.said.join() !== before.said.join())
      document.getElementById("announcer").textContent = table.said.join(" ");
    const isNews =
      (question && question.serial !== before.question?.serial) ||
      (table.foul && table.foul.line !== before.foul?.line);
    if (isNews) node.querySelector(".all-news").scrollIntoView({ block: "nearest" });
    before = table;
  }

  return { node, update };
}
