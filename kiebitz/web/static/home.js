// The start page and its views. The address's fragment says which, so a reload stays there.

import { actOn } from "./acting.js";
import { closeDialog } from "./dialog.js";
import { h, replace } from "./dom.js";
import { get } from "./link.js";
import { pastGameView } from "./past_game.js";
import { reviewView } from "./review.js";
import { seasonView } from "./season.js";
import { useChoices } from "./setup.js";
import { startView } from "./start.js";
import { t } from "./words.js";

const TABS = { play: ["play"], season: ["season", "game"], review: ["review"] };

async function offered() {
  const offer = await get("start");
  useChoices(offer.choices);
  return offer;
}

const VIEWS = {
  play: async () => startView(await offered()),
  review: async () => reviewView(await offered()),
  season: seasonView,
  game: pastGameView,
};

export function homeScreen() {
  const [tabs, view] = [h("nav.tabs"), h("div")];
  const node = h("div.home", {}, tabs, view);

  async function show() {
    const fragment = location.hash;
    const [wanted, key] = fragment.slice(1).split("/");
    const name = Object.hasOwn(VIEWS, wanted) ? wanted : "play";
    const tab = ([to, views]) =>
      h(
        "a",
        { href: `#${to}`, "data-key": to, "aria-current": views.includes(name) && "page" },
        t(`tab-${to}`),
      );
    replace(tabs, Object.entries(TABS).map(tab));
    actOn(null);
    const content = await VIEWS[name](key).catch(({ message }) => h("p.problem", {}, message));
    if (fragment === location.hash && node.isConnected) replace(view, content);
  }

  onhashchange = () => {
    if (!node.isConnected) return;
    closeDialog();
    scrollTo(0, 0);
    show();
  };
  show();
  return { node, update() {} };
}
