// This device's camera. Its pictures go to Kiebitz as JPEG, each after the last was taken.

import { Interruptions } from "./interruptions.js";
import { keepFocusing, listLenses } from "./lenses.js";
import { forgetPicture, isUnchanged } from "./stillness.js";
import { announce, post, stored, tell } from "./wire.js";

const LONG_SIDE = 1920;
// At its full rate a phone runs hot within the evening.
const WANTED = { width: { ideal: LONG_SIDE }, height: { ideal: 1080 }, frameRate: { ideal: 15 } };
const PROBE = 8;
// All in milliseconds.
// A game looks at fewer pictures than a preview or a recording takes, and more only heat the phone.
const [BETWEEN_FRAMES, BETWEEN_FEW_FRAMES] = [100, 200];
const STALE_AFTER = 250;
const BETWEEN_TRIES = 2000;
const PROMPT_SHOWS_AFTER = 1500;
// On a slow link the quality gives way, as far as the cards can still be read.
const [WORST, BEST] = [0.55, 0.85];

// `problem` is the key of the words that say why there is no picture.
export const camera = { list: [], chosen: stored("camera"), problem: null, isOn: false };
export const video = Object.assign(document.createElement("video"), {
  muted: true,
  playsInline: true,
});

let [isWanted, wasOpen, interruptions] = [false, false, null];
// When the browser was asked for the camera, until it answers; and when it last did.
let [askedAt, triedAt] = [null, -Infinity];
let [worker, isSending, quality, sendingTook] = [null, false, BEST, 0];
// What Kiebitz said to the last picture.
let answer = {};
let canWorkerEncode = "OffscreenCanvas" in window;
const spare = document.createElement("canvas");
const probe = Object.assign(document.createElement("canvas"), {
  width: PROBE,
  height: PROBE,
}).getContext("2d");

const track = () => video.srcObject?.getVideoTracks()[0];

function askWorker(task, transfer = []) {
  worker ??= new Worker(new URL("encoder.js", import.meta.url));
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(task, [port2, ...transfer]);
  return new Promise((answer) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      answer(data);
    };
  });
}

export const steadyPause = (milliseconds) => askWorker({ milliseconds });

export function closeCamera() {
  track()?.stop();
  [video.srcObject, camera.isOn, interruptions, triedAt] = [null, false, null, -Infinity];
}

async function listCameras() {
  camera.list = await listLenses();
  announce();
}

async function open() {
  const ask = async (which) => {
    // A phone opens one camera at a time.
    track()?.stop();
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { ...WANTED, ...which } });
  };
  const exactly = (id) => ask({ deviceId: { exact: id } });
  const any = () => ask({ facingMode: { ideal: "environment" } });
  // Any back camera is often the ultra-wide one, but only once one is allowed are they listed.
  const main = async () => {
    await any();
    const [first] = await listLenses();
    if (first?.isBack && first.id !== track().getSettings().deviceId)
      await exactly(first.id).catch(any);
  };
  // A camera remembered from another day may be gone. One that was open here is waited for,
  // since the next best looks at the players and their cards.
  const instead = (error) =>
    error.name === "OverconstrainedError" && !wasOpen ? main() : Promise.reject(error);
  await (camera.chosen ? exactly(camera.chosen).catch(instead) : main());
  [camera.chosen, wasOpen] = [track().getSettings().deviceId, true];
  interruptions = new Interruptions(track());
  keepFocusing(track());
}

// No dim room is as black as this.
function isBlack() {
  if (video.readyState < video.HAVE_CURRENT_DATA) return false;
  probe.drawImage(video, 0, 0, PROBE, PROBE);
  return probe.getImageData(0, 0, PROBE, PROBE).data.every((level, at) => at % 4 === 3 || level < 2);
}

