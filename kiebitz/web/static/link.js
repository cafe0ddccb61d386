// The connection to Kiebitz. Every message holds the whole state, so catching up is reconnecting.

import { keep, recall } from "./memory.js";
import { t, words } from "./words.js";

const SILENCE_BEFORE_RECONNECTING = 10000;
const BETWEEN_TRIES = 1000;

const LANGUAGE_KEY = "kiebitz-language-1";

let socket, timer, listener, isShutOut, isLeaving;
// Null leaves it to Kiebitz, which follows the game or the browser.
let language = recall(LANGUAGE_KEY);

export function address(path, query = []) {
  const shown = language ?? (words && path !== "live" && document.documentElement.lang);
  return `api/${path}?${new URLSearchParams(shown ? [...query, ["lang", shown]] : query)}`.replace(
    /\?$/,
    "",
  );
}

function connectIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(connect, milliseconds);
}

function connect() {
  if (socket) {
    socket.onmessage = socket.onclose = null;
    socket.close();
  }
  socket = new WebSocket(new URL(address("live"), location.href).href.replace(/^http/, "ws"));
  socket.onmessage = ({ data }) => {
    expectNews();
    if (data && !isLeaving) listener.state(JSON.parse(data));
  };
  socket.onclose = () => {
    listener.lost(isShutOut);
    // A socket does not tell why it was refused.
    fetch("./", { method: "HEAD" }).then(({ status }) => (isShutOut = status === 403), () => {});
    connectIn(BETWEEN_TRIES);
  };
  expectNews();
}

// A connection that died while the phone slept still looks open.
function expectNews() {
  clearTimeout(timer);
  timer = setTimeout(() => {
    listener.lost();
    connect();
  }, SILENCE_BEFORE_RECONNECTING);
}

export function follow(newListener) {
  listener = newListener;
  addEventListener("online", connect);
  document.addEventListener("visibilitychange", () => document.hidden || connect());
  connect();
}

export function speak(newLanguage) {
  keep(LANGUAGE_KEY, (language = newLanguage));
  connect();
}

async function request(url, options) {
  let response, answer;
  try {
    response = await fetch(url, options);
    answer = await response.json();
  } catch {
    throw new Error(t("not-sent"));
  }
  if (!response.ok) throw new Error(answer.message);
  return answer;
}

export const get = (path, query) => request(address(path, query));
export const getWords = (wanted) => request(`api/words?lang=${wanted}`);

export function post(path, body = {}) {
  const headers = { "content-type": "application/json" };
  return request(address(path), { method: "POST", headers, body: JSON.stringify(body) });
}

// What the request changes must not send this page elsewhere first.
export async function postAndGo(path, destination) {
  isLeaving = true;
  try {
    await post(path);
  } catch (error) {
    isLeaving = false;
    connect();
    throw error;
  }
  addEventListener("pageshow", () => location.reload(), { once: true });
  location.assign(destination);
}

// The browser streams the file from its disk. `progress` is told the share that has been sent.
export function upload(path, file, { query = [], progress = () => {}, signal } = {}) {
  return new Promise((resolve, reject) => {
    const sending = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    sending.open("POST", address(path, query));
    sending.setRequestHeader("content-type", "application/octet-stream");
    sending.upload.onprogress = ({ loaded, total }) => progress(loaded / (total || 1));
    sending.onloadend = () =>
      sending.status === 200
        ? resolve(sending.response)
        : reject(new Error(sending.response?.message ?? t("not-uploaded")));
    signal?.addEventListener("abort", () => sending.abort());
    sending.send(file);
  });
}

// Asks again and again, one request at a time, while `node` is on a page that can be seen.
export async function poll(node, milliseconds, ask) {
  do {
    if (!document.hidden) await ask().catch(() => {});
    await new Promise((wake) => setTimeout(wake, milliseconds));
  } while (node.isConnected);
}
