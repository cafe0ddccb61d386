// The moves so far, the latest first. Each can be corrected.

import { complain, send } from "./acting.js";
import { closeDialog, showDialog } from "./dialog.js";
import { h, redraw } from "./dom.js";
import { icon } from "./icons.js";
import { get } from "./link.js";
import { enterAnyMove } from "./picker.js";
import { t } from "./words.js";

export function pictureOf(move, game, alt) {
  const src = `api/moves/${move.line}.jpg?game=${game}`;
  return move.hasPicture && h("img.move-picture", { src, alt, loading: "lazy" });
}

function openMove(move, game) {
  const { line } = move;
  const again = () => openMove(move, game);
  const button = (label, onclick) => h("button.button.large", { onclick }, t(label));
  const content = [
    h("p.prompt", {}, move.said.join(" ")),
    pictureOf(move, game, t("move-picture")),
    h(
      "div.stack",
      {},
      button("fix", () => enterAnyMove(t("fix-title"), `fix ${line} `, again)),
      button("insert", () => enterAnyMove(t("insert-title"), `insert ${line} `, again)),
      button("drop", () => send("call", { line: `drop ${line}` })),
    ),
  ];
  const follow = (state) => state.table?.name === game || closeDialog();
  showDialog(t("move-title", { line }), content, { follow });
}

function row(move, game) {
  const marks = move.marks.map((mark) => h(`span.mark.${mark}`, {}, t(mark)));
  const facts = h(
    "span.facts",
    {},
    t("move-title", { line: move.line }),
    move.clock && ` · ${move.clock}`,
    " ",
    marks,
  );
  const text = h("span.move-text", {}, h("span", {}, move.said.join(" ")), " ", facts);
  const attributes = { "data-key": move.line, onclick: () => openMove(move, game) };
  return h("li", {}, h("button.move", attributes, pictureOf(move, game, ""), text, icon("edit")));
}

export function moveList() {
  const list = h("div.move-list");
  let table,
    showsAll = false;

  // A row that has not changed is kept, so that its picture is not fetched again.
  let rows = new Map();
  function rowsFor(moves) {
    const keyed = moves.map((move) => [JSON.stringify(move), move]);
    rows = new Map(keyed.map(([key, move]) => [key, rows.get(key) ?? row(move, table.name)]));
    return [...rows.values()];
  }

  function draw(moves) {
    const hasMore = moves.length < table.moveCount;
    const showAll = () => update(table, true);
    redraw(list, [moves, hasMore], () => [
      moves.length
        ? h("ol", { reversed: true }, rowsFor(moves).reverse())
        : h("p.hint", {}, t("no-moves")),
      hasMore && h("button.button.quiet", { onclick: showAll }, t("earlier")),
    ]);
  }

  function update(newTable, all = showsAll) {
    [table, showsAll] = [newTable, all];
    if (!showsAll) return draw(table.moves);
    get("moves").then((moves) => table === newTable && draw(moves), complain);
  }

  return { node: list, update };
}
