// The connection to Kiebitz. Every message holds the whole state, so catching up is reconnecting.

import { t } from "./words.js";

const SILENCE_BEFORE_RECONNECTING = 10000;
const BETWEEN_TRIES = 1000;

let socket, timer, listener;
// Null follows the language of the game.
let language = null;

const address = (path) => `api/${path}${language ? `?lang=${language}` : ""}`;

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
    if (data) listener.state(JSON.parse(data));
  };
  socket.onclose = () => {
    listener.lost();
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
  language = newLanguage;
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

export const get = (path) => request(address(path));
export const getWords = (wanted) => request(`api/words?lang=${wanted}`);

export function post(path, body = {}) {
  const headers = { "content-type": "application/json" };
  return request(address(path), { method: "POST", headers, body: JSON.stringify(body) });
}

// Asks again and again, one request at a time, while `node` is on a page that can be seen.
export async function poll(node, milliseconds, ask) {
  do {
    if (!document.hidden) await ask().catch(() => {});
    await new Promise((wake) => setTimeout(wake, milliseconds));
  } while (node.isConnected);
}
