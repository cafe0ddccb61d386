// What ends a game, its camera or a review asks first.

import { currentTable, send } from "./acting.js";
import { askFirst, closeDialog } from "./dialog.js";
import { get } from "./link.js";
import { t } from "./words.js";

export function nextGame() {
  const { name, winners } = currentTable();
  const text = t(winners.length ? "again-over" : "again-unfinished");
  const follow = () => currentTable()?.name === name || closeDialog();
  askFirst(t("again"), text, t("again-yes"), () => send("again"), { follow });
}

export async function unlessReviewing(quit) {
  const { stage } = await get("review").catch(() => ({}));
  if (stage !== "watching" && stage !== "ready") return quit();
  askFirst(t("quit"), t("quit-review"), t("quit-yes"), quit);
}
