// What is awaited, the scoreboard, and the cards that lie open.

import { cardBack, numberCard, playingCard } from "./cards.js";
import { h, isLong, spoken } from "./dom.js";
import { icon } from "./icons.js";
import { podium } from "./podium.js";
import { listed, t, words } from "./words.js";

const MOST_LIVES_DRAWN = 6;
const CONFETTI = 36;

export function awaited({ winners, waiting, isPaused, isDemo }) {
  const caption = (key) => h("span.caption", {}, isDemo && `${t("demo-mark")} · `, t(key));
  if (isPaused) return [caption("pause"), " ", h("strong", {}, t("paused"))];
  if (!winners.length) return [caption("waiting"), " ", h("strong", {}, waiting)];
  const text = t(winners.length > 1 ? "share-win" : "wins", { players: listed(winners) });
  return [caption("game-over"), " ", h("strong", {}, icon("cup"), text)];
}

export function ending({ ending: [why, ...more], players }) {
  if (!why) return null;
  const confetti = Array.from({ length: CONFETTI }, (_, at) => {
    const piece = h(`i.seat-${at % 6}`);
    piece.style.setProperty("--across", ((at * 37) % 100) / 100);
    piece.style.setProperty("--late", ((at * 7) % 10) / 10);
    return piece;
  });
  return h(
    "div.news.ending",
    {},
    h("div.confetti", { "aria-hidden": "true" }, confetti),
    podium(players.map(({ place, name }) => [place, name])),
    h("p.prompt", {}, why),
    more.map((line) => h("p", {}, line)),
  );
}

export const ruleText = ({ label, value }) => `${label}: ${value}`;

export function houseRules(rules) {
  const own = rules.filter((rule) => !rule.isUsual).map(ruleText);
  return (
    own.length > 0 &&
    h("p.hint.own-rules", {}, h("b", {}, t("house-rules")), " · ", own.join(" · "))
  );
}

function lives(player) {
  if (!player.lives || player.lives > MOST_LIVES_DRAWN) return null;
  const life = (_, at) => h(at < player.left ? "i.life" : "i.life.lost");
  return h("span.lives", { "aria-hidden": "true" }, Array.from({ length: player.lives }, life));
}

export function scoreboard(players) {
  return players.map((player) => {
    const classes = [player.isDue && "due", player.isOut && "out", player.hasWon && "won"];
    const sign = player.stage ? icon(player.hasWon ? "cup" : player.stage) : player.points;
    return h(
      `li.player.${classes.filter(Boolean).join(".")}`,
      {},
      h("span.sign", { "aria-hidden": "true" }, sign),
      h(`b.name.${isLong(player.name) ? "long" : ""}`, {}, player.name, player.isDue && spoken(` (${t("due")})`)),
      lives(player),
      h("span.standing", { "aria-hidden": "true" }, player.detail ?? player.standing),
      spoken(player.standing),
    );
  });
}

function group(caption, cards, classes = "") {
  return h(`div.group.${classes}`, {}, h("h3.caption", {}, caption), h("div.cards", {}, cards));
}

function middle({ middle, shown, values, losers }, isFinished) {
  if (isFinished && !middle.length && !shown.length) return null;
  const slots = [0, 1, 2].map((at) =>
    middle[at] ? playingCard(middle[at]) : h("span.card.empty"),
  );
  const hands = shown.map(([player, cards], at) => {
    const hasLost = losers.includes(player);
    const caption = [player, h("b.worth", {}, ` ${values[at]}`), hasLost && ` · ${t("loses")}`];
    return group(caption, cards.map(playingCard), hasLost ? "hand.lost" : "hand");
  });
  const isOver = !middle.length && hands.length > 0;
  return [
    isOver
      ? h("h3.caption.over", {}, t("last-showdown"))
      : group(t(middle.length ? "middle" : "no-middle"), slots, middle.length ? "" : "undealt"),
    hands.length > 0 && h("div.hands", {}, hands),
  ];
}

function pile({ count, shape, named }) {
  if (!count) return group(t("no-pile"), h("span.card.empty"), "undealt");
  const top = cardBack(shape);
  top.classList.toggle("stacked", count > 1);
  const standing = h(
    "p.standing-number",
    {},
    named ?? "?",
    shape && h("small", {}, words.shapes[shape]),
  );
  return h("div.hands", {}, group(t("pile", { count }), top), group(t("standing"), standing));
}

function code({ owner, cards }, shapes) {
  const drawn = cards.map(({ number, isGiven, back }) => {
    if (number === undefined) return back === "?" ? playingCard("?") : cardBack(back);
    const card = numberCard(number, shapes[number], isGiven ? t("given") : "");
    card.classList.add(isGiven ? "given" : "cracked");
    return card;
  });
  return group(t("code", { player: owner }), drawn, "code");
}

export function openCards({ cards, shapes, winners }) {
  if (cards.middle) return middle(cards, winners.length > 0);
  if (cards.pile) return winners.length ? null : pile(cards.pile);
  if (cards.codes) return cards.codes.map((one) => code(one, shapes));
  return cards.lines.map((line) => h("p.prompt", {}, line));
}
