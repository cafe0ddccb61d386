// The start page.

import { cameraPanel } from "./camera.js";
import { cardBack, numberCard, playingCard } from "./cards.js";
import { h, labelled, replace, select, toast } from "./dom.js";
import { icon } from "./icons.js";
import { get, post, speak } from "./link.js";
import { finishedGames, standingsTable, unfinishedGames } from "./past.js";
import { LANGUAGES, t } from "./words.js";

const EMBLEMS = {
  schnauz: () => ["Ah", "Kh", "Th"].map(playingCard),
  "niet-twijfelen": () => [cardBack("square"), cardBack("square"), numberCard(35, "square")],
  "kraak-de-code": () => [numberCard(15, "square"), cardBack("circle"), numberCard(30, "triangle")],
};

// Kept outside the screen, so that a change of language loses nothing that was typed.
let choices = null;

function gameTile(game, chosen) {
  const radio = h("input", {
    type: "radio",
    name: "game",
    checked: game.name === choices.game,
    onchange: () => chosen(game.name),
  });
  const emblem = h("span.emblem", { "aria-hidden": "true" }, EMBLEMS[game.name]());
  return h(
    "label.game-tile",
    {},
    radio,
    emblem,
    h("span", {}, h("b", {}, game.title), " ", h("span.hint", {}, game.about)),
  );
}

function playerFields(box, game) {
  const names = choices.players;
  while (names.length < game.fewest) names.push("");
  while (names.length > game.most && !names.at(-1)) names.pop();
  const change = (edit) => () => {
    edit();
    playerFields(box, game);
    [...box.querySelectorAll("input")].at(-1).focus();
  };
  const field = (name, at) => {
    const label = t("player", { place: at + 1 });
    const oninput = (event) => (names[at] = event.target.value);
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
      "div.name-field",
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

function settings(game) {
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
  const deck = h("input", {
    value: choices.decks[game.name],
    spellcheck: "false",
    onchange: () => (choices.decks[game.name] = deck.value),
  });
  const hasOwnRules = game.rules.some(({ name, usual }) => (rules[name] ?? usual) !== usual);
  return [
    h(
      "details",
      { open: hasOwnRules },
      h("summary", {}, t("house-rules")),
      h("div.fields", {}, game.rules.map(rule)),
    ),
    h(
      "details",
      { open: Boolean(deck.value) || choices.mirror !== "auto" },
      h("summary", {}, t("more")),
      h(
        "div.fields",
        {},
        labelled(t("deck"), deck),
        labelled(
          t("mirror"),
          select({}, mirrors, choices.mirror, (value) => (choices.mirror = value)),
        ),
      ),
      h("p.hint", {}, t("deck-hint")),
    ),
  ];
}

function checkbox(key) {
  const onchange = (event) => (choices[key] = event.target.checked);
  return h(
    "label.check",
    {},
    h("input", { type: "checkbox", checked: choices[key], onchange }),
    t(key),
  );
}

function objection(players, game) {
  const folded = players.map((name) => name.toLowerCase());
  const twice = players.find((_, at) => folded.indexOf(folded[at]) < at);
  if (players.length < game.fewest) return t("too-few", { count: game.fewest });
  if (players.length > game.most) return t("too-many", { count: game.most });
  return twice && t("twice", { player: twice });
}

function form(offer) {
  const [names, options, problem] = [h("div.names"), h("div"), h("p.problem", { role: "alert" })];
  const start = h("button.button.main.huge", { type: "submit" }, t("start"));
  const game = () => offer.games.find(({ name }) => name === choices.game);
  const players = () => choices.players.map((name) => name.trim()).filter(Boolean);

  function chooseGame(name) {
    choices.game = name;
    playerFields(names, game());
    replace(options, settings(game()));
  }

  function complain(text) {
    problem.textContent = text;
    problem.scrollIntoView({ block: "nearest" });
  }

  async function begin(path, more = {}) {
    if (start.disabled) return;
    if (!choices.source && path !== "demo") return complain(t("no-address"));
    [start.disabled, start.textContent, problem.textContent] = [true, t("starting"), ""];
    const language = document.documentElement.lang;
    await post(path, { ...choices, players: players(), language, ...more }).catch((error) =>
      complain(error.message),
    );
    [start.disabled, start.textContent] = [false, t("start")];
  }

  function onsubmit(event) {
    event.preventDefault();
    const wrong = objection(players(), game());
    return wrong ? complain(wrong) : begin("play");
  }

  chooseGame(choices.game);
  const languages = select(
    { "aria-label": t("language"), "data-key": "language" },
    LANGUAGES,
    document.documentElement.lang,
    speak,
  );
  const demo = h("button.button.large", { onclick: () => begin("demo") }, icon("play"), t("demo"));
  const [last] = offer.past;
  const resume = (key) => begin("resume", { key });
  const goOn =
    last &&
    !last.winners.length &&
    h("button.button.large", { onclick: () => resume(last.key) }, t("resume-last"));
  return h(
    "form.start-page",
    { onsubmit },
    h("div.welcome", {}, h("h2", {}, t("welcome")), languages),
    h(
      "div.game-tiles",
      { role: "radiogroup", "aria-label": t("game") },
      offer.games.map((one) => gameTile(one, chooseGame)),
    ),
    h(
      "div.column",
      {},
      h(
        "section.panel",
        {},
        h("h3", {}, t("players")),
        h("p.hint", {}, t("players-hint")),
        names,
        options,
        checkbox("speak"),
        offer.canListen && checkbox("listen"),
      ),
    ),
    h("div.column.camera-column", {}, cameraPanel(choices, offer.cameras)),
    h("div.go", {}, problem, h("div.row", {}, start, goOn, demo)),
    h(
      "div.archive",
      {},
      unfinishedGames(offer.past, resume),
      finishedGames(offer.past),
      standingsTable(offer.standings),
    ),
  );
}

export function startScreen() {
  const node = h("div");
  const build = (offer) => {
    choices ??= offer.choices;
    choices.listen &&= offer.canListen;
    if (node.isConnected) replace(node, form(offer));
  };
  get("start").then(build, (error) => toast(error.message));
  return { node, update() {} };
}
