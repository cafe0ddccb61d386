// The one dialog, which shows one thing at a time.

import { h, replace } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./words.js";

const DOUBLE_TAP_MILLISECONDS = 600;
// Two taps this quick, and this many pixels apart, are one.
const QUICK_MILLISECONDS = 400;
const FINGER = 24;

const dialog = document.getElementById("dialog");
let onState = null;
let lastTap = null;
let lastControl = null;
let opener = null;

// `follow` is told each new state while this content shows.
export function showDialog(title, content, { back, follow = null } = {}) {
  const tool = (name, onclick) => h("button.tool", { "aria-label": t(name), onclick }, icon(name));
  const heading = h("h2", { id: "dialog-title", tabindex: -1 }, title);
  const top = h(
    "div.dialog-top",
    {},
    back && tool("back", back),
    heading,
    tool("close", closeDialog),
  );
  replace(dialog, top, h("div.dialog-body", {}, content), h("p.problem", { role: "alert" }));
  onState = follow;
  if (!dialog.open) {
    opener = document.activeElement.closest("section");
    dialog.showModal();
  }
  heading.focus();
}

// For a button that may come up under the second tap of a double tap.
export function afterAMoment(button) {
  button.disabled = true;
  setTimeout(() => (button.disabled = false), DOUBLE_TAP_MILLISECONDS);
  return button;
}

// Asks before something that is hard to take back.
export function askFirst(title, text, label, goOn, options = {}) {
  const yes = h("button.button.main.large", { onclick: goOn }, label);
  const no = h("button.button.large", { onclick: options.back ?? closeDialog }, t("cancel"));
  showDialog(title, [h("p", {}, text), h("div.choices", {}, no, afterAMoment(yes))], options);
}

export function closeDialog() {
  dialog.close();
}

export function complainInDialog(text) {
  if (dialog.open) dialog.querySelector(".problem").textContent = text;
  return dialog.open;
}

export function tellDialog(state) {
  if (dialog.open) onState?.(state);
}

// Safari counts each tap of a finger as the first, so those are told by time and place.
let isTouched = false;
document.addEventListener("pointerdown", (event) => (isTouched = event.pointerType === "touch"));

function isSecondTap({ detail, clientX, clientY, timeStamp }) {
  if (!(isTouched && detail && lastTap)) return detail > 1;
  const distance = Math.hypot(clientX - lastTap.clientX, clientY - lastTap.clientY);
  return distance < FINGER && timeStamp - lastTap.timeStamp < QUICK_MILLISECONDS;
}

// The second tap of a double tap must not land on what the first one brought up.
document.addEventListener(
  "click",
  (event) => {
    const control = event.target === dialog ? dialog : event.target.closest("button");
    const isSame = control && control === lastControl;
    const mayRepeat = isSame && (!dialog.contains(control) || control.dataset.repeats);
    if (control && isSecondTap(event) && !mayRepeat) return event.stopPropagation();
    [lastTap, lastControl] = [event, control];
    if (control === dialog) closeDialog();
  },
  true,
);

// The button that opened the dialog is often gone by now; the keyboard goes on from its panel.
dialog.addEventListener("close", () => {
  const isLost =
    document.activeElement === document.body || dialog.contains(document.activeElement);
  if (dialog.open || !isLost || !opener) return;
  opener.tabIndex = -1;
  opener.focus({ preventScroll: true });
});
