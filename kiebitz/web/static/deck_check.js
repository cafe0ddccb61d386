// The cards that were found for a new deck. A tap gives one its name.

import { complain } from "./acting.js";
import { showDialog } from "./dialog.js";
import { h, labelled, select } from "./dom.js";
import { post } from "./link.js";
import { listed, t } from "./words.js";

const MOST_LISTED = 8;
const isUnnamed = (card) => !card.name && !card.isLeftOut;
const suitsOf = (draft) => draft.suits ?? draft.view.suits;
const labelsOf = (draft) => draft.view.labels[suitsOf(draft)];

// A playing deck has a column for each suit. The ranks below 7 show once one is wanted.
function nameButtons(draft, card, give, showAll) {
  const { cards, names } = draft.view;
  const taken = new Set(cards.map(({ name }) => name));
  const button = (name) =>
    h(
      taken.has(name) ? "button.button.taken" : "button.button",
      { "aria-pressed": String(name === card.name), onclick: () => give(name) },
      labelsOf(draft)[name],
    );
  if (draft.kind === "numbers") return h("div.deck-numbers", {}, names.map(button));
  const isLow = (name) => /^[2-6]/.test(name);
  const hasLow = draft.hasLowRanks || cards.some(({ name }) => isLow(name ?? ""));
  const offered = names.filter((name) => hasLow || !isLow(name));
  const grid = h("div.deck-names", {}, offered.map(button));
  grid.style.setProperty("--ranks", offered.length / 4);
  return [grid, !hasLow && h("button.button", { onclick: showAll }, t("enrol-low-ranks"))];
}

// After a card that had no name, the next such card is asked for.
function askForName(draft, place, back) {
  const card = draft.view.cards[place];
  const give = (name) =>
    post("deck/name", { card: place, name }).then((view) => {
      draft.view = view;
      const next = isUnnamed(card) ? view.cards.findIndex(isUnnamed) : -1;
      if (next < 0) return back();
      askForName(draft, next, back);
    }, complain);
  const showAll = () => askForName(Object.assign(draft, { hasLowRanks: true }), place, back);
  const leaveOut = h("button.button", { onclick: () => give("") }, t("enrol-leave-out"));
  const content = [
    h("div.deck-asked", {}, h("img", { src: card.picture, alt: t("asked-card") }), leaveOut),
    nameButtons(draft, card, give, showAll),
  ];
  showDialog(t("enrol-which"), content, { back });
}

function tile(draft, card, onclick) {
  const labels = labelsOf(draft);
  const style = card.looksLike ? ".doubted" : card.isLeftOut ? ".left-out" : "";
  return h(
    `button.deck-card${isUnnamed(card) ? ".unnamed" : style}`,
    { onclick },
    h("img", { src: card.picture, alt: "" }),
    h("b", {}, labels[card.name] ?? t(card.isLeftOut ? "enrol-left-out" : "enrol-unnamed")),
    card.looksLike && h("span", {}, t("enrol-looks-like", { card: labels[card.looksLike] })),
  );
}

function whatIsMissing(draft) {
  const { missing } = draft.view;
  if (missing.length > MOST_LISTED) return t("enrol-many-missing", { count: missing.length });
  return t("enrol-missing", { cards: listed(missing.map((name) => labelsOf(draft)[name])) });
}

// `more` gives the buttons that add pictures.
export function showCheck(draft, more, save) {
  const { cards, notes, missing, mayBeSorted, isFit } = draft.view;
  const again = () => showCheck(draft, more, save);
  const ask = (place) => () => askForName(draft, place, again);
  const byPlace = () => post("deck/sorted").then((view) => again((draft.view = view)), complain);
  const unnamed = cards.filter(isUnnamed).length;
  const oninput = ({ target }) => (draft.name = target.value);
  const name = h("input", { value: draft.name, maxlength: 60, autocomplete: "off", oninput });
  const kinds = ["french", "german"].map((kind) => [kind, t(`enrol-${kind}`)]);
  const suits = select({}, kinds, suitsOf(draft), (kind) => again((draft.suits = kind)));
  const large = (style, label, onclick) => h(`button.button.large${style}`, { onclick }, t(label));
  const keep = () => save({ name: draft.name ?? "", suits: suitsOf(draft) });
  showDialog(t("enrol"), [
    notes.map((note) => h("p", {}, note)),
    h("p.prompt", {}, unnamed ? t("enrol-to-name", { count: unnamed }) : t("enrol-check")),
    unnamed > 0 && large(".main", "enrol-name-them", ask(cards.findIndex(isUnnamed))),
    mayBeSorted && [large("", "enrol-sorted", byPlace), h("p.hint", {}, t(`enrol-${draft.kind}`))],
    h(
      "div.deck-cards",
      { role: "group", "aria-label": t("enrol-picture") },
      cards.map((card, place) => tile(draft, card, ask(place))),
    ),
    !unnamed && missing.length > 0 && h("p", {}, whatIsMissing(draft)),
    h(
      "div.fields",
      {},
      labelled(t("deck-name"), name),
      draft.kind === "playing" && labelled(t("enrol-suits"), suits),
    ),
    isFit && large(".main", "enrol-save", keep),
    !isFit && cards.some((card) => card.name) && large("", "enrol-save-named", keep),
    h("div.choices", {}, more()),
  ]);
}
