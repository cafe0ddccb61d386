// The camera's picture, with the open cards outlined and named, and the seats around it.

import { complain } from "./acting.js";
import { rankOf } from "./cards.js";
import { h, redraw, svg } from "./dom.js";
import { icon } from "./icons.js";
import { get, poll, post } from "./link.js";
import { t, words } from "./words.js";

const BETWEEN_PICTURES = 250;
const KEY_STEPS = { ArrowRight: 15, ArrowUp: 15, ArrowLeft: -15, ArrowDown: -15 };
// How far from the centre the seats are drawn, in parts of the picture.
const REACH = [0.42, 0.5];

// As in seats.py: a wide picture flattens the ring of seats.
const stretchOf = ([width, height]) => (width / height) ** 0.75;

// `placed` holds the names drawn so far, which this one steps away from.
function tag({ card, shape, corners }, unit, height, placed) {
  const isPlayingCard = card in words.cards;
  const text = isPlayingCard
    ? rankOf(card)
    : /^\d+$/.test(card)
      ? card
      : card === "back"
        ? ""
        : "?";
  const sign = isPlayingCard ? card[1] : card === "back" && shape;
  if (!text && !sign) return null;
  const width = 0.9 + text.length * 1.25 + (sign ? 2 : 0);
  const x = corners.reduce((sum, corner) => sum + corner[0], 0) / corners.length;
  const [top, bottom] = [Math.min, Math.max].map((end) =>
    end(...corners.map((corner) => corner[1])),
  );
  // Near the top edge the name goes below the card, clear of the seats.
  const isBelow = top < height / 4;
  let y = isBelow ? bottom + 3.4 * unit : top;
  const clashes = (other) =>
    Math.abs(other.x - x) < ((other.width + width) / 2 - 0.3) * unit &&
    Math.abs(other.y - y) < 2.9 * unit;
  while (placed.some(clashes)) y += (isBelow ? 0.5 : -0.5) * unit;
  placed.push({ x, y, width });
  return svg(
    "g",
    {
      class: `tag ${isPlayingCard ? `suit-${sign}` : ""}`,
      transform: `translate(${x} ${y}) scale(${unit}) translate(${-width / 2} -3.1)`,
    },
    svg("rect", { width, height: 2.8, rx: 0.6 }),
    svg("text", { x: 0.45 + text.length * 0.625, y: 2.1 }, text),
    sign && icon(sign, { x: width - 2.35, y: 0.45, width: 1.9, height: 1.9, class: "" }),
  );
}

function overlay({ size: [width, height], cards }) {
  const outlines = () => cards.map(({ corners }) => svg("polygon", { points: corners.join(" ") }));
  const placed = [];
  const mask = svg(
    "mask",
    { id: "cloth" },
    svg("rect", { width, height, fill: "white" }),
    outlines(),
  );
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
    mask,
    svg("rect", { class: "cloth", width, height, mask: "url(#cloth)" }),
    svg("g", { class: "outlines" }, outlines()),
    cards.map((card) => tag(card, Math.max(width, height) / 75, height, placed)),
  );
}

class Seat {
  constructor(player, frame) {
    this.node = h(
      "div.seat",
      {
        role: "slider",
        tabindex: 0,
        "aria-label": t("seat", { player }),
        "aria-valuemin": 0,
        "aria-valuemax": 359,
      },
      player,
    );
    // A picture that was asked for before the move must not put the seat back.
    this.heldUntil = 0;
    const save = () => {
      this.heldUntil = Date.now() + 4 * BETWEEN_PICTURES;
      post("seat", { player, degrees: this.degrees }).catch(complain);
    };
    this.node.onpointerdown = ({ pointerId }) => {
      this.node.setPointerCapture(pointerId);
      this.heldUntil = Infinity;
    };
    this.node.onpointermove = (event) =>
      this.heldUntil === Infinity && this.drag(event, frame.getBoundingClientRect());
    this.node.onlostpointercapture = save;
    this.node.onkeydown = (event) => {
      if (!KEY_STEPS[event.key]) return;
      event.preventDefault();
      this.place(this.degrees + KEY_STEPS[event.key], this.size);
      save();
    };
  }

  drag({ clientX, clientY }, box) {
    const [x, y] = [clientX - box.left - box.width / 2, clientY - box.top - box.height / 2];
    this.place((Math.atan2(y * stretchOf(this.size), x) * 180) / Math.PI, this.size);
  }

  place(degrees, size) {
    [this.degrees, this.size] = [((Math.round(degrees) % 360) + 360) % 360, size];
    const angle = (degrees * Math.PI) / 180;
    const [x, y] = [Math.cos(angle) / size[0], Math.sin(angle) / stretchOf(size) / size[1]];
    const distance = 1 / Math.max(Math.abs(x) / REACH[0], Math.abs(y) / REACH[1]);
    this.node.style.left = `${50 + 100 * x * distance}%`;
    this.node.style.top = `${50 + 100 * y * distance}%`;
    this.node.setAttribute("aria-valuenow", this.degrees);
    this.node.setAttribute(
      "aria-valuetext",
      t("seat-at", { hour: ((Math.round(this.degrees / 30) + 2) % 12) + 1 }),
    );
  }
}

export function livePicture() {
  const image = h("img", { alt: t("live"), draggable: "false" });
  const drawing = h("div.overlay");
  const frame = h("div.frame", {}, drawing);
  const node = h("figure.live", {}, h("div.stage", {}, frame), h("figcaption", {}, t("live-hint")));
  const seats = new Map();
  let due = null;

  function show(scene) {
    if (!scene.picture) return;
    if (image.src !== scene.picture) image.src = scene.picture;
    if (!image.isConnected) frame.prepend(image);
    frame.style.setProperty("--aspect", scene.size[0] / scene.size[1]);
    redraw(drawing, [scene.size, scene.cards], () => overlay(scene));
    for (const [player, bearing] of scene.seats) {
      if (!seats.has(player))
        frame.append(seats.set(player, new Seat(player, frame)).get(player).node);
      const seat = seats.get(player);
      if (Date.now() > seat.heldUntil) seat.place((bearing * 180) / Math.PI, scene.size);
      seat.node.classList.toggle("due", player === due);
    }
  }

  // A phone often has the picture below the fold, and need not fetch it there.
  let isInSight = true;
  new IntersectionObserver((seen) => (isInSight = seen.at(-1).isIntersecting)).observe(frame);
  poll(node, BETWEEN_PICTURES, async () => {
    if (isInSight && !document.body.classList.contains("offline")) show(await get("picture"));
  });
  return { node, update: (table) => (due = table.players.find((player) => player.isDue)?.name) };
}