async function openAnew() {
  [interruptions, askedAt] = [null, performance.now()];
  try {
    await open();
    video.play().catch(() => {});
    camera.isOn = true;
    if (camera.problem !== "interrupted") camera.problem = null;
  } catch (error) {
    camera.isOn = false;
    camera.problem = error.name === "NotAllowedError" ? "denied" : "no-camera";
  }
  [askedAt, triedAt] = [null, performance.now()];
  await listCameras();
}

// Call it again and again: a camera ends when the phone locks, or when it is unplugged.
export function keepCameraOpen() {
  const isIdle = Boolean(interruptions) && (track().muted || isBlack());
  if (interruptions && (isIdle || hasPicture())) camera.problem = isIdle ? "interrupted" : null;
  const isAsking = askedAt !== null && performance.now() - askedAt > PROMPT_SHOWS_AFTER;
  if (isAsking || camera.problem) tell("away", { cause: isAsking ? "asking" : camera.problem });
  if (interruptions && !interruptions.isSpoilt(isIdle)) {
    if (video.paused) video.play().catch(() => {});
    return;
  }
  // After a refusal only a tap asks again.
  if (askedAt === null && camera.problem !== "denied" && performance.now() - triedAt > BETWEEN_TRIES)
    openAnew();
}

export function reopenCamera() {
  camera.problem = null;
  closeCamera();
}

export function chooseCamera(id = camera.chosen) {
  [camera.chosen, wasOpen] = [id, false];
  if (id) stored("camera", id);
  reopenCamera();
  keepCameraOpen();
}

async function jpeg() {
  const scale = Math.min(1, LONG_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const [width, height] = [video.videoWidth, video.videoHeight].map((n) => Math.round(n * scale));
  if (canWorkerEncode) {
    const picture = await createImageBitmap(video);
    const bytes = await askWorker({ picture, width, height, quality }, [picture]);
    canWorkerEncode = Boolean(bytes);
    return bytes;
  }
  const canvas = Object.assign(spare, { width, height });
  canvas.getContext("2d").drawImage(video, 0, 0, width, height);
  return (await new Promise((done) => canvas.toBlob(done, "image/jpeg", quality))).arrayBuffer();
}

const UNCHANGED = Symbol();
const between = () => (answer.wantsFew ? BETWEEN_FEW_FRAMES : BETWEEN_FRAMES);

async function take() {
  if (!answer.isStill) forgetPicture();
  return answer.isStill && isUnchanged(video) ? UNCHANGED : jpeg();
}

async function send(bytes) {
  const [began, unchanged] = [performance.now(), bytes === UNCHANGED];
  answer = await post("frame", { unchanged }, unchanged ? null : bytes).catch(async () => {
    await steadyPause(BETWEEN_FRAMES * 3);
    return { ...answer, isStill: false };
  });
  if (unchanged) return;
  sendingTook = performance.now() - began;
  const step = sendingTook > between() * 0.9 ? -0.05 : 0.01;
  quality = Math.min(BEST, Math.max(WORST, quality + step));
}

// A camera that the system has interrupted keeps showing its last picture, which is no news.
const hasPicture = () =>
  track()?.readyState === "live" && !track().muted && !video.paused && video.videoWidth > 0;

// The next picture is made while the last is on its way, so as to be ready when that has arrived.
async function sendPictures() {
  isSending = true;
  let [sending, due] = [null, 0];
  while (isWanted) {
    const taken = performance.now();
    due = Math.max(due, taken - between() / 2) + between();
    const bytes = !camera.problem && hasPicture() && (await take().catch(() => null));
    const made = performance.now();
    await sending;
    if (bytes && isWanted && performance.now() - made < STALE_AFTER) sending = send(bytes);
    else forgetPicture();
    const linkIsFreeIn = Math.min(sendingTook, STALE_AFTER) - (made - taken);
    await steadyPause(Math.max(due - performance.now(), linkIsFreeIn));
  }
  isSending = false;
}

export function wantPictures(wanted) {
  isWanted = wanted;
  if (isWanted && !isSending) sendPictures();
}

navigator.mediaDevices?.addEventListener("devicechange", listCameras);
