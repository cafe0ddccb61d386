// After an evening: its sheets, records from another computer, names to merge, and a game's date.

import { fileButton, h, labelled, replace } from "./dom.js";
import { address, post, upload } from "./link.js";
import { t } from "./words.js";

let title = "";

// `query` gives the selection of games.
export function sheets(query, hasNumberGames, ...more) {
  const links = h("div.row.filled");
  const link = (path, label) =>
    h("a.button", { href: address(path, [...query, ["title", title]]), target: "_blank" }, t(label));
  const draw = () =>
    replace(links, link("season.html", "print"), hasNumberGames && link("pupils.html", "pupils"), more);
  const oninput = ({ target }) => draw((title = target.value));
  draw();
  const field = h("input", { value: title, maxlength: 120, "aria-label": t("sheet-title"), oninput });
  return [links, h("details", { open: Boolean(title) }, h("summary", {}, t("sheet-title")), field)];
}

export function addRecords(done) {
  const told = h("div", { role: "status" });
  async function add(files) {
    replace(told);
    for (const file of files) {
      const query = [
        ["name", file.name],
        ["changed", Math.floor(file.lastModified / 1000)],
      ];
      const line = await upload("season/add", file, { query }).then(
        ({ message }) => h("p", {}, message),
        ({ message }) => h("p.problem", {}, message),
      );
      told.append(line);
    }
    done();
  }
  return [fileButton("button", { multiple: true, accept: ".txt" }, add, t("add-records")), told];
}

export function mergeOffers(pairs, done, complain) {
  return pairs.map(([old, wanted]) => {
    const onclick = () => post("rename", { old, new: wanted }).then(done, complain);
    const names = { old, new: wanted };
    return h(
      "div.stack",
      {},
      h("p", {}, t("same-player", names)),
      h("button.button", { onclick }, t("merge-as", names)),
    );
  });
}

export function dateField({ base, started, reload }, complain) {
  const input = h("input", { type: "datetime-local", required: true, value: started.replace(" ", "T") });
  const onsubmit = (event) => {
    event.preventDefault();
    post(`${base}date`, { started: input.value }).then(reload, complain);
  };
  const form = h("form.row", { onsubmit }, input, h("button.button", { type: "submit" }, t("apply")));
  input.setAttribute("aria-label", t("change-date"));
  return h("details", {}, h("summary", {}, t("change-date")), form);
}
