// The switch for hearing calls. Its speech model is fetched when it is first switched on.

import { h } from "./dom.js";
import { get, poll, post } from "./link.js";
import { choices } from "./setup.js";
import { t } from "./words.js";

export function listeningSwitch({ listening }) {
  let status = listening;
  const box = h("input", { type: "checkbox", onchange: () => switchTo(box.checked) });
  const [bar, text] = [h("progress", { "aria-label": t("listen") }), h("p.hint")];
  const node = h("div", {}, h("label.check", {}, box, t("listen")), bar, text);

  function show(next) {
    const isFetching = next.state === "fetching";
    if (status.state === "fetching" && !isFetching) choices.listen = box.checked;
    status = next;
    choices.listen &&= status.state === "ready";
    box.checked = isFetching ? box.checked : choices.listen;
    box.disabled = status.state === "no-extra";
    [bar.hidden, bar.value] = [!isFetching, status.share];
    [text.hidden, text.textContent] = [status.state === "ready", status.message];
  }

  function switchTo(isOn) {
    choices.listen = isOn;
    if (!isOn || status.state === "ready") return;
    post("listening").then(show, (error) => show({ state: "failed", share: 0, ...error }));
  }

  box.checked = status.state === "fetching";
  show(status);
  poll(node, 500, async () => status.state === "fetching" && show(await get("listening")));
  return node;
}
