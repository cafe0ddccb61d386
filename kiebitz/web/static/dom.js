// Building blocks. Text only ever enters the page as text nodes, never as markup.

const SVG = "http://www.w3.org/2000/svg";

function dressed(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

function present(children) {
  return [children].flat(Infinity).filter((child) => child || child === 0);
}

// The name may carry classes: "p.hint".
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = dressed(document.createElement(tag), attributes, children);
  node.classList.add(...classes.filter(Boolean));
  if (tag === "button" && !attributes.type) node.type = "button";
  return node;
}

export function svg(tag, attributes = {}, ...children) {
  return dressed(document.createElementNS(SVG, tag), attributes, children);
}

// Such a name needs a whole line, or smaller type.
export const isLong = (name) => name.length > 14;

export const spoken = (text) => h("span.spoken-only", {}, text);

// The keyboard's focus stays on the control with the same `data-key`, or else in the container.
// Content that reuses nodes of the container comes as a function, since building moves the focus.
export function replace(container, ...children) {
  const focused = container.contains(document.activeElement) && document.activeElement;
  container.replaceChildren(
    ...present(typeof children[0] === "function" ? children[0]() : children),
  );
  if (!focused) return;
  const controls = [...container.querySelectorAll("[data-key]")];
  const same = controls.find((control) => control.dataset.key === focused.dataset.key);
  container.tabIndex = -1;
  (same ?? container).focus({ preventScroll: true });
}

// Builds anew only when `data` has changed, so that nothing flickers or is read out twice.
const drawn = new WeakMap();
export function redraw(container, data, build) {
  const signature = JSON.stringify([document.documentElement.lang, data]);
  if (drawn.get(container) === signature) return;
  drawn.set(container, signature);
  replace(container, build);
}

export function select(attributes, options, chosen, change) {
  const choices = options.map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  return h("select", { ...attributes, onchange: (event) => change(event.target.value) }, choices);
}

export const labelled = (label, control) => h("label.field", {}, h("span", {}, label), control);

// Looks like a button, and calls `chosen` with the files that were picked.
export function fileButton(classes, attributes, chosen, ...content) {
  const onchange = ({ target }) => {
    const files = [...target.files];
    target.value = "";
    if (files.length) chosen(files);
  };
  const input = h("input.spoken-only", { ...attributes, type: "file", onchange });
  return h(`label.file.${classes}`, {}, input, content);
}

export const panel = (title, ...content) => h("section.panel", {}, h("h3", {}, title), content);

let toastTimer;
export function toast(text) {
  const box = document.getElementById("toast");
  box.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.textContent = ""), 6000);
}
