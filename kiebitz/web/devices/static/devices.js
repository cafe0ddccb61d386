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

const code = ({ address, code }) => [
  h("img.qr", { src: code, alt: t("code") }),
  h("p.address", {}, address),
];

function invitation() {
  const button = (key, anew) =>
    h("button.button", { "data-key": key, onclick: () => invite(anew) }, t(key));
  if (invited.problem) return [problem(invited.problem), button("again", false)];
  const [first, ...others] = invited.invitations;
  const { isAdmitted } = status.phone;
  return [
    h("p", {}, t(isAdmitted ? "phone-away" : "scan")),
    code(first),
    !isAdmitted && h("p.hint", {}, t("warning")),
    others.map((one) => h("details", {}, h("summary", {}, t("other-network")), code(one))),
    isAdmitted && button("other-phone", true),
  ];
}

function cameraPanel() {
  if (!status) return [];
  if (invited) return invitation();
  if (!status.isWanted) return microphone.isChosen ? microphoneControls() : [];
  const asking = !camera.isOn && !camera.problem && h("p", {}, t("allow"));
  const controls = [cameraControls(), microphoneControls()];
  const isQuiet = status.isPlaying && !camera.problem && !microphone.problem;
  return [asking, isQuiet ? h("details", {}, h("summary", {}, t("devices")), controls) : controls];
}

function define(name, content) {
  class Panel extends HTMLElement {
    draw = () => {
      if (!hasWords()) return;
      const { isWanted, isPlaying, phone } = status ?? {};
      redraw(this, [isWanted, isPlaying, phone, invited, controlState()], content);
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
