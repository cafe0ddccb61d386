// Teach Kiebitz the players' own cards, with its camera or from photos.

import { complain } from "./acting.js";
import { showCheck } from "./deck_check.js";
import { afterAMoment, askFirst, closeDialog, showDialog } from "./dialog.js";
import { fileButton, h } from "./dom.js";
import { poll, post, upload } from "./link.js";
import { t } from "./words.js";

// A deck that is half taught outlasts a dialog that is closed by accident.
let draft = null;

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
  const ways = (style, camera, files) => [
    hasCamera && large(style, camera, aim),
    fileButton(`button.large${hasCamera ? "" : style}`, photos, fromFiles, t(files)),
  ];
  const more = () => [
    ways("", "enrol-more-camera", "enrol-more-photos"),
    large("", "enrol-anew", () =>
      askFirst(t("enrol"), t("enrol-drop"), t("enrol-anew"), begin, { back: show }),
    ),
  ];
  const save = (body) =>
    post("deck/save", body).then(({ file }) => closeDialog(saved(file), (draft = null)), complain);

  function show() {
    if (draft.view?.cards.length) return showCheck(draft, more, save);
    const texts = [...(draft.view?.notes ?? []), t("enrol-how")];
    const paragraphs = texts.map((text) => h("p", {}, text));
    showDialog(t("enrol"), [paragraphs, ways(".main", "enrol-camera", "enrol-choose")]);
  }

  function begin() {
    draft = { kind: game.deckKind, pictures: 0 };
    show();
  }

  // Kiebitz still has what was taught before a reload.
  function goOn(view) {
    draft = { kind: game.deckKind, pictures: 1, view };
    show();
  }

  function aim() {
    const send = () => post("deck/shot", { ...chosen, place: draft.pictures });
    const take = afterAMoment(large(".main", "enrol-take", () => read([send])));
    showDialog(t("enrol"), [h("p", {}, t("enrol-aim")), liveView(chosen), take], { back: show });
  }

  function fromFiles(files) {
    const query = (file) => Object.entries({ place: draft.pictures, name: file.name });
    read(files.map((file) => () => upload("deck/photo", file, { query: query(file) })));
  }

  // One picture that cannot be used does not spoil the others.
  async function read(senders) {
    const [waiting, notes] = [h("p", {}, t("photo-reading")), []];
    showDialog(t("enrol"), waiting);
    for (const send of senders) {
      try {
        await send();
        draft.pictures += 1;
        draft.view = await post("deck/check", { ...chosen, anyOrder: true });
        notes.push(...draft.view.notes);
      } catch ({ message }) {
        notes.push(message);
      }
    }
    draft.view = { cards: [], ...draft.view, notes };
    if (waiting.closest("dialog")?.open) show();
  }

  if (draft?.kind === game.deckKind && draft.view?.cards.length) show();
  else post("deck/check", { ...chosen, anyOrder: true }).then(goOn, begin);
}
