// What ends the game or its camera first offers to keep the cards that were learnt in it.

import { complain, currentTable } from "./acting.js";
import { afterAMoment, closeDialog, showDialog } from "./dialog.js";
import { h } from "./dom.js";
import { post } from "./link.js";
import { t } from "./words.js";

export const afterOfferingDeck = (leave) => () => {
  if (!currentTable()?.hasCardsToKeep) return leave();
  const answer = (classes, label, keep) => {
    const goOn = () => leave(closeDialog());
    const onclick = () => post("deck/keep", { keep }).then(goOn, complain);
    return afterAMoment(h(`button.button.large${classes}`, { onclick }, t(label)));
  };
  showDialog(t("keep-cards"), [
    answer(".main", "keep-cards-yes", true),
    answer("", "keep-cards-no", false),
  ]);
};
