// The buttons for what is legal now.

import { act, complain, send } from "./acting.js";
import { numberCard } from "./cards.js";
import { h, isLong, replace, spoken } from "./dom.js";
import { icon } from "./icons.js";
import { nextGame } from "./leaving.js";
import { post } from "./link.js";
import { photoButton } from "./photo.js";
import { enterAnyMove, makeCall } from "./picker.js";
import { showHints, turnPanel } from "./turn.js";
import { t } from "./words.js";

const call = (line) => send("call", { line });

function wayOut(table, isAtHome) {
  const isOneOfSeveral = location.pathname.startsWith("/tables/");
  const leave = () => post("leave").catch(complain);
  return h(
    "div.stack",
    {},
    table.canRepeatGame && act("button.main.huge", "again", nextGame, t("again")),
    isAtHome && act("button.large", "leave", leave, t(isOneOfSeveral ? "club-close" : "to-start")),
  );
}

function numberButtons({ numbers, shapes }) {
  const buttons = numbers.options.map((n) =>
    act("card-button", n, () => call(`${numbers.verb} ${n}`), numberCard(n, shapes[n])),
  );
  return [h("h2.prompt", {}, numbers.prompt), h("div.number-grid", {}, buttons)];
}

// `caller` takes the place of the player in turn, where the camera has not seen their passes.
function callButton(offered, caller) {
  const isOthers = caller && offered.player;
  const made = isOthers
    ? { ...offered, player: caller.label, line: [caller.value, ...offered.line.slice(1)] }
    : offered;
  return act(
    made.isMain ? "button.main.huge" : "button.large",
    made.label,
    () => makeCall(made, offered),
    made.player && h("small.caller", {}, made.player, spoken(": ")),
    made.label,
  );
}

// The answers to a prompt stand in even rows.
function columnsFor(calls) {
  const most = calls.some(({ label }) => isLong(label)) ? 2 : 3;
  return Math.ceil(calls.length / Math.ceil(calls.length / most));
}

function callRows(table) {
  const node = h("div.stack");
  const due = table.players.find((player) => player.isDue)?.name;

  function draw(caller) {
    const chip = (one) =>
      h(
        "button.chip",
        {
          "data-key": `caller-${one.label}`,
          "aria-pressed": String(one.label === (caller?.label ?? due)),
          onclick: () => draw(one),
        },
        one.label,
      );
    const rowOf = (calls, classes) =>
      calls.length > 0 &&
      h(
        `div.calls.${classes ?? ""}`,
        {},
        calls.map((one) => callButton(one, caller)),
      );
    const main = table.calls.filter((one) => one.isMain);
    replace(
      node,
      table.prompt && h("h2.prompt", {}, table.prompt),
      table.callers.length > 0 &&
        table.calls.some((one) => one.player) &&
        h("div.chips", { role: "group", "aria-label": t("caller") }, table.callers.map(chip)),
      rowOf(main, table.prompt && `across-${columnsFor(main)}`),
      rowOf(table.calls.filter((one) => !one.isMain)),
    );
  }

  draw(null);
  return node;
}

export function callPanel(table, isAtHome) {
  if (table.isDemo) return [h("p", {}, t("demo-about")), wayOut(table, isAtHome)];
  if (table.question?.isAlone) return null;
  return [
    table.winners.length > 0 && wayOut(table, isAtHome),
    table.turn && turnPanel(table),
    table.calls.length > 0 && !table.turn && callRows(table),
    table.numbers && numberButtons(table),
    table.scoresPhotos && photoButton(),
    h(
      "div.row.always",
      {},
      table.turn && table.calls.map((one) => callButton(one)),
      table.hints && h("button.button", { onclick: () => showHints(table) }, t("hint")),
      act("button", "undo", () => call("undo"), icon("undo"), t("undo")),
      act("button", "other", () => enterAnyMove(t("other-title"), call), t("other")),
    ),
  ];
}
