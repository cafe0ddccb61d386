// The table page.

import { act, complain, send } from "./acting.js";
import { awaited, openCards, scoreboard } from "./board.js";
import { numberCard } from "./cards.js";
import { h, redraw } from "./dom.js";
import { icon } from "./icons.js";
import { post } from "./link.js";
import { livePicture } from "./live.js";
import { moveList } from "./moves.js";
import { foulBox, heardBox, questionBox } from "./news.js";
import { enterAnyMove, makeCall } from "./picker.js";
import { t } from "./words.js";

const LONGEST_HEADLINE = 34;

// Warnings are worded to follow "kiebitz:" in the terminal.
const sentence = (text) => text.replace(/^./, (first) => first.toUpperCase());

function afterTheGame(table, isAtHome) {
  const leave = () => post("leave").catch(complain);
  return h(
    "div.stack",
    {},
    table.canRepeatGame && act("button.main.huge", "again", () => send("again"), t("again")),
    isAtHome && act("button.large", "leave", leave, t("to-start")),
  );
}

function numberButtons({ numbers, shapes }) {
  const name = (n) => () => send("call", { line: `${numbers.verb} ${n}` });
  const buttons = numbers.options.map((n) =>
    act("card-button", n, name(n), numberCard(n, shapes[n])),
  );
  return [h("h2.prompt", {}, numbers.prompt), h("div.number-grid", {}, buttons)];
}

function callButtons(table, isAtHome) {
  if (table.question?.isAlone) return null;
  const button = (call) =>
    act(
      call.isMain ? "button.main.huge" : "button.large",
      call.label,
      () => makeCall(call),
      call.label,
    );
  const rowOf = (calls) => calls.length > 0 && h("div.calls", {}, calls.map(button));
  return [
    table.winners.length > 0 && afterTheGame(table, isAtHome),
    rowOf(table.calls.filter((call) => call.isMain)),
    rowOf(table.calls.filter((call) => !call.isMain)),
    table.numbers && numberButtons(table),
    h(
      "div.row.always",
      {},
      act("button", "undo", () => send("call", { line: "undo" }), icon("undo"), t("undo")),
      act("button", "other", () => enterAnyMove(t("other-title")), t("other")),
    ),
  ];
}

function announce(before, table) {
  const known = new Set(before.moves.map((move) => move.line));
  const news = table.moves.filter((move) => !known.has(move.line) && !move.marks.includes("foul"));
  if (news.length)
    document.getElementById("announcer").textContent = news
      .slice(-4)
      .flatMap((move) => move.said)
      .join(" ");
}

export function tableScreen({ table }) {
  const parts = {
    awaited: h("p.awaited", { role: "status" }),
    said: h("p.said"),
    scores: h("ul.scores", { "aria-label": t("score") }),
    question: h("div", { role: "alert" }),
    foul: h("div", { role: "alert" }),
    heard: h("div"),
    felt: h("div.felt"),
    calls: h("section.panel.calling", { "aria-label": t("calls") }),
  };
  const live = table.hasCamera && livePicture();
  const moves = moveList();
  const node = h(
    `div.table-page.${table.hasCamera ? "with-camera" : ""}`,
    {},
    h("div.banner", {}, parts.awaited, parts.said),
    parts.scores,
    h(
      "div.column.left",
      {},
      live && live.node,
      h("section.open-cards", {}, h("h2.spoken-only", {}, t("table")), parts.felt),
    ),
    h(
      "div.column.right",
      {},
      h("div.all-news", {}, parts.question, parts.foul, parts.heard),
      parts.calls,
    ),
    h("section.panel.history", {}, h("h2.caption", {}, t("moves")), moves.node),
  );
  let before = table;

  function update({ table, isAtHome }) {
    const { question, calls, numbers, winners } = table;
    node.dataset.version = table.version;
    node.classList.toggle("finished", winners.length > 0);
    parts.scores.classList.toggle("several", table.players.length > 3);
    parts.scores.classList.toggle("many", table.players.length > 5);
    parts.awaited.classList.toggle("long", table.waiting.length > LONGEST_HEADLINE);
    redraw(parts.awaited, [table.waiting, winners, table.isPaused], () => awaited(table));
    redraw(parts.said, [table.notice, table.said], () =>
      [...table.said, sentence(table.notice)].join(" ").trim(),
    );
    redraw(parts.scores, table.players, () => scoreboard(table.players));
    redraw(parts.question, question, () => questionBox(table));
    redraw(parts.foul, table.foul, () => foulBox(table));
    redraw(parts.heard, table.heard, () => heardBox(table));
    redraw(parts.felt, table.cards, () => openCards(table));
    redraw(parts.calls, [question?.isAlone, calls, numbers, winners], () =>
      callButtons(table, isAtHome),
    );
    moves.update(table);
    if (live) live.update(table);
    announce(before, table);
    const isNews =
      (question && question.serial !== before.question?.serial) ||
      (table.foul && table.foul.line !== before.foul?.line);
    if (isNews) node.querySelector(".all-news").scrollIntoView({ block: "nearest" });
    before = table;
  }

  return { node, update };
}
