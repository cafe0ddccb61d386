// Drawn on a grid of 24. Suits and shapes are drawn too, as phones turn their signs into emoji.

import { svg } from "./dom.js";

const SPEAKER = "M3 9.5v5h4l5 4.5v-14l-5 4.5z";
const WAVES = "M2 20.5q2.5 2 5 0t5 0 5 0 5 0";
const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";

const LINES = {
  pause: "M8 5v14M16 5v14",
  play: "M7 4.5v15l12-7.5z",
  sound: `${SPEAKER}M15.5 9a4 4 0 0 1 0 6M18 6a8 8 0 0 1 0 12`,
  muted: `${SPEAKER}M16 9.5l5 5M21 9.5l-5 5`,
  repeat: "M20 12a8 8 0 1 1-2.6-5.9L20 8.5M20 3.5v5h-5",
  phone: "M8 2.5h8a2 2 0 0 1 2 2v15a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2v-15a2 2 0 0 1 2-2zM11 18h2",
  camera: "M3 7.5h4l2-3h6l2 3h4v12H3zM12 9.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7z",
  video: "M2.5 6h13v12h-13zM15.5 10.5l6-3.5v10l-6-3.5",
  tables: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  power: "M12 3v9M7 6.2a8 8 0 1 0 10 0",
  menu: "M4 6h16M4 12h16M4 18h16",
  close: "M6 6l12 12M18 6L6 18",
  back: "M14.5 5l-7 7 7 7",
  undo: "M8.5 4L4 8.5 8.5 13M4 8.5h10a5.5 5.5 0 0 1 0 11h-4",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  resize: "M5 19L19 5M12 5h7v7M12 19H5v-7",
  then: "M4 12h16M14 6l6 6-6 6",
  printer: "M7 8V3h10v5M7 17H3.5V8h17v9H17M7 13h10v8H7z",
  plus: "M12 5v14M5 12h14",
  check: "M5 12.5l4.5 4.5L19 7.5",
  warning: "M12 3.5L2.5 20h19zM12 10v4.5M12 17.3v.1",
  info: `${RING}M12 11v5.5M12 7.7v.1`,
  question: `${RING}M9.3 9.5a2.7 2.7 0 1 1 4 2.4c-.9.5-1.3 1-1.3 2M12 17v.1`,
  ear: "M12 3a3 3 0 0 0-3 3v5a3 3 0 0 0 6 0V6a3 3 0 0 0-3-3zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21",
  edit: "M4 20l1-4.5L16 4.5l3.5 3.5-11 11zM13.5 7l3.5 3.5",
  cup: "M7 4h10v5a5 5 0 0 1-10 0zM7 6H3.5c0 3 1 4.5 4 5M17 6h3.5c0 3-1 4.5-4 5M12 14v6M8 20h8",
  dry: "M12 3a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM12 7v14M8 10.5h8M4 14a8 7 0 0 0 16 0M2.5 16L4 14l2 1.5M21.5 16L20 14l-2 1.5",
  ship: `M3 14h18l-3 4H6zM12 14V2l7 9h-7M9.5 6L5.5 11h4z${WAVES}`,
  lifeboat: `M2.5 12h19c-1 3.5-3 5-5.5 5H8c-2.5 0-4.5-1.5-5.5-5zM10 4.5a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM10 8.5V12M12 9l6 10${WAVES}`,
  swimmer: `M17.5 8a2.2 2.2 0 1 0 0 4.4 2.2 2.2 0 0 0 0-4.4zM6.5 14l5.5-4-3.5-3.5L13 4M12 10l2.5 4.5M2 16q2.5 2 5 0t5 0 5 0 5 0${WAVES}`,
  drowned:
    "M2 5q2.5 2 5 0t5 0 5 0 5 0M10 15a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM15.5 10a1.8 1.8 0 1 0 0 3.6 1.8 1.8 0 0 0 0-3.6zM9 10.5v.1",
  left: "M13 4H5v16h8M10 12h11M17 8l4 4-4 4",
};

const SOLIDS = {
  c: "M12 1.5a5 5 0 0 0-4.2 7.7A5 5 0 1 0 11 16c0 3-1 5-3 6.5h8c-2-1.5-3-3.5-3-6.5a5 5 0 1 0 3.2-6.8A5 5 0 0 0 12 1.5z",
  d: "M12 1q3.5 6.5 9 11-5.5 4.5-9 11-3.5-6.5-9-11 5.5-4.5 9-11z",
  h: "M12 22C9 17 2 13.5 2 8a5.2 5.2 0 0 1 10-2 5.2 5.2 0 0 1 10 2c0 5.5-7 9-10 14z",
  s: "M12 1C9 6 2.5 9 2.5 14a4.6 4.6 0 0 0 8.5 2.4c0 2.6-1 4.6-3 6.1h8c-2-1.5-3-3.5-3-6.1a4.6 4.6 0 0 0 8.5-2.4C21.5 9 15 6 12 1z",
  acorn:
    "M12 1c3.5 2 5.2 6 5.2 10.5H6.8C6.8 7 8.5 3 12 1zM4.5 13h15c0 4-2.5 6-6.5 6.4V23h-2v-3.6C7 19 4.5 17 4.5 13z",
  leaf: "M12 1C8 5 3 8.5 3 13.5c0 4 4 6 8 4.5v5h2v-5c4 1.5 8-.5 8-4.5C21 8.5 16 5 12 1z",
  bell: "M10.5 1h3v2.6A9 9 0 0 1 20.9 11H3.1a9 9 0 0 1 7.4-7.4zM3.1 13.5h17.8a9 9 0 0 1-7.4 7.4V23h-3v-2.1a9 9 0 0 1-7.4-7.4z",
  circle: RING,
  square: "M4 4h16v16H4z",
  triangle: "M12 2.5L22.5 21h-21z",
  star: "M12 1.5l3 7.3 7.7.6-5.9 5 1.8 7.6-6.6-4.1L5.4 22l1.8-7.6-5.9-5L9 8.8z",
  cross: "M9 2.5h6V9h6.5v6H15v6.5H9V15H2.5V9H9z",
};

export const isIcon = (name) => name in LINES || name in SOLIDS;

export function icon(name, attributes = {}) {
  const style = name in SOLIDS ? "solid" : "line";
  const path = svg("path", { d: SOLIDS[name] ?? LINES[name] });
  return svg(
    "svg",
    { class: `icon ${style}`, viewBox: "0 0 24 24", "aria-hidden": "true", ...attributes },
    path,
  );
}
