// Score a round from a photo of its showdown. The players put right what was read.

import { act, currentTable, send, undecided } from "./acting.js";
import { playingCard, rankOf, signOf } from "./cards.js";
import { closeDialog, showDialog } from "./dialog.js";
import { fileButton, h, labelled, select, spoken, svg, toast } from "./dom.js";
import { icon } from "./icons.js";
import { boxAround, claimPlace } from "./labels.js";
import { post, upload } from "./link.js";
import { enter } from "./picker.js";
import { t } from "./words.js";

const PLACES = [0, 1, 2];

const handsOf = (photo) => photo.groups.filter((group) => group.isHand);
const isWhole = (group) => PLACES.every((place) => group.cards[place]);

function entered(photo) {
  const { key, first, knocker } = photo;
  return { photo: key, first, knocker, hands: handsOf(photo).map((group) => group.cards) };
}

// Once another page has scored the round, the photo is of no round.
function show(photo, content) {
  if (!photo.isDue()) return toast(t("overtaken"), closeDialog());
  showDialog(t("photo"), content, { follow: () => photo.isSent || photo.isDue() || show(photo) });
}

function askForCard(photo, group, place) {
  const src = group.closeUps[place];
  const above = src
    ? h("img.close-up", { src, alt: t("asked-card") })
    : h("img.photo", { src: photo.picture, alt: t("photo") });
  const answered = (card) => {
    group.cards[place] = card;
    delete photo.knocker;
    judge(photo);
  };
  const call = { label: t("photo"), line: [currentTable().anyCard] };
  enter(call, answered, { above, back: () => judge(photo), isDue: photo.isDue });
}

// The photo, with each card outlined and named as it was read.
function marked(photo) {
  const [width, height] = photo.size;
  const unit = Math.max(width, height) / 60;
  const [taken, bounds] = [[], { x: width / 2, y: height / 2, width, height }];
  const outline = (corners) => svg("polygon", { points: corners.join(" ") });
  const label = (corners, card) => {
    const wanted = { ...boxAround(corners), width: 4.6 * unit, height: 2.8 * unit };
    const { x, y } = claimPlace(wanted, taken, bounds, 6 * unit) ?? wanted;
    return svg(
      "g",
      { transform: `translate(${x} ${y}) scale(${unit}) translate(-2.2 -1.3)` },
      svg("rect", { width: 4.4, height: 2.6, rx: 0.5 }),
      svg("text", { x: card ? 1.35 : 2.2, y: 2 }, card ? rankOf(card) : "?"),
      card && icon(signOf(card), { x: 2.5, y: 0.45, width: 1.7, height: 1.7, class: "" }),
    );
  };
  const layer = (draw) => (group) =>
    group.outlines.map((corners, place) => {
      const card = group.cards[place];
      const classes = [group.isHand ? "" : "aside", card ? `suit-${signOf(card)}` : "unread"];
      const onclick = () => askForCard(photo, group, place);
      return svg("g", { class: classes.join(" "), onclick }, draw(corners, card));
    });
  return svg(
    "svg",
    { class: "marked-photo", viewBox: `0 0 ${width} ${height}`, role: "img" },
    svg("title", {}, t("photo")),
    svg("image", { href: photo.picture, width, height }),
    [outline, label].map((draw) => photo.groups.map(layer(draw))),
  );
}

function groupRow(photo, group, { player, value, hasLost } = {}) {
  const card = (place) =>
    h(
      "button.card-button",
      { onclick: () => askForCard(photo, group, place) },
      spoken(t(group.cards[place] ? "photo-fix" : "photo-add")),
      group.cards[place] ? playingCard(group.cards[place]) : h("span.card.empty", {}, icon("plus")),
    );
  const toggle = () => judge(photo, (group.isHand = !group.isHand));
  const isMiddle = { "aria-pressed": String(!group.isHand), onclick: toggle };
  return h(
    hasLost ? "li.lost" : "li",
    {},
    h("b.name", {}, player),
    h(
      "div.hand-read",
      {},
      h("div.move-cards", {}, PLACES.map(card)),
      group.isHand ? h("b.worth", {}, value) : h("span"),
      group.cards.length > 0 && h("button.chip", isMiddle, t("photo-middle")),
    ),
  );
}

function knockerChoice(photo, knockers) {
  const chip = ([knocker, label]) => {
    const onclick = () => judge(Object.assign(photo, { knocker }));
    return h("button.chip", { "aria-pressed": String(photo.knocker === knocker), onclick }, label);
  };
  const choices = [...knockers.map((name) => [name, name]), ["", t("photo-none-knocked")]];
  return [h("h3.prompt", {}, t("photo-knocker")), h("div.chips", {}, choices.map(chip))];
}

function showHands(photo, { hands = [], players, knockers = [], verdict, problem }) {
  const seat = (first) => judge(Object.assign(photo, { first, knocker: undefined }));
  const names = players?.map((name) => [name, name]);
  const row = (group) => groupRow(photo, group, hands[handsOf(photo).indexOf(group)]);
  const score = async () => {
    photo.isSent = true;
    if (await send("showdown/score", entered(photo))) return;
    photo.isSent = false;
    if (!photo.isDue()) show(photo);
  };
  const read = [
    names && labelled(t("photo-first"), select({}, names, hands[0].player, seat)),
    h("ul.photo-hands", {}, photo.groups.map(row)),
    problem && h("p.problem", { role: "alert" }, problem),
    knockers.length > 0 && knockerChoice(photo, knockers),
    verdict && act("button.main.large", "lose", score, verdict),
  ];
  const picture = h("div.stack", {}, marked(photo), h("p.hint", {}, t("photo-hint")));
  show(photo, h("div.showdown", {}, picture, h("div.stack", {}, read)));
}

function judge(photo) {
  // Each player has a hand, if need be one of which no card was read.
  const read = photo.groups.filter((group) => group.cards.length > 0);
  const lacking = photo.hands.length - read.filter((group) => group.isHand).length;
  const unread = () => ({ isHand: true, cards: [], closeUps: [], outlines: [] });
  photo.groups = [...read, ...Array.from({ length: lacking }, unread)];
  if (!handsOf(photo).every(isWhole)) return showHands(photo, { problem: t("photo-lacks") });
  post("showdown", entered(photo)).then(
    (judged) => showHands(photo, judged),
    ({ message }) => showHands(photo, { problem: message }),
  );
}

export function photoButton() {
  // The round is the one in which the button was tapped: taking the photo takes a while.
  let isDue = null;
  const read = ([file]) => {
    const photo = { isDue: isDue ?? undecided() };
    isDue = null;
    show(photo, h("p", {}, t("photo-reading")));
    upload("photo", file).then(
      (found) => judge(Object.assign(photo, found)),
      ({ message }) => show(photo, [h("p.problem", { role: "alert" }, message), photoButton()]),
    );
  };
  const attributes = { accept: "image/*", onclick: () => (isDue = undecided()) };
  return fileButton("button", attributes, read, icon("camera"), t("photo"));
}
