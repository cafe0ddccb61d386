// This device's camera. Its pictures go to Kiebitz as JPEG, each after the last was taken.

import { announce, post, stored, tell } from "./wire.js";

const LONG_SIDE = 1920;
// All in milliseconds.
const BETWEEN_FRAMES = 100;
const STALE_AFTER = 250;
const BETWEEN_TRIES = 2000;
// On a slow link the quality gives way, as far as the cards can still be read.
const [WORST, BEST] = [0.55, 0.85];

// `problem` is the key of the words that say why there is no picture.
export const camera = { list: [], chosen: stored("camera"), problem: null, isOn: false };
export const video = Object.assign(document.createElement("video"), {
  muted: true,
  playsInline: true,
});

let [isWanted, isOpening, wasOpen, triedAt] = [false, false, false, -Infinity];
let [worker, isSending, quality, sendingTook] = [null, false, BEST, 0];
let canWorkerEncode = "OffscreenCanvas" in window;
const spare = document.createElement("canvas");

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
  [video.srcObject, camera.isOn, triedAt] = [null, false, -Infinity];
}

async function open() {
  const size = { width: { ideal: LONG_SIDE }, height: { ideal: 1080 } };
  const ask = (which) => navigator.mediaDevices.getUserMedia({ video: { ...size, ...which } });
  const any = () => ask({ facingMode: { ideal: "environment" } });
  // A camera remembered from another day may be gone. One that was open here is waited for,
  // since the next best looks at the players and their cards.
  const instead = (error) =>
    error.name === "OverconstrainedError" && !wasOpen ? any() : Promise.reject(error);
  const { chosen } = camera;
  video.srcObject = await (chosen ? ask({ deviceId: { exact: chosen } }).catch(instead) : any());
  [camera.chosen, wasOpen] = [track().getSettings().deviceId, true];
}

// Names are told only once a camera has been allowed.
async function listCameras() {
  const all = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  const cameras = all.filter(({ kind, label }) => kind === "videoinput" && label);
  camera.list = cameras.map(({ deviceId, label }) => [deviceId, label]);
  announce();
}

// Call it again and again: a camera ends when the phone locks, or when it is unplugged.
export async function keepCameraOpen() {
  if (track()?.readyState === "live") return void (video.paused && video.play().catch(() => {}));
  // After a refusal only a tap asks again.
  if (isOpening || camera.problem === "denied" || performance.now() - triedAt < BETWEEN_TRIES)
    return;
  isOpening = true;
  try {
    await open();
    video.play().catch(() => {});
    [camera.isOn, camera.problem] = [true, null];
  } catch (error) {
    camera.isOn = false;
    camera.problem = error.name === "NotAllowedError" ? "denied" : "no-camera";
    tell("away");
  }
  [isOpening, triedAt] = [false, performance.now()];
  await listCameras();
}

export function chooseCamera(id = camera.chosen) {
  [camera.chosen, camera.problem, wasOpen] = [id, null, false];
  if (id) stored("camera", id);
  closeCamera();
  return keepCameraOpen();
}

async function jpeg() {
  const scale = Math.min(1, LONG_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const [width, height] = [video.videoWidth, video.videoHeight].map((n) => Math.round(n * scale));
  if (canWorkerEncode) {
    const picture = await createImageBitmap(video);
    const blob = await askWorker({ picture, width, height, quality }, [picture]);
    canWorkerEncode = Boolean(blob);
    return blob;
  }
  const canvas = Object.assign(spare, { width, height });
  canvas.getContext("2d").drawImage(video, 0, 0, width, height);
  return new Promise((done) => canvas.toBlob(done, "image/jpeg", quality));
}

async function send(blob) {
  const began = performance.now();
  await post("frame", {}, blob).catch(() => steadyPause(BETWEEN_FRAMES * 3));
  sendingTook = performance.now() - began;
  const step = sendingTook > BETWEEN_FRAMES * 0.9 ? -0.05 : 0.01;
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
    due = Math.max(due, taken - BETWEEN_FRAMES / 2) + BETWEEN_FRAMES;
    const blob = hasPicture() && (await jpeg().catch(() => null));
    const made = performance.now();
    await sending;
    if (blob && isWanted && performance.now() - made < STALE_AFTER) sending = send(blob);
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
