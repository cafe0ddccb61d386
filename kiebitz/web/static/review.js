// Review a video. Kiebitz holds how far that has got, so the page can be reloaded meanwhile.

import { fileButton, h, labelled, panel, redraw } from "./dom.js";
import { icon } from "./icons.js";
import { address, get, poll, post, upload } from "./link.js";
import { keep, recall } from "./memory.js";
import { gameList } from "./past.js";
import { Seat } from "./seats.js";
import { choices, gameSetup } from "./setup.js";
import { t } from "./words.js";

const BETWEEN_LOOKS = 500;
const BOTTOM_DEGREES = 90;
const DRAFT_KEY = "kiebitz-review-1";

// Cameras number the parts of a recording.
const inOrder = (a, b) => a.name.localeCompare(b.name, "en", { numeric: true });

function seating({ key, size }, bearings, changed) {
  const frameAt = (share) =>
    address("review/frame.jpg", [
      ["at", share],
      ["review", key],
    ]);
  const image = h("img", { src: frameAt(0.3), alt: t("review-frame"), draggable: "false" });
  const frame = h("div.frame", {}, image);
  frame.style.setProperty("--aspect", size[0] / size[1]);
  const onchange = ({ target }) => (image.src = frameAt(target.value));
  const slider = h("input", { type: "range", min: 0, max: 1, step: 0.02, value: 0.3, onchange });
  // Only seats that were dragged are sent; the others are evenly spread.
  const dragged = new Map(bearings.entries());
  let seats = [];

  function show(players) {
    if (players.length !== (seats.length || bearings.length)) dragged.clear();
    for (const seat of seats) seat.node.remove();
    seats = players.map((name, at) => new Seat(name, frame, (to) => changed(dragged.set(at, to))));
    const even = (at) => BOTTOM_DEGREES + (360 * at) / seats.length;
    const taken = [];
    seats.forEach((seat, at) => seat.place(dragged.get(at) ?? even(at), size, taken));
  }

  const figure = h("figure.live", {}, frame, h("figcaption", {}, t("review-seats-hint")));
  const node = panel(t("review-seats"), figure, labelled(t("review-moment"), slider));
  return { node, show, dragged: () => (dragged.size ? seats.map((seat, at) => dragged.get(at) ?? seat.degrees) : []) };
}

// What was entered for this video before the page was reloaded.
function draftFor(key) {
  const draft = JSON.parse(recall(DRAFT_KEY) ?? "{}");
  return draft.key === key ? draft : {};
}

function setupForm(status, offer, request, complain) {
  const draft = draftFor(status.key);
  Object.assign(choices, draft.choices);
  const seats = seating(status, draft.seats ?? [], () => remember());
  const setup = gameSetup(offer.games, { changed: () => remember(seats.show(setup.players())) });
  const value = draft.started ?? status.started;
  const started = h("input", { type: "datetime-local", value, required: true });
  const replays = h("input", { type: "checkbox", checked: draft.replays });

  function remember() {
    const { game, players, rules, decks, mirror } = choices;
    const entered = { seats: seats.dragged(), started: started.value, replays: replays.checked };
    const chosen = { game, players, rules, decks, mirror };
    keep(DRAFT_KEY, JSON.stringify({ key: status.key, choices: chosen, ...entered }));
  }

  const onsubmit = (event) => {
    event.preventDefault();
    const wrong = setup.objection();
    if (wrong) return complain(wrong);
    const more = { seats: seats.dragged(), started: started.value, keep_replays: replays.checked };
    request("review/start", { ...setup.chosen(), ...more });
  };
  requestAnimationFrame(() => seats.show(setup.players()));
  return h(
    "form.start-page",
    { onsubmit, onchange: remember },
    h("div.welcome", {}, h("h2", {}, status.files.join(", "))),
    setup.tiles,
    h("div.column", {}, h("section.panel", {}, setup.fields, labelled(t("recorded"), started))),
    h("div.column", {}, seats.node, h("label.check", {}, replays, t("keep-replays"))),
    h(
      "div.go",
      {},
      h(
        "div.row",
        {},
        h("button.button.main.huge", { type: "submit" }, t("review-start")),
        h("button.button.large", { onclick: () => request("review/discard") }, t("review-other")),
      ),
    ),
  );
}

export async function reviewView(offer) {
  const [content, problem] = [h("div.stack"), h("p.problem", { role: "alert" })];
  const [bar, reached] = [h("progress", { "aria-label": t("review-progress") }), h("p.hint")];
  const node = h("div.stack", {}, problem, content);
  let status,
    sending = null;

  function complain(text) {
    problem.textContent = text;
    if (text) problem.scrollIntoView({ block: "nearest" });
  }

  const request = (path, body) => post(path, body).then(show, (error) => complain(error.message));
  const working = (title, cancel) =>
    panel(t(title), bar, reached, h("button.button.large", { onclick: cancel }, t("cancel")));

  async function send(files) {
    sending = new AbortController();
    const { signal } = sending;
    complain("");
    reached.textContent = "";
    redraw(content, "sending", () => working("review-copying", () => sending.abort()));
    try {
      await post("review/discard");
      for (const [at, file] of files.sort(inOrder).entries()) {
        const query = [
          ["name", file.name],
          ["modified", file.lastModified],
        ];
        const progress = (share) => (bar.value = (at + share) / files.length);
        status = await upload("review/file", file, { query, progress, signal });
      }
    } catch (error) {
      const none = await post("review/discard").catch(() => ({ stage: "empty" }));
      status = { ...none, problem: signal.aborted ? "" : error.message };
    }
    sending = null;
    show(status);
  }

  const videos = { accept: "video/*,.mkv,.ts", multiple: true };
  const chooser = () =>
    h(
      "section.panel.choose-video",
      {},
      icon("video"),
      h("h3", {}, t("tab-review")),
      h("p", {}, t("review-about")),
      fileButton("button.main.huge", videos, send, t("review-choose")),
    );
  const STAGES = {
    empty: chooser,
    ready: () => setupForm(status, offer, request, complain),
    watching: () => working("review-watching", () => request("review/cancel")),
    done: () => [gameList("review-found", status.games, { firstShown: Infinity }), chooser()],
  };

  function show(next) {
    const isOnlyGame = status?.stage === "watching" && next.games?.length === 1;
    status = next;
    complain(status.problem ?? "");
    [bar.value, reached.textContent] = [status.share ?? 0, status.reached ?? ""];
    redraw(content, [status.stage, status.key], STAGES[status.stage]);
    if (isOnlyGame && node.isConnected) location.hash = `#game/${status.games[0].key}`;
  }

  show(await get("review"));
  const look = async () => status.stage === "watching" && !sending && show(await get("review"));
  poll(node, BETWEEN_LOOKS, look);
  return node;
}
