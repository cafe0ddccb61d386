// What is awaited, the scoreboard, and the cards that lie open.

import { cardBack, numberCard, playingCard } from "./cards.js";
import { h, spoken } from "./dom.js";
import { icon } from "./icons.js";
import { listed, t, words } from "./words.js";

const MOST_LIVES_DRAWN = 6;

export function awaited({ winners, waiting, isPaused }) {
  if (isPaused) return [h("span.caption", {}, t("pause")), " ", h("strong", {}, t("paused"))];
  if (!winners.length) return [h("span.caption", {}, t("waiting")), " ", h("strong", {}, waiting)];
  const text = t(winners.length > 1 ? "share-win" : "wins", { players: listed(winners) });
  return [h("span.caption", {}, t("game-over")), " ", h("strong", {}, icon("cup"), text)];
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
      h("b.name", {}, player.name, player.isDue && spoken(` (${t("due")})`)),
      lives(player),
      h("span.standing", { "aria-hidden": "true" }, player.detail ?? player.standing),
      spoken(player.standing),
    );
  });
}

function group(caption, cards, classes = "") {
  return h(`div.group.${classes}`, {}, h("h3.caption", {}, caption), h("div.cards", {}, cards));
}

function middle({ middle, shown }) {
  const slots = [0, 1, 2].map((at) =>
    middle[at] ? playingCard(middle[at]) : h("span.card.empty"),
  );
  const hands = shown.map(([player, cards]) => group(player, cards.map(playingCard), "hand"));
  return [
    group(t(middle.length ? "middle" : "no-middle"), slots),
    hands.length > 0 && h("div.hands", {}, hands),
  ];
}

function pile({ count, shape, named }) {
  if (!count) return group(t("no-pile"), h("span.card.empty"));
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

export function openCards({ cards, shapes }) {
  if (cards.middle) return middle(cards);
  return cards.pile ? pile(cards.pile) : cards.codes.map((one) => code(one, shapes));
}
