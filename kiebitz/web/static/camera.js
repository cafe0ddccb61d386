// The start page's choice of camera, with its preview and advice.

import { h, labelled, redraw, select, spoken } from "./dom.js";
import { icon } from "./icons.js";
import { poll, post } from "./link.js";
import { t } from "./words.js";

const ELSEWHERE = "elsewhere";

const adviceFirst = (a, b) => (b.fine === false) - (a.fine === false);

function finding({ fine, text }) {
  const [sign, style] = fine
    ? ["check", "fine"]
    : fine === null
      ? ["info", ""]
      : ["warning", "advice"];
  return h(`li.${style}`, {}, icon(sign), h("span", {}, style && spoken(`${t(style)}: `), text));
}

export function cameraPanel(choices, cameras) {
  const known = cameras.map(([index, name]) => [
    index,
    name || t("camera-number", { place: Number(index) + 1 }),
  ]);
  const options = [...known, [ELSEWHERE, t("elsewhere")], ["none", t("no-camera")]];
  // A remembered camera that is unplugged now.
  if (/^\d+$/.test(choices.source) && !known.some(([index]) => index === choices.source))
    choices.source = options[0][0];
  if (choices.source === ELSEWHERE) choices.source = "none";
  let kind = options.some(([value]) => value === choices.source) ? choices.source : ELSEWHERE;

  const address = h("input", {
    value: kind === ELSEWHERE && choices.source,
    placeholder: "rtsp://…",
    autocomplete: "off",
    spellcheck: "false",
    onchange: () => choose(kind),
  });
  const addressField = labelled(t("address"), address);
  const image = h("img", { alt: t("preview") });
  const view = h("div.preview");
  const advice = h("ul.findings");

  function show({ picture, findings }) {
    if (picture) image.src = picture;
    const isOff = choices.source === "none";
    const isOpening = Boolean(choices.source) && !findings.length;
    view.hidden = !(picture || isOff || isOpening);
    redraw(view, [Boolean(picture), isOff], () =>
      picture ? image : h("p", {}, t(isOff ? "no-camera-hint" : "looking")),
    );
    redraw(advice, findings, () => [...findings].sort(adviceFirst).map(finding));
    view.classList.toggle("off", isOff);
  }

  function choose(chosen) {
    kind = chosen;
    addressField.hidden = kind !== ELSEWHERE;
    choices.source = kind === ELSEWHERE ? address.value.trim() : kind;
    show({ findings: [] });
  }

  const menu = select({ "aria-labelledby": "camera-title" }, options, kind, choose);
  const node = h(
    "section.panel",
    {},
    h("h3", { id: "camera-title" }, t("camera")),
    menu,
    addressField,
    view,
    advice,
  );
  choose(kind);
  poll(node, 200, async () => {
    const { source, game, decks } = choices;
    if (!source || source === "none") return;
    const seen = await post("preview", { source, game, decks });
    if (source === choices.source) show(seen);
  });
  return node;
}
