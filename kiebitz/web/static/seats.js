// A player's name on a picture of the table, which can be dragged to where they sit.

import { h } from "./dom.js";
import { claimPlace } from "./labels.js";
import { t } from "./words.js";

const KEY_STEPS = { ArrowRight: 15, ArrowUp: 15, ArrowLeft: -15, ArrowDown: -15 };
// How far from the centre the seats are drawn, in parts of the picture.
const REACH = [0.42, 0.5];
// A picture that was asked for before a seat was moved must not put it back.
const HELD_MILLISECONDS = 1000;

// As where the seats are kept: a wide picture flattens their ring.
const stretchOf = ([width, height]) => (width / height) ** 0.5;

export class Seat {
  constructor(player, frame, moved) {
    const label = t("seat", { player });
    const slider = {
      role: "slider",
      "aria-label": label,
      "aria-valuemin": 0,
      "aria-valuemax": 359,
    };
    [this.frame, this.heldUntil] = [frame, 0];
    this.node = h("div.seat", { ...slider, tabindex: 0 }, player);
    const save = () => {
      this.heldUntil = Date.now() + HELD_MILLISECONDS;
      moved(this.degrees);
    };
    this.node.onpointerdown = ({ pointerId }) => {
      this.node.setPointerCapture(pointerId);
      this.heldUntil = Infinity;
    };
    this.node.onpointermove = (event) => this.heldUntil === Infinity && this.drag(event);
    this.node.onlostpointercapture = save;
    this.node.onkeydown = (event) => {
      if (!KEY_STEPS[event.key]) return;
      event.preventDefault();
      this.place(this.degrees + KEY_STEPS[event.key], this.size);
      save();
    };
    frame.append(this.node);
  }

  get isHeld() {
    return Date.now() < this.heldUntil;
  }

  drag({ clientX, clientY }) {
    const box = this.frame.getBoundingClientRect();
    const [x, y] = [clientX - box.left - box.width / 2, clientY - box.top - box.height / 2];
    this.place((Math.atan2(y * stretchOf(this.size), x) * 180) / Math.PI, this.size);
  }

  // `size` is the picture's. `taken` holds what must stay uncovered, in its pixels.
  place(degrees, size, taken = []) {
    [this.degrees, this.size] = [((Math.round(degrees) % 360) + 360) % 360, size];
    const [[width, height], angle] = [size, (degrees * Math.PI) / 180];
    const [x, y] = [Math.cos(angle), Math.sin(angle) / stretchOf(size)];
    const distance = 1 / Math.max(Math.abs(x) / width / REACH[0], Math.abs(y) / height / REACH[1]);
    const scale = width / (this.frame.clientWidth || width);
    const wanted = {
      x: width / 2 + x * distance,
      y: height / 2 + y * distance,
      width: (this.node.offsetWidth + 3) * scale,
      height: (this.node.offsetHeight + 3) * scale,
    };
    // A name may stand out above and below the picture, by the room that the style leaves there.
    const bounds = { x: width / 2, y: height / 2, width, height: height + 38 * scale };
    const box = claimPlace(wanted, taken, bounds, width / 2) ?? wanted;
    this.node.style.left = `${(100 * box.x) / width}%`;
    this.node.style.top = `${(100 * box.y) / height}%`;
    const hour = ((Math.round(this.degrees / 30) + 2) % 12) + 1;
    this.node.setAttribute("aria-valuenow", this.degrees);
    this.node.setAttribute("aria-valuetext", t("seat-at", { hour }));
  }
}
