// Requests to Kiebitz, this page's name in them, and its words.

const BASE = new URL("..", import.meta.url);
const PATIENCE = 5000;

// A browser that stores nothing keeps a value until the page is closed.
const unstored = new Map();
export function stored(key, value, storage = "localStorage") {
  if (value !== undefined) unstored.set(key, value);
  try {
    if (value !== undefined) window[storage].setItem(`kiebitz-${key}-1`, value);
    return window[storage].getItem(`kiebitz-${key}-1`);
  } catch {
    return unstored.get(key) ?? null;
  }
}

function ownName(key, storage) {
  const random = [...crypto.getRandomValues(new Uint8Array(16))];
  const fresh = random.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  return stored(key, undefined, storage) ?? stored(key, fresh, storage);
}

// Both outlast a reload.
const headers = {
  "x-page": ownName("page", "sessionStorage"),
  "x-device": ownName("device", "localStorage"),
};

// An error has a `refusal` if Kiebitz refused, and none if it could not be reached.
export async function post(path, values = {}, body = null) {
  const query = new URLSearchParams({ ...values, lang: document.documentElement.lang });
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), PATIENCE);
  try {
    const options = { method: "POST", headers, body, signal: abort.signal, keepalive: !body };
    const response = await fetch(new URL(`${path}?${query}`, BASE), options);
    const answer = await response.json();
    if (response.ok) return answer;
    throw Object.assign(new Error(answer.message), { refusal: answer.error });
  } finally {
    clearTimeout(timer);
  }
}

export const tell = (...request) => post(...request).catch(() => {});
export const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

// Whatever shows a device's state draws itself anew on this.
export const news = new EventTarget();
export const announce = () => news.dispatchEvent(new Event("change"));

let words = null;
let wordsIn = null;
export const t = (key) => words[key];
export const hasWords = () => wordsIn === document.documentElement.lang;

async function fetchWords() {
  while (!hasWords()) {
    const language = document.documentElement.lang;
    try {
      const response = await fetch(new URL(`words?lang=${language}`, BASE));
      if (!response.ok) return;
      [words, wordsIn] = [await response.json(), language];
    } catch {
      await pause(2000);
    }
  }
  announce();
}

new MutationObserver(fetchWords).observe(document.documentElement, { attributeFilter: ["lang"] });
fetchWords();
