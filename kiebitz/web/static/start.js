// The start page's first view: begin a game, or go on with one.

import { cameraPanel } from "./camera.js";
import { h, select } from "./dom.js";
import { icon } from "./icons.js";
import { postAndGo, speak } from "./link.js";
import { listeningSwitch } from "./listening.js";
import { gameList } from "./past.js";
import { beginGame, choices, gameSetup } from "./setup.js";
import { teachingRow } from "./teaching.js";
import { LANGUAGES, t } from "./words.js";

function checkbox(key, label) {
  const onchange = (event) => (choices[key] = event.target.checked);
  const box = h("input", { type: "checkbox", checked: choices[key], onchange });
  return h("label.check", {}, box, t(label));
}

export function startView(offer) {
  const teaching = teachingRow(offer.games, choices);
  const setup = gameSetup(offer.games, { gameChosen: teaching.show });
  const problem = h("p.problem", { role: "alert" });
  const start = h("button.button.main.huge", { type: "submit" }, t("start"));

  function complain(text) {
    problem.textContent = text;
    problem.scrollIntoView({ block: "nearest" });
  }

  async function begin(path, more = {}) {
    if (start.disabled) return;
    if (!choices.source && path === "play") return complain(t("no-address"));
    [start.disabled, start.textContent, problem.textContent] = [true, t("starting"), ""];
    await beginGame(path, { ...setup.chosen(), ...more }).catch(({ message }) => complain(message));
    [start.disabled, start.textContent] = [false, t("start")];
  }

  function onsubmit(event) {
    event.preventDefault();
    const wrong = setup.objection();
    return wrong ? complain(wrong) : begin("play");
  }

  const language = { "aria-label": t("language"), "data-key": "language" };
  const languages = select(language, LANGUAGES, document.documentElement.lang, speak);
  const demo = h("button.button.large", { onclick: () => begin("demo") }, icon("play"), t("demo"));
  const resume = (key) => begin("resume", { key });
  const goOn =
    offer.last && h("button.button.large", { onclick: () => resume(offer.last) }, t("resume-last"));
  const resumeAll = () =>
    postAndGo("tables/resume", "club").catch(({ message }) => complain(message));
  const club = offer.leftOpen
    ? h("button.button.large", { onclick: resumeAll }, t("club-resume", { count: offer.leftOpen }))
    : h("a.button.large", { href: "club" }, t("club"));
  const camera = cameraPanel(choices, offer.cameras);
  camera.append(checkbox("keep_video", "keep-video"));
  const [open, over] = [false, true].map((isOver) =>
    offer.past.filter((game) => game.winners.length > 0 === isOver),
  );
  const warnings = offer.warnings.map((text) => h("p.problem", {}, text));
  return h(
    "form.start-page",
    { onsubmit },
    h("div.welcome", {}, h("h2", {}, t("welcome")), languages),
    setup.tiles,
    teaching.node,
    h("div.column", {}, h("section.panel", {}, setup.fields)),
    h("div.column", {}, camera),
    h("section.panel.sound", {}, checkbox("speak", "speak"), listeningSwitch(offer)),
    h("div.go", {}, warnings, problem, h("div.row", {}, start, goOn, demo, club)),
    h("div.archive", {}, gameList("unfinished", open, { resume }), gameList("past", over)),
  );
}
