// The bar at the top, with its menu and the invitation for phones.

import { complain, send } from "./acting.js";
import { showCameraChange } from "./camera.js";
import { closeDialog, showDialog } from "./dialog.js";
import { h, labelled, redraw, select } from "./dom.js";
import { icon } from "./icons.js";
import { nextGame, unlessReviewing } from "./leaving.js";
import { post, speak } from "./link.js";
import { chosenLook, chooseLook } from "./look.js";
import { enter } from "./picker.js";
import { showRulesOf } from "./teaching.js";
import { LANGUAGES, t } from "./words.js";

let state;

const tell = (path, body) => post(path, body).catch(complain);
const item = (sign, label, onclick) => h("button.button", { onclick }, icon(sign), label);

function invitation({ address, code }) {
  return [h("img.qr", { src: code, alt: t("phones-code") }), h("p.address", {}, address)];
}

function showPhones() {
  const [first, ...others] = state.invitations;
  const more = others.map((other) =>
    h("details", {}, h("summary", {}, t("phones-other")), invitation(other)),
  );
  const content = first
    ? [h("p", {}, t("phones-scan")), invitation(first), h("kiebitz-firewall"), more]
    : [
        h("p", {}, t("phones-ask")),
        h("button.button.main.large", { onclick: () => tell("share") }, t("phones-on")),
      ];
  showDialog(t("phones-title"), content, {
    follow: (next) => !first && next.invitations.length && showPhones(),
  });
}

function showMenu() {
  const { table, tableName, isAtHome, language } = state;
  const [leave, club] = tableName ? ["club-close", "club-overview"] : ["leave", "club"];
  const looks = ["auto", "light", "dark"].map((look) => [look, t(`look-${look}`)]);
  const closing = (path) => () => post(path).then(closeDialog, complain);
  const rename = () => enter(table.renaming, (line) => send("call", { line }), { back: showMenu });
  const content = [
    h(
      "div.menu-items",
      {},
      table && item("question", t("how-to-play"), () => showRulesOf(table, showMenu)),
      table?.renaming && item("edit", table.renaming.label, rename),
      table?.canChangeCamera && isAtHome && item("camera", t("change-camera"), showCameraChange),
      (isAtHome || state.invitations.length > 0) && item("phone", t("phones-title"), showPhones),
      table?.canRepeatGame && isAtHome && item("repeat", t("again"), nextGame),
      isAtHome && h("a.button", { href: "/club" }, icon("tables"), t(club)),
      table && isAtHome && item("left", t(table.isDemo ? "to-start" : leave), closing("leave")),
      isAtHome && item("power", t("quit"), () => unlessReviewing(closing("quit"))),
    ),
    h(
      "div.choices",
      {},
      state.screen !== "start" && labelled(t("language"), select({}, LANGUAGES, language, speak)),
      labelled(t("look"), select({}, looks, chosenLook(), chooseLook)),
    ),
    h("kiebitz-voice"),
  ];
  showDialog(t("menu"), content, { follow: (next) => next.language !== language && showMenu() });
}

function tool(key, sign, label, onclick) {
  const attributes = { "data-key": key, "aria-label": t(label), title: t(label), onclick };
  return h(`button.tool.${key}`, attributes, icon(sign), h("span", {}, t(label)));
}

export function drawBar(newState) {
  state = newState;
  const { table, isAtHome } = state;
  const { hasCamera, isPaused, isMuted, isRecording } = table ?? {};
  const title = [state.tableName, table?.title ?? "Kiebitz"].filter(Boolean).join(" · ");
  document.title = table ? `${title} · Kiebitz` : title;
  const shown = [title, hasCamera, isPaused, isMuted, isRecording];
  redraw(document.getElementById("bar"), shown, () => [
    h("img", { src: "static/kiebitz.svg", alt: "" }),
    h("h1", {}, title),
    isRecording &&
      h("span.recording", { role: "img", "aria-label": t("recording"), title: t("recording") }),
    hasCamera &&
      tool("pause", isPaused ? "play" : "pause", isPaused ? "go-on" : "pause", () =>
        tell("pause", { on: !isPaused }),
      ),
    table && !isMuted && tool("repeat", "repeat", "repeat", () => tell("repeat")),
    table &&
      tool("mute", isMuted ? "muted" : "sound", isMuted ? "unmute" : "mute", () =>
        tell("mute", { on: !isMuted }),
      ),
    isAtHome && tool("phones", "phone", "phones", showPhones),
    tool("menu", "menu", "menu", showMenu),
  ]);
}
