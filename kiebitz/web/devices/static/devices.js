// The table page's part: <kiebitz-camera> and <kiebitz-voice>, and the computer's own camera.

import { camera, closeCamera, keepCameraOpen, steadyPause, wantPictures } from "./capture.js";
import {
  cameraControls,
  controlState,
  microphoneControls,
  problem,
  voiceControls,
} from "./controls.js";
import { h, redraw } from "./dom.js";
import { keepMicrophoneOpen, microphone } from "./microphone.js";
import { offerVoice } from "./voice.js";
import { announce, hasWords, news, pause, post, t } from "./wire.js";

const BETWEEN_LOOKS = 500;
// Only the computer's own pages can be its camera; Kiebitz checks that too.
const isAtHome = ["127.0.0.1", "localhost"].includes(location.hostname);

let status = null;
// The QR codes, or why there are none.
let invited = null;

async function invite(anew = false) {
  const refused = (error) => ({ problem: error.refusal ? error.message : t("unreachable") });
  invited = await post("invite", { anew }).catch(refused);
  announce();
}

async function look() {
  const last = status;
  status = await post("status").catch(() => null);
  const hasRestarted = last && status && last.restarts !== status.restarts;
  if (hasRestarted || (status && !status.isWanted) || (!status && !last)) closeCamera();
  if (status?.isWanted) keepCameraOpen();
  wantPictures(Boolean(status?.isWanted));
  if (status) keepMicrophoneOpen();
  const awaitsPhone = status?.phone.isWanted && !status.phone.isSending;
  if (!awaitsPhone) invited = null;
  else if (!invited && hasWords()) await invite();
  announce();
}

const button = (key, anew) =>
  h("button.button", { "data-key": key, onclick: () => invite(anew) }, t(key));

const code = ({ address, code }, ...beside) => [
  h("div.invitation", {}, h("img.qr", { src: code, alt: t("code") }), h("div.stack", {}, beside)),
  h("p.address", {}, address),
];

function invitation() {
  if (invited.problem) return [problem(invited.problem), button("again", false)];
  const [first, ...others] = invited.invitations;
  const beside = status.phone.isAdmitted
    ? [h("p", {}, t("phone-away")), button("other-phone", true)]
    : [h("p", {}, t("scan")), h("p.hint", {}, t("warning"))];
  const help = [h("p.hint", {}, t("firewall")), others.map((one) => code(one))];
  return [code(first, beside), h("details", {}, h("summary", {}, t("not-opening")), help)];
}

const folded = (...controls) => h("details", {}, h("summary", {}, t("devices")), controls);

function cameraPanel() {
  if (!status) return [];
  if (invited) return invitation();
  if (status.phone.isWanted) return folded(microphoneControls(), button("other-phone", true));
  if (!status.isWanted) return microphone.isChosen ? microphoneControls() : [];
  const asking = !camera.isOn && !camera.problem && h("p", {}, t("allow"));
  const controls = [cameraControls(), microphoneControls()];
  const isQuiet = status.isPlaying && !camera.problem && !microphone.problem;
  return [asking, isQuiet ? folded(controls) : controls];
}

function define(name, content) {
  class Panel extends HTMLElement {
    draw = () => {
      if (!hasWords()) return;
      const { isWanted, isPlaying, phone } = status ?? {};
      const wasOpen = this.querySelector("details")?.open;
      redraw(this, [isWanted, isPlaying, phone, invited, controlState()], content);
      if (wasOpen) this.querySelector("details")?.setAttribute("open", "");
    };

    connectedCallback() {
      news.addEventListener("change", this.draw);
      this.draw();
    }

    disconnectedCallback() {
      news.removeEventListener("change", this.draw);
    }
  }
  customElements.define(name, Panel);
}

document.head.append(h("link", { rel: "stylesheet", href: new URL("devices.css", import.meta.url) }));
define("kiebitz-camera", cameraPanel);
define("kiebitz-voice", voiceControls);
offerVoice(isAtHome);

(async () => {
  while (isAtHome) {
    await look();
    await (camera.isOn ? steadyPause : pause)(BETWEEN_LOOKS);
  }
})();
