// Light or dark: as the device has it, unless the menu says otherwise.

import { keep, recall } from "./memory.js";

const deviceIsDark = matchMedia("(prefers-color-scheme: dark)");
const KEY = "kiebitz-look-1";
let look = recall(KEY) ?? "auto";

function apply() {
  const isDark = look === "dark" || (look !== "light" && deviceIsDark.matches);
  document.documentElement.dataset.look = isDark ? "dark" : "light";
}

export const chosenLook = () => look;

export function chooseLook(chosen) {
  look = chosen;
  apply();
  keep(KEY, look);
}

deviceIsDark.addEventListener("change", apply);
apply();
