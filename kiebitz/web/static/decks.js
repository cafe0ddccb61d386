// Choose the deck: one that Kiebitz was taught, a deck file, or a new one to teach.

import { complain } from "./acting.js";
import { askFirst, closeDialog, showDialog } from "./dialog.js";
import { h, labelled, replace, select } from "./dom.js";
import { showEnrolment } from "./enrolment.js";
import { get, post } from "./link.js";
import { t } from "./words.js";

function showDeck(deck, renamed, forgotten) {
  const input = h("input", { value: deck.name, required: true, maxlength: 60 });
  // By the time of the answer, the dialog may show something else.
  const change = (path, body, then) => {
    closeDialog();
    post(path, { file: deck.file, ...body }).then(() => then(), complain);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    change("decks/rename", { name: input.value }, renamed);
  };
  const forget = () => change("decks/forget", {}, forgotten);
  const ask = () => askFirst(deck.name, t("deck-forget-ask"), t("deck-forget"), forget);
  const done = h("button.button.main.large", { type: "submit" }, t("done"));
  showDialog(deck.name, [
    h("form.deck-form", { onsubmit }, labelled(t("deck-name"), input), done),
    h("button.button", { onclick: ask }, t("deck-forget")),
  ]);
}

// `label` says in a few words what is chosen.
export function deckChoice(game, choices) {
  const [label, list] = [h("span.hint"), h("div.deck-list")];
  const onchange = () => choose(file.value);
  const file = h("input", { value: choices.decks[game.name], spellcheck: "false", onchange });
  let [stored, warnings] = [[], []];

  function show() {
    const chosen = stored.find((deck) => deck.file === file.value);
    label.textContent = chosen?.name ?? file.value.split(/[\\/]/).at(-1);
    const options = [["", t("deck-by-sight")], ...stored.map((d) => [d.file, t("deck-entry", d)])];
    if (file.value && !chosen) options.push([file.value, label.textContent]);
    const forgotten = () => {
      for (const name in choices.decks)
        if (choices.decks[name] === chosen.file) delete choices.decks[name];
      load(choose(""));
    };
    const onclick = () => showDeck(chosen, load, forgotten);
    replace(
      list,
      stored.length > 0 &&
        labelled(t("deck-list"), select({ "data-key": "deck" }, options, file.value, choose)),
      chosen && h("button.button", { onclick }, t("deck-change")),
      warnings.map((warning) => h("p.hint", {}, warning)),
    );
  }

  function choose(path) {
    choices.decks[game.name] = file.value = path;
    show();
  }

  async function load() {
    const found = await get("decks").catch(() => ({ decks: [], warnings: [] }));
    stored = found.decks.filter((deck) => deck.kind === game.deckKind);
    warnings = found.warnings;
    show();
  }

  const teach = () => showEnrolment(game, choices, (path) => load(choose(path)));
  load(show());
  return { label, file, tools: [list, h("button.button", { onclick: teach }, t("enrol"))] };
}
