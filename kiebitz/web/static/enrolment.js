// Teach Kiebitz the players' own cards from photos. `saved` is told the new deck file.

import { complain } from "./acting.js";
import { closeDialog, showDialog } from "./dialog.js";
import { fileButton, h } from "./dom.js";
import { icon } from "./icons.js";
import { post, upload } from "./link.js";
import { t } from "./words.js";

export function showEnrolment(game, saved) {
  const photos = { accept: "image/*", multiple: true };
  const chooser = (style) => fileButton(style, photos, learn, icon("camera"), t("enrol-choose"));
  const ask = () =>
    showDialog(t("enrol"), [h("p", {}, t(`enrol-${game.deckKind}`)), chooser("button.main.large")]);
  const keep = () => post("deck/save").then(({ file }) => closeDialog(saved(file)), complain);

  async function learn(files) {
    showDialog(t("enrol"), h("p", {}, t("photo-reading")));
    try {
      for (const [place, file] of files.entries())
        await upload("deck/photo", file, {
          query: [
            ["place", place],
            ["name", file.name],
          ],
        });
      const { picture, notes, isFit } = await post("deck/check", { game: game.name });
      showDialog(t("enrol"), [
        isFit && h("p.prompt", {}, t("enrol-check")),
        notes.map((note) => h("p", {}, note)),
        h("img.replay", { src: picture, alt: t("enrol-picture") }),
        isFit && h("button.button.main.large", { onclick: keep }, t("enrol-save")),
        chooser("button.large"),
      ]);
    } catch (error) {
      ask();
      complain(error);
    }
  }

  ask();
}
