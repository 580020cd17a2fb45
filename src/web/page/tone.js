// Plays the pitch on the speaker's pin. A browser allows sound only after the first touch or key.

import { byId, setText } from "./dom.js";

/** A square wave is loud. */
const VOLUME = 0.06;
/** The seconds over which the volume changes, so that it does not click. */
const FADE = 0.003;

export class Tone {
  /** @type {{context: AudioContext, wave: OscillatorNode, volume: GainNode} | null} */
  #audio = null;
  #isWanted = true;
  #sounding = 0;

  constructor() {
    const button = byId("sound");
    button.hidden = byId("pitch").hidden = false;
    button.addEventListener("click", () => {
      this.#isWanted = !this.#isWanted;
      button.setAttribute("aria-pressed", String(this.#isWanted));
    });
    // A mouse counts as it goes down, and a finger only as it comes up.
    for (const event of ["mousedown", "pointerup", "keydown"]) {
      addEventListener(event, () => this.#wake());
    }
  }

  /** @param {number} hertz Zero is silence. */
  play(hertz) {
    setText(byId("pitch"), hertz ? `♪ ${hertz} Hz` : "");
    if (!this.#audio) return;
    const { context, wave, volume } = this.#audio;
    const audible = this.#isWanted && hertz < context.sampleRate / 2 ? hertz : 0;
    if (audible === this.#sounding) return;
    this.#sounding = audible;
    if (audible) wave.frequency.value = audible;
    volume.gain.setTargetAtTime(audible ? VOLUME : 0, context.currentTime, FADE);
  }

  /** @param {boolean} isResting */
  rest(isResting) {
    void (isResting ? this.#audio?.context.suspend() : this.#audio?.context.resume());
  }

  #wake() {
    if (!this.#audio) {
      const context = new AudioContext();
      const wave = new OscillatorNode(context, { type: "square" });
      const volume = new GainNode(context, { gain: 0 });
      wave.connect(volume).connect(context.destination);
      wave.start();
      this.#audio = { context, wave, volume };
    }
    this.rest(false);
  }
}
