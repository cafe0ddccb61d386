// The game, its players and its house rules: for a new game, and for a video to review.

import { anyCard } from "./cards.js";
import { deckChoice } from "./decks.js";
import { h, isLong, labelled, replace, select } from "./dom.js";
import { icon } from "./icons.js";
import { post } from "./link.js";
import { t } from "./words.js";

// Kept outside the screens, so that a change of language or of view loses nothing that was typed.
export let choices = null;

let offeredPlayers = null;

// Players who were renamed in the season meanwhile are offered under their new names.
export function useChoices(remembered) {
  const players = JSON.stringify(remembered.players);
  if (choices && players !== offeredPlayers) choices.players = remembered.players;
  [choices, offeredPlayers] = [choices ?? remembered, players];
}

// Recording the video, and the lives to start with, are chosen for one game.
export async function beginGame(path, chosen) {
  await post(path, chosen);
  if (choices && path !== "demo") Object.assign(choices, { keep_video: false, lives: {} });
}

function gameTile(game, chosen) {
  const radio = h("input", {
    type: "radio",
    name: "game",
    checked: game.name === choices.game,
    onchange: () => chosen(game.name),
  });
  const cards = game.emblem.map((card) => anyCard(card, game.shapes));
  const emblem = h("span.emblem", { "aria-hidden": "true" }, cards);
  return h(
    "label.game-tile",
    {},
    radio,
    emblem,
    h("span", {}, h("b", {}, game.title), " ", h("span.hint", {}, game.about)),
  );
}

function playerFields(box, game, changed) {
  const names = choices.players;
  while (names.length < game.fewest) names.push("");
  while (names.length > game.most && !names.at(-1)) names.pop();
  const change = (edit) => () => {
    edit();
    playerFields(box, game, changed);
    changed();
    [...box.querySelectorAll("input")].at(-1).focus();
  };
  const field = (name, at) => {
    const label = t("player", { place: at + 1 });
    const oninput = ({ target }) => {
      target.parentNode.classList.toggle("long", isLong(target.value));
      changed((names[at] = target.value));
    };
    const remove = {
      "aria-label": t("remove-player", { place: at + 1 }),
      onclick: change(() => names.splice(at, 1)),
    };
    const input = h("input", {
      value: name,
      placeholder: label,
      "aria-label": label,
      maxlength: 60,
      autocomplete: "off",
      oninput,
    });
    return h(
      isLong(name) ? "div.name-field.long" : "div.name-field",
      {},
      input,
      names.length > game.fewest && h("button.tool", remove, icon("close")),
    );
  };
  const add = h(
    "button.button.quiet",
    { onclick: change(() => names.push("")) },
    icon("plus"),
    t("add-player"),
  );
  replace(box, names.map(field), names.length < game.most && add);
}

// For a game that goes on from an earlier evening's score. An empty field means all lives.
function livesField(name, lives) {
  const oninput = ({ target }) =>
    target.value === "" ? lives.delete(name) : lives.set(name, target.valueAsNumber);
  const attributes = {
    type: "number",
    min: 0,
    value: lives.get(name),
    placeholder: t("all-lives"),
  };
  return labelled(t("lives-of", { player: name }), h("input", { ...attributes, oninput }));
}

function settings(game, livesFields) {
  const rules = (choices.rules[game.name] ??= {});
  const rule = ({ name, label, usual, options }) => {
    const offered = options.map((option) => [option.value, option.label]);
    if (!options.some((option) => option.value === rules[name])) delete rules[name];
    return labelled(
      label,
      select({}, offered, rules[name] ?? usual, (value) => (rules[name] = value)),
    );
  };
  for (const name in rules)
    if (!game.rules.some((known) => known.name === name)) delete rules[name];
  const mirrors = ["auto", "yes", "no"].map((value) => [value, t(`mirror-${value}`)]);
  const deck = deckChoice(game, choices);
  const hasOwnRules = game.rules.some(({ name, usual }) => (rules[name] ?? usual) !== usual);
  return [
    game.rules.length > 0 &&
      h(
        "details",
        { open: hasOwnRules },
        h("summary", {}, t("house-rules")),
        h("div.fields", {}, game.rules.map(rule)),
      ),
    game.hasLives && h("details", {}, h("summary", {}, t("starting-lives")), livesFields),
    h(
      "details",
      {},
      h("summary", {}, t("more"), " ", deck.label),
      deck.tools,
      h(
        "div.fields",
        {},
        labelled(t("deck"), deck.file),
        labelled(
          t("mirror"),
          select({}, mirrors, choices.mirror, (value) => (choices.mirror = value)),
        ),
      ),
      h("p.hint", {}, t("deck-hint")),
    ),
  ];
}

function objection(players, game) {
  const folded = players.map((name) => name.toLowerCase());
  const twice = players.find((_, at) => folded.indexOf(folded[at]) < at);
  if (players.length < game.fewest) return t("too-few", { count: game.fewest });
  if (players.length > game.most) return t("too-many", { count: game.most });
  return twice && t("twice", { player: twice });
}

// `changed` is called when the game or a name has changed.
export function gameSetup(games, { changed = () => {}, gameChosen = () => {} } = {}) {
  const [names, options, livesFields] = [h("div.names"), h("div"), h("div.fields")];
  const lives = new Map();
  const game = () => games.find(({ name }) => name === choices.game);
  const players = () => choices.players.map((name) => name.trim()).filter(Boolean);

  const showLives = () =>
    replace(
      livesFields,
      players().map((name) => livesField(name, lives)),
    );
  const givenLives = () =>
    [...lives].filter(([name]) => game().hasLives && players().includes(name));

  function show(name) {
    choices.game = name;
    playerFields(names, game(), () => changed(showLives()));
    replace(options, settings(game(), livesFields));
    showLives();
  }

  show(choices.game);
  const tiles = games.map((one) => gameTile(one, (name) => gameChosen(changed(show(name)))));
  return {
    tiles: h("div.game-tiles", { role: "radiogroup", "aria-label": t("game") }, tiles),
    fields: [h("h3", {}, t("players")), h("p.hint", {}, t("players-hint")), names, options],
    objection: () => objection(players(), game()),
    players,
    chosen: () => ({
      ...choices,
      players: players(),
      lives: Object.fromEntries(givenLives()),
      language: document.documentElement.lang,
    }),
  };
}
