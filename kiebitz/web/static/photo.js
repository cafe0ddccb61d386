// Score a round from a photo of its showdown.

import { act, complain, currentTable, send } from "./acting.js";
import { playingCard } from "./cards.js";
import { showDialog } from "./dialog.js";
import { fileButton, h, labelled, select, spoken } from "./dom.js";
import { icon } from "./icons.js";
import { post, upload } from "./link.js";
import { enter } from "./picker.js";
import { t } from "./words.js";

function askForCard(photo, hand, place, back) {
  const src = photo.closeUps[hand][place];
  const above = h("img.close-up", { src, alt: t("asked-card") });
  const answered = (card) => {
    photo.hands[hand][place] = card;
    judge(photo);
  };
  enter({ label: t("photo"), line: [currentTable().anyCard] }, answered, { above, back });
}

function showVerdict(photo, { hands, players, line, verdict }) {
  const again = () => judge(photo);
  const card = (hand) => (name, place) =>
    h(
      "button.card-button",
      { onclick: () => askForCard(photo, hand, place, again) },
      spoken(t("photo-fix")),
      playingCard(name),
    );
  const hand = ({ player, value, hasLost }, at) =>
    h(
      hasLost ? "li.lost" : "li",
      {},
      h("b", {}, player),
      h("div.move-cards", {}, photo.hands[at].map(card(at))),
      h("b.worth", {}, value),
    );
  const seat = (first) => judge(Object.assign(photo, { first }));
  const names = players?.map((name) => [name, name]);
  showDialog(t("photo"), [
    h("img.photo", { src: photo.picture, alt: t("photo") }),
    names && labelled(t("photo-first"), select({}, names, hands[0].player, seat)),
    h("ul.photo-hands", {}, hands.map(hand)),
    line && act("button.main.large", "lose", () => send("call", { line }), verdict),
  ]);
}

function judge(photo) {
  const hand = photo.hands.findIndex((cards) => cards.includes(null));
  if (hand >= 0) return askForCard(photo, hand, photo.hands[hand].indexOf(null));
  post("showdown", { hands: photo.hands, first: photo.first }).then(
    (judged) => showVerdict(photo, judged),
    // A card that was read twice can still be put right.
    (error) => {
      showVerdict(photo, { hands: photo.hands.map(() => ({})) });
      complain(error);
    },
  );
}

export function photoButton() {
  const read = ([file]) => {
    showDialog(t("photo"), h("p", {}, t("photo-reading")));
    upload("photo", file).then(judge, ({ message }) =>
      showDialog(t("photo"), [h("p.problem", { role: "alert" }, message), photoButton()]),
    );
  };
  return fileButton("button", { accept: "image/*" }, read, icon("camera"), t("photo"));
}
