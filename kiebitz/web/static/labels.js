// Find places for labels on a picture, so that they cover no card and no other label.
// A box is { x, y, width, height }, with x and y at its centre.

const DIRECTIONS = 16;

const overlap = (a, b) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;

const isInside = (box, bounds) =>
  Math.abs(box.x - bounds.x) <= (bounds.width - box.width) / 2 &&
  Math.abs(box.y - bounds.y) <= (bounds.height - box.height) / 2;

export function boxAround(corners) {
  const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  const [left, right] = [Math.min(...xs), Math.max(...xs)];
  const [top, bottom] = [Math.min(...ys), Math.max(...ys)];
  return {
    x: (left + right) / 2,
    y: (top + bottom) / 2,
    width: right - left,
    height: bottom - top,
  };
}

// The free place nearest to `wanted`, which joins `taken`. Null if none lies within `reach`.
export function claimPlace(wanted, taken, bounds, reach) {
  for (let distance = 0; distance <= reach; distance += wanted.height / 5) {
    for (let turn = 0; turn < (distance ? DIRECTIONS : 1); turn++) {
      const angle = (2 * Math.PI * turn) / DIRECTIONS;
      const [x, y] = [wanted.x + distance * Math.sin(angle), wanted.y - distance * Math.cos(angle)];
      const box = { ...wanted, x, y };
      if (isInside(box, bounds) && !taken.some((other) => overlap(box, other))) {
        taken.push(box);
        return box;
      }
    }
  }
  return null;
}
