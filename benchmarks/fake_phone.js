// Makes Chromium behave as an iPhone does. A test works it through `phone`.

window.phone = { asked: [], spoken: [], promptSeconds: 0 };

// A call mutes the tracks. Afterwards they are live and unmuted, and still give nothing.
(() => {
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  let [tracks, isInACall] = [[], false];

  navigator.mediaDevices.getUserMedia = async (wanted) => {
    phone.asked.push(wanted);
    await new Promise((allow) => setTimeout(allow, 1000 * phone.promptSeconds));
    phone.promptSeconds = 0;
    const stream = await (wanted.video && phone.camera ? phone.camera() : open(wanted));
    tracks = [...tracks, ...stream.getTracks()].filter((one) => one.readyState === "live");
    for (const track of stream.getTracks()) {
      Object.defineProperty(track, "muted", { get: () => isInACall });
      track.enabled = !isInACall;
    }
    return stream;
  };

  phone.spoil = () => tracks.forEach((track) => (track.enabled = false));
  phone.call = (isOn) => {
    isInACall = isOn;
    phone.spoil();
    for (const track of tracks) track.dispatchEvent(new Event(isOn ? "mute" : "unmute"));
  };
  phone.hide = (hidden) => {
    phone.spoil();
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
})();

// Speech is dropped without an event until it has once been asked for within a tap.
(() => {
  const voice = (name, lang, localService) => ({ name, voiceURI: name, lang, localService });
  const voices = [
    voice("Google Deutsch", "de-DE", false),
    voice("Flo (Deutsch)", "de-DE", true),
    voice("Petra", "de-DE", true),
    voice("Daniel", "en-GB", true),
    voice("Web", "nl-NL", false),
  ];
  window.SpeechSynthesisUtterance = class {
    constructor(text) {
      this.text = text;
    }
  };
  const speak = (said) => {
    phone.maySpeak ||= ["click", "change"].includes(window.event?.type);
    if (!phone.maySpeak || !said.text) return;
    phone.spoken.push(`${said.voice.name}: ${said.text}`);
    setTimeout(() => said.onstart?.({ type: "start" }));
    setTimeout(() => said.onend?.({ type: phone.isHoarse ? "error" : "end" }), 20);
  };
  Object.assign(speechSynthesis, { getVoices: () => voices, cancel() {}, speak });
})();

// A film as the camera. Like a table, it goes on while the page is away or the camera is closed.
// Its frames go to the track as they were decoded, so that they cost as little as a camera's.
phone.film = (upright, turned, rate) => {
  const settings = { muted: true, crossOrigin: "", preload: "auto" };
  const load = (src) => Object.assign(document.createElement("video"), { ...settings, src });
  const films = [upright, turned].map(load);
  let track = null;

  function pass() {
    const [film, other] = phone.isTurned ? films.toReversed() : films;
    other.pause();
    if (film.readyState < film.HAVE_CURRENT_DATA || film.seeking) return;
    const due = Math.min((Date.now() - (sessionStorage.began ?? Date.now())) / 1000, film.duration);
    if (Math.abs(film.currentTime - due) > 0.5) return void (film.currentTime = due);
    if (film.paused && sessionStorage.began && !film.ended) film.play().catch(() => {});
    if (track?.readyState !== "live") return;
    const frame = new VideoFrame(film, { timestamp: 1000 * performance.now() });
    track.writer.write(frame).catch(() => frame.close());
  }

  setInterval(pass, 1000 / rate);
  phone.startFilm = () => (sessionStorage.began = Date.now());
  phone.camera = () => {
    track = new MediaStreamTrackGenerator({ kind: "video" });
    track.writer = track.writable.getWriter();
    return new MediaStream([track]);
  };
};
