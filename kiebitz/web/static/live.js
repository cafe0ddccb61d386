// The camera's picture, with the open cards outlined and named, and the seats around it.

import { complain } from "./acting.js";
import { rankOf, signOf } from "./cards.js";
import { h, redraw, svg } from "./dom.js";
import { icon } from "./icons.js";
import { boxAround, claimPlace } from "./labels.js";
import { get, poll, post } from "./link.js";
import { Seat } from "./seats.js";
import { t, words } from "./words.js";

const BETWEEN_PICTURES = 250;
const TAG_HEIGHT = 2.8;

function nameOf(card) {
  if (card in words.cards) return rankOf(card);
  return /^\d+$/.test(card) ? card : card === "back" ? "" : "?";
}

// A card with no room near it goes unnamed: the drawn cards below the picture name it too.
function tag({ card, shape, corners }, [width, height], taken) {
  const [text, isPlayingCard] = [nameOf(card), card in words.cards];
  const sign = isPlayingCard ? signOf(card) : card === "back" && shape;
  if (!text && !sign) return null;
  const [unit, own] = [Math.max(width, height) / 75, boxAround(corners)];
  const length = 0.9 + text.length * 1.25 + (sign ? 2 : 0);
  const size = { width: (length + 0.2) * unit, height: (TAG_HEIGHT + 0.2) * unit };
  const wanted = { ...size, x: own.x, y: own.y - (own.height + size.height) / 2 - 1 };
  const bounds = { x: width / 2, y: height / 2, width, height };
  const box = claimPlace(wanted, taken, bounds, own.height + 2 * size.height);
  if (!box) return null;
  const shift = `translate(${-length / 2} ${-TAG_HEIGHT / 2})`;
  return svg(
    "g",
    {
      class: `tag ${isPlayingCard ? `suit-${sign}` : ""}`,
      transform: `translate(${box.x} ${box.y}) scale(${unit}) ${shift}`,
    },
    svg("rect", { width: length, height: TAG_HEIGHT, rx: 0.6 }),
    svg("text", { x: 0.45 + text.length * 0.625, y: 2.1 }, text),
    sign && icon(sign, { x: length - 2.35, y: 0.45, width: 1.9, height: 1.9, class: "" }),
  );
}

function overlay({ size, cards }, taken) {
  const [width, height] = size;
  const outlines = () => cards.map(({ corners }) => svg("polygon", { points: corners.join(" ") }));
  const cloth = svg("rect", { width, height, fill: "white" });
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
    svg("mask", { id: "cloth" }, cloth, outlines()),
    svg("rect", { class: "cloth", width, height, mask: "url(#cloth)" }),
    svg("g", { class: "outlines" }, outlines()),
    cards.map((card) => tag(card, size, taken)),
  );
}

export function livePicture() {
  const image = h("img", { alt: t("live"), draggable: "false" });
  const drawing = h("div.overlay");
  const frame = h("div.frame", {}, drawing);
  const node = h("figure.live", {}, h("div.stage", {}, frame), h("figcaption", {}, t("live-hint")));
  const seats = new Map();
  let due = null;

  function seatOf(player) {
    const moved = (degrees) => post("seat", { player, degrees }).catch(complain);
    if (!seats.has(player)) seats.set(player, new Seat(player, frame, moved));
    return seats.get(player);
  }

  function show(scene) {
    if (!scene.picture) return;
    if (image.src !== scene.picture) image.src = scene.picture;
    if (!image.isConnected) frame.prepend(image);
    frame.style.setProperty("--aspect", scene.size[0] / scene.size[1]);
    frame.classList.toggle("crowded", scene.seats.length > 5);
    const taken = scene.cards.map(({ corners }) => boxAround(corners));
    for (const [player, bearing] of scene.seats) {
      const seat = seatOf(player);
      if (!seat.isHeld) seat.place((bearing * 180) / Math.PI, scene.size, taken);
      seat.node.classList.toggle("due", player === due);
    }
    redraw(drawing, [scene.size, scene.cards, taken], () => overlay(scene, taken));
  }

  // A phone often has the picture below the fold, and need not fetch it there.
  let isInSight = true;
  new IntersectionObserver((seen) => (isInSight = seen.at(-1).isIntersecting)).observe(frame);
  poll(node, BETWEEN_PICTURES, async () => {
    if (isInSight && !document.body.classList.contains("offline")) show(await get("picture"));
  });
  return { node, update: (table) => (due = table.players.find((player) => player.isDue)?.name) };
}
