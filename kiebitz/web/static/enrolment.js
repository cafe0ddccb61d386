// Teach Kiebitz the players' own cards, with its camera or from photos.

import { complain } from "./acting.js";
import { afterAMoment, closeDialog, showDialog } from "./dialog.js";
import { fileButton, h } from "./dom.js";
import { poll, post, upload } from "./link.js";
import { t } from "./words.js";

const MOST_PICTURES = 4;

function liveView(chosen) {
  const image = h("img", { alt: t("preview") });
  const view = h("div.preview", {}, h("p", {}, t("looking")));
  poll(view, 200, async () => {
    if (!view.closest("dialog")?.open) return;
    const { picture, findings } = await post("preview", chosen);
    if (picture) image.src = picture;
    const shown = picture ? image : h("p", {}, findings[0]?.text ?? t("looking"));
    if (!view.contains(shown)) view.replaceChildren(shown);
  });
  return view;
}

// `saved` is told the new deck file. Only a page with a preview has its camera running.
export function showEnrolment(game, choices, saved) {
  const { source, decks, mirror } = choices;
  const chosen = { source, decks, mirror, game: game.name };
  const hasCamera = Boolean(source) && source !== "none" && document.querySelector(".preview");
  const photos = { accept: "image/*", multiple: true };
  const large = (style, label, onclick) => h(`button.button.large${style}`, { onclick }, t(label));
  const ways = (style) => [
    hasCamera && large(style, "enrol-camera", () => aim(0)),
    fileButton(`button.large${hasCamera ? "" : style}`, photos, fromFiles, t("enrol-choose")),
  ];
  const ask = () =>
    showDialog(t("enrol"), [h("p", {}, t(`enrol-${game.deckKind}`)), ways(".main")]);
  const keep = () => post("deck/save").then(({ file }) => closeDialog(saved(file)), complain);

  function aim(place) {
    const take = (style, label, then) =>
      afterAMoment(
        large(style, label, () => post("deck/shot", { ...chosen, place }).then(then, complain)),
      );
    const content = [
      h("p", {}, t(place ? "enrol-next-rows" : "enrol-aim", { count: place })),
      liveView(chosen),
      take(".main", "enrol-take", () => learn()),
      place + 1 < MOST_PICTURES && take("", "enrol-take-part", () => aim(place + 1)),
    ];
    showDialog(t("enrol"), content, { back: place ? () => aim(place - 1) : ask });
  }

  function fromFiles(files) {
    learn(async () => {
      for (const [place, file] of files.entries())
        await upload("deck/photo", file, {
          query: [
            ["place", place],
            ["name", file.name],
          ],
        });
    });
  }

  async function learn(sendPictures) {
    const waiting = h("p", {}, t("photo-reading"));
    const isAwaited = () => waiting.closest("dialog")?.open;
    showDialog(t("enrol"), waiting);
    try {
      await sendPictures?.();
      const { picture, notes, isFit } = await post("deck/check", { game: game.name });
      if (!isAwaited()) return;
      showDialog(t("enrol"), [
        isFit && h("p.prompt", {}, t("enrol-check")),
        notes.map((note) => h("p", {}, note)),
        h("img.check-picture", { src: picture, alt: t("enrol-picture") }),
        isFit && large(".main", "enrol-save", keep),
        ways(""),
      ]);
    } catch (error) {
      if (!isAwaited()) return;
      ask();
      complain(error);
    }
  }

  ask();
}
