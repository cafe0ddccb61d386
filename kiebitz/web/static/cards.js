// Cards as they look on the page. A suit shows by its sign and is spoken by its name.

import { h } from "./dom.js";
import { icon, isIcon } from "./icons.js";
import { t, words } from "./words.js";

const GERMAN_SIGNS = { c: "acorn", d: "bell", h: "h", s: "leaf" };

// The cards' names at a table with German suits, and else null.
let germanNames = null;

export function useGermanSuits(names) {
  germanNames = names ?? null;
}

export const signOf = (card) => (germanNames ? GERMAN_SIGNS[card[1]] : card[1]);

export function rankOf(card) {
  const court = "JQKA".indexOf(card[0]);
  return court >= 0
    ? (germanNames ? "U O K A" : t("ranks")).split(" ")[court]
    : card[0].replace("T", "10");
}

function face(classes, name, ...marks) {
  return h(`span.card.${classes}`, { role: "img", "aria-label": name }, marks);
}

export function playingCard(card) {
  if (card === "?") return face("back", words.cards[card], h("b", {}, "?"));
  const name = germanNames?.[card] ?? words.cards[card];
  return face(`suit-${signOf(card)}`, name, h("b", {}, rankOf(card)), icon(signOf(card)));
}

export function numberCard(number, shape, note = "") {
  const name = note ? `${number} (${note})` : String(number);
  return face(`number.${shape}`, name, h("b", {}, number), shape && icon(shape));
}

// A playing card's name, a number, a back's shape, or null for a card that is not known.
export function anyCard(card, shapes = {}) {
  if (typeof card === "number") return numberCard(card, shapes[card]);
  return card === null || card in words.cards ? playingCard(card ?? "?") : cardBack(card);
}

export function cardBack(shape) {
  const isKnown = isIcon(shape);
  const name = isKnown ? `${t("closed")}, ${words.shapes[shape]}` : t("closed");
  return face("back", name, isKnown && icon(shape));
}
