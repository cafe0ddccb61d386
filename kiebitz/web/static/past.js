// Lists of past games. Each opens its own view.

import { h, panel, replace } from "./dom.js";
import { icon } from "./icons.js";
import { listed, t } from "./words.js";

const MOST_STANDINGS_LISTED = 4;

export function when(started) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  return new Date(started.replace(" ", "T")).toLocaleString(document.documentElement.lang, style);
}

export const headingOf = ({ title, winners }) =>
  winners.length ? `${title}, ${t("won-by", { players: listed(winners) })}` : title;

export const standingsOf = (game) =>
  game.standings.map(([name, standing]) => `${name}: ${standing}`).join(" · ");

function gameRow(game, resume) {
  const isBrief = game.standings.length > MOST_STANDINGS_LISTED;
  const link = h(
    "a",
    { id: `game-${game.key}`, href: `#game/${game.key}` },
    h("b", {}, headingOf(game)),
    h("span.hint", {}, when(game.started), game.isUnsure && h("span.mark.foul", {}, t("unsure"))),
    h("span.hint", {}, isBrief ? listed(game.standings.map(([name]) => name)) : standingsOf(game)),
    !resume && !game.winners.length && h("span.hint", {}, t("not-counted")),
  );
  const attributes = { "aria-describedby": link.id, onclick: () => resume(game.key) };
  return h("li", {}, link, resume ? h("button.button", attributes, t("resume")) : icon("back"));
}

export function gameList(title, games, { resume, firstShown = 3 } = {}) {
  if (!games.length) return null;
  const rows = (some) => some.map((game) => gameRow(game, resume));
  const list = h("ul.games", {}, rows(games.slice(0, firstShown)));
  const onclick = () => {
    replace(list, rows(games));
    more.remove();
  };
  const more = games.length > firstShown && h("button.button.quiet", { onclick }, t("show-all"));
  return panel(t(title), list, more);
}
