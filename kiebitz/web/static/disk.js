// What pictures and videos take on the disk, and the way to delete them.

import { complain } from "./acting.js";
import { closeDialog, showDialog } from "./dialog.js";
import { h } from "./dom.js";
import { t } from "./words.js";

function sizeText(bytes) {
  const step = Math.min(2, Math.max(0, Math.floor(Math.log10(bytes) / 3) - 1));
  const unit = ["kilobyte", "megabyte", "gigabyte"][step];
  const style = { style: "unit", unit, maximumFractionDigits: 1 };
  return (bytes / 1000 ** (step + 1)).toLocaleString(document.documentElement.lang, style);
}

export function diskUse(bytes, warning, remove) {
  if (!bytes) return h("p.hint", {}, t("disk-none"));
  const ask = () =>
    showDialog(t("disk-delete"), [
      h("p", {}, t(warning)),
      h(
        "div.choices",
        {},
        h("button.button.large", { onclick: closeDialog }, t("cancel")),
        h(
          "button.button.main.large",
          { onclick: () => remove().then(closeDialog, complain) },
          t("delete"),
        ),
      ),
    ]);
  return [
    h("p", {}, t("disk-used", { size: sizeText(bytes) })),
    h("button.button", { onclick: ask }, t("disk-delete")),
  ];
}
