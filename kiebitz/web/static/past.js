// Unfinished games, past games and standings, on the start page.

import { h, replace } from "./dom.js";
import { listed, t } from "./words.js";

const FIRST_SHOWN = 3;

function when(started) {
  const date = new Date(started.replace(" ", "T"));
  return date.toLocaleString(document.documentElement.lang, {
    dateStyle: "medium",
    timeStyle: "short",
  });
}

function gameRow(game, resume) {
  const standings = game.standings.map(([name, standing]) => `${name}: ${standing}`).join(" · ");
  const heading = game.winners.length
    ? `${game.title}, ${t("won-by", { players: listed(game.winners) })}`
    : game.title;
  const text = h(
    "div",
    { id: `game-${game.key}` },
    h("b", {}, heading),
    h("span.hint", {}, when(game.started)),
    h("span.hint", {}, standings),
  );
  const attributes = { "aria-describedby": text.id, onclick: () => resume(game.key) };
  return h("li", {}, text, !game.winners.length && h("button.button", attributes, t("resume")));
}

function gameList(title, games, resume) {
  if (!games.length) return null;
  const rows = games.map((game) => gameRow(game, resume));
  const list = h("ul.games", {}, rows.slice(0, FIRST_SHOWN));
  const onclick = () => {
    replace(list, rows);
    more.remove();
  };
  const more = rows.length > FIRST_SHOWN && h("button.button.quiet", { onclick }, t("show-all"));
  return h("section.panel", {}, h("h3", {}, t(title)), list, more);
}

export const unfinishedGames = (past, resume) =>
  gameList(
    "unfinished",
    past.filter((game) => !game.winners.length),
    resume,
  );
export const finishedGames = (past) =>
  gameList(
    "past",
    past.filter((game) => game.winners.length),
  );

export function standingsTable(standings) {
  if (!standings.some((one) => one.finished)) return null;
  const head = h(
    "tr",
    {},
    ["name", "played", "won"].map((key) => h("th", { scope: "col" }, t(key))),
  );
  const row = (one) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, one.player),
      h("td", {}, one.played),
      h("td", {}, one.won),
    );
  const table = h("table", {}, h("thead", {}, head), h("tbody", {}, standings.map(row)));
  return h("section.panel", {}, h("h3", {}, t("standings")), table);
}
