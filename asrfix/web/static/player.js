// Plays a cue, or on from it.
import { byId } from "./dom.js";
import { tell } from "./notices.js";
import { say } from "./strings.js";

// Recognisers' times often clip a cue's first and last sound.
const MARGIN_SECONDS = 0.15;

export class Player {
  name = null;
  audio = document.querySelector("audio");
  /** Called with the time as it passes, and with null when the sound stops. */
  onTime = () => {};
  #end = Infinity;
  #timer;

  constructor() {
    this.audio.addEventListener("error", () => tell(say("badAudio", this.name), "error"));
    this.audio.addEventListener("timeupdate", () => this.#tick());
    this.audio.addEventListener("pause", () => {
      if (!this.audio.paused) return;
      this.#end = Infinity;
      this.onTime(null);
    });
  }

  get isPlayingOn() {
    return !this.audio.paused && this.#end === Infinity;
  }

  load(name, url) {
    this.name = name;
    this.audio.src = url;
    byId("player").hidden = false;
    document.body.classList.add("has-audio");
  }

  play(times, playOn = false) {
    if (!(this.name && times)) return tell(say(this.name ? "noTimes" : "noAudio"));
    this.#end = playOn ? Infinity : times[1] + MARGIN_SECONDS;
    this.audio.currentTime = Math.max(times[0] - MARGIN_SECONDS, 0);
    // A later pause rejects this, and a file that cannot play is reported by its error event.
    this.audio.play().catch(() => {});
  }

  #tick() {
    clearTimeout(this.#timer);
    if (this.audio.paused) return;
    const left = (this.#end - this.audio.currentTime) / this.audio.playbackRate;
    if (left <= 0) return this.audio.pause();
    // Time updates come too seldom to stop on.
    if (left < 1) this.#timer = setTimeout(() => this.#tick(), 1000 * left);
    this.onTime(this.audio.currentTime);
  }
}
