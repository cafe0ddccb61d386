// Light or dark: as the device has it, unless the menu says otherwise.

const deviceIsDark = matchMedia("(prefers-color-scheme: dark)");
const KEY = "kiebitz-look-1";
let look = "auto";

function apply() {
  const isDark = look === "dark" || (look !== "light" && deviceIsDark.matches);
  document.documentElement.dataset.look = isDark ? "dark" : "light";
}

export const chosenLook = () => look;

export function chooseLook(chosen) {
  look = chosen;
  apply();
  try {
    localStorage.setItem(KEY, look);
  } catch {
    // A browser that stores nothing keeps the choice until the page is closed.
  }
}

try {
  look = localStorage.getItem(KEY) ?? look;
} catch {
  // As above.
}
deviceIsDark.addEventListener("change", apply);
apply();
