// The season: standings for a group, a game and a span of dates, and the games behind them.

import { complain } from "./acting.js";
import { addRecords, mergeOffers, sheets } from "./afterwards.js";
import { afterAMoment, closeDialog, showDialog } from "./dialog.js";
import { diskUse } from "./disk.js";
import { h, labelled, panel, replace, select } from "./dom.js";
import { address, get, post } from "./link.js";
import { gameList } from "./past.js";
import { podium } from "./podium.js";
import { t } from "./words.js";

const GAMES_FIRST_SHOWN = 8;

// Kept while a past game is open.
const selection = { game: "", from: "", to: "", group: new Set() };

const query = () => [
  ...["game", "from", "to"].filter((key) => selection[key]).map((key) => [key, selection[key]]),
  ...[...selection.group].map((name) => ["player", name]),
];

function filters({ titles, players }, changed) {
  const set = (key) => (value) => changed((selection[key] = value));
  const day = (key) => {
    const onchange = ({ target }) => set(key)(target.value);
    return labelled(t(`day-${key}`), h("input", { type: "date", value: selection[key], onchange }));
  };
  const member = (name) => {
    const onclick = ({ currentTarget }) => {
      if (!selection.group.delete(name)) selection.group.add(name);
      currentTarget.setAttribute("aria-pressed", selection.group.has(name));
      changed();
    };
    return h("button.chip", { "aria-pressed": String(selection.group.has(name)), onclick }, name);
  };
  const games = select({}, [["", t("all-games")], ...titles], selection.game, set("game"));
  return [
    h("div.fields", {}, labelled(t("game"), games), day("from"), day("to")),
    h("p.hint", { id: "group-hint" }, t("group-hint")),
    h("div.chips", { role: "group", "aria-labelledby": "group-hint" }, players.map(member)),
  ];
}

function standings({ caption, hasNumberGames, standings: [headings, ...rows] }) {
  const row = ([rank, player, ...cells]) =>
    h(
      "tr",
      {},
      h("td", {}, rank),
      h("th", { scope: "row" }, player),
      cells.map((cell) => h("td", {}, cell)),
    );
  const head = h(
    "tr",
    {},
    headings.map((heading) => h("th", { scope: "col" }, heading)),
  );
  return [
    rows.length > 1 && podium(rows.map(([rank, player]) => [parseInt(rank), player])),
    h("p.hint", {}, caption),
    rows.length > 0 &&
      h("table.standings", {}, h("thead", {}, head), h("tbody", {}, rows.map(row))),
    (rows.length > 0 || hasNumberGames) &&
      sheets(
        query(),
        hasNumberGames,
        h("a.button", { href: address("season.csv", query()), download: true }, t("excel")),
      ),
  ];
}

function showRenaming(players, done) {
  let old = players[0];
  const name = h("input", { required: true, maxlength: 60, list: "known-names" });
  const onsubmit = (event) => {
    event.preventDefault();
    post("rename", { old, new: name.value }).then(() => done(closeDialog()), complain);
  };
  const options = players.map((player) => [player, player]);
  const form = h(
    "form.stack",
    { onsubmit },
    labelled(
      t("name"),
      select({}, options, old, (value) => (old = value)),
    ),
    labelled(t("new-name"), name),
    h(
      "datalist",
      { id: "known-names" },
      players.map((value) => h("option", { value })),
    ),
    h("p.hint", {}, t("rename-hint")),
    h("button.button.main.large", { type: "submit" }, t("apply")),
  );
  showDialog(t("rename"), form);
}

function edits({ players, edits, toMerge }, done) {
  const edit = ({ key, text }) => {
    const onclick = () => post("restore", { key }).then(done, complain);
    const attributes = { onclick, "aria-describedby": `edit-${key}` };
    return h(
      "li",
      {},
      h("p", { id: `edit-${key}` }, text),
      afterAMoment(h("button.button", attributes, t("undo"))),
    );
  };
  const onclick = () => showRenaming(players, done);
  return [
    mergeOffers(toMerge, done, complain),
    players.length > 0 && h("button.button", { onclick }, t("rename")),
    h("ul.games.edits", {}, edits.map(edit)),
  ];
}

export async function seasonView() {
  const [choice, table, list, tidying, disk] = [1, 2, 3, 4, 5].map(() => h("div.stack"));
  let asked = 0;

  async function show(isWhole) {
    const serial = ++asked;
    const season = await get("season", query());
    if (serial !== asked) return;
    // A renamed player is no longer in the group under the old name.
    const gone = [...selection.group].filter((name) => !season.players.includes(name));
    if (gone.filter((name) => selection.group.delete(name)).length) return show(true);
    if (isWhole)
      replace(
        choice,
        filters(season, () => show(false).catch(complain)),
      );
    replace(
      table,
      standings(season),
      season.warnings.map((text) => h("p.problem", {}, text)),
    );
    replace(list, gameList("past", season.games, { firstShown: GAMES_FIRST_SHOWN }));
    replace(
      tidying,
      edits(season, () => show(true).catch(complain)),
    );
  }

  const showDisk = ({ bytes }) =>
    replace(
      disk,
      diskUse(bytes, "disk-all-warning", () => post("disk").then(showDisk)),
    );

  const adding = h("div.stack", {}, addRecords(() => show(true).catch(complain)));
  await show(true);
  get("disk").then(showDisk, complain);
  const summary = h("summary", {}, t("season-filter"));
  const narrowing = h("details.panel.folded", { open: query().length > 0 }, summary, choice);
  return h(
    "div.two-columns",
    {},
    h("div.column", {}, panel(t("standings"), table), narrowing),
    h("div.column", {}, list, adding, panel(t("tidying"), tidying), panel(t("disk"), disk)),
  );
}
