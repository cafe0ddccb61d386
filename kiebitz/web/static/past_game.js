// A past game: its result, chart, unsure moments and moves. It can be corrected here.

import { act, actOn, complain, send } from "./acting.js";
import { dateField } from "./afterwards.js";
import { ending, houseRules, scoreboard } from "./board.js";
import { showDialog } from "./dialog.js";
import { diskUse } from "./disk.js";
import { h, panel, replace, svg } from "./dom.js";
import { icon } from "./icons.js";
import { address, get, post } from "./link.js";
import { moveList } from "./moves.js";
import { doubtBox } from "./news.js";
import { headingOf, standingsOf, when } from "./past.js";
import { beginGame, choices } from "./setup.js";
import { t } from "./words.js";

const COLOURS = 9;

function chart({ title, frame, lines, across, up }) {
  const [width, height, left, right] = frame;
  const colour = (at) => `seat-${at % COLOURS}`;
  const drawing = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title },
    up.map(([y, score]) => [
      svg("path", { class: "grid", d: `M${left} ${y}H${right}` }),
      svg("text", { x: left - 8, y: y + 4 }, String(score)),
    ]),
    across.map(([x, label]) => svg("text", { x, y: height - 6 }, label)),
    lines.map(([, d], at) => svg("path", { class: `score ${colour(at)}`, d })),
  );
  const legend = lines.map(([player], at) => h(`li.${colour(at)}`, {}, player));
  return panel(title, drawing, h("ul.legend", {}, legend));
}

function laterReview({ base, key, laterReview: later, reload }) {
  const show = (counted) =>
    counted.key === key ? reload() : (location.hash = `#game/${counted.key}`);
  const choice = (label, replace) => {
    const onclick = () => post(`${base}review`, { replace }).then(show, complain);
    return h("button.button.large", { onclick }, t(label));
  };
  return h(
    "div.news.question",
    {},
    h("p.told", {}, t("reviewed-again")),
    h("p", {}, h("b", {}, headingOf(later)), " ", standingsOf(later)),
    h("div.choices", {}, choice("replace-review", true), choice("keep-review", false)),
  );
}

function actions(game) {
  const { base, key } = game;
  const toSeason = () => (location.hash = "#season");
  const language = document.documentElement.lang;
  const resume = () => beginGame("resume", { ...choices, language, key }).catch(complain);
  const removing = (videos) => () => post(`${base}delete`, { videos }).then(toSeason, complain);
  const way = (label, videos) => h("button.button.large", { onclick: removing(videos) }, t(label));
  const askAboutVideo = () =>
    showDialog(t("delete-game"), [
      h("p", {}, t("delete-has-video")),
      h("div.stack", {}, way("delete-with-video", true), way("delete-keep-video", false)),
    ]);
  const remove = game.hasUnmasked ? askAboutVideo : removing(false);
  const undo = () => send("correct", { line: "undo", ask: "never" });
  return h(
    "div.row",
    {},
    !game.winners.length && h("button.button.main", { onclick: resume }, t("resume")),
    h("a.button", { href: address(`${base}report.html`), target: "_blank" }, t("report")),
    game.isCorrected && act("button", "undo", undo, icon("undo"), t("undo-correction")),
    h("button.button", { onclick: remove }, t("delete-game")),
  );
}

export async function pastGameView(key) {
  const base = `games/${encodeURIComponent(key)}/`;
  const [top, left, media, moves] = [h("div.stack"), h("div.column"), h("div.stack"), moveList()];
  const node = h(
    "div.stack.past-game",
    {},
    top,
    h(
      "div.two-columns",
      {},
      left,
      h("div.column", {}, panel(t("moves"), moves.node), panel(t("disk"), media)),
    ),
  );

  async function reload() {
    const game = { ...(await get(base.slice(0, -1))), base, reload };
    if (location.hash !== `#game/${key}`) return;
    const count = game.players.length;
    const scores = `ul.scores.${count > 3 ? "several" : ""}.${count > 5 ? "many" : ""}`;
    const video = (number) =>
      h("video", { src: `api/${base}videos/${number}.mp4`, controls: true, preload: "metadata" });
    const removeMedia = () => post(`${base}pictures`).then(reload);
    const open = game.doubts.filter((one) => !one.isRemark).length;
    actOn(game);
    node.dataset.version = game.version;
    replace(
      top,
      h("h2", {}, headingOf(game)),
      h("p.hint", {}, [when(game.started), ...game.renamed].join(" · ")),
      houseRules(game.rules),
      h(scores, { "aria-label": t("score") }, scoreboard(game.players)),
      open > 0 && h("p.problem", {}, t("doubts-open", { count: open })),
      game.laterReview && laterReview(game),
      actions(game),
      dateField(game, complain),
    );
    replace(
      left,
      game.doubts.map((one) => doubtBox(one, game.base)),
      ending(game),
      chart(game.chart),
    );
    replace(media, game.videos.map(video), diskUse(game.bytes, "disk-warning", removeMedia));
    moves.update(game);
  }

  await reload();
  return node;
}
