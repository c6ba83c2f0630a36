// The buttons and the slider that move the playhead through the frames of a take.
/* exported Transport */

class Transport {
  /**
   * @param {Page["words"]} words
   * @param {(index: number) => void} seek
   */
  constructor(words, seek) {
    this.words = words;
    this.seek = seek;
    this.timer = 0;
    this.millisecondsPerFrame = 0;
    this.slider = make("input", { type: "range", min: "0", "aria-label": words.playhead });
    this.slider.addEventListener("input", () => this.stopAt(this.index()));
    this.playButton = iconButton("play", words.play, () => this.toggle());
    this.moment = make("output", { class: "moment", "aria-live": "off" });
    this.element = make(
      "div",
      { class: "transport" },
      iconButton("back", words.back, () => this.stopAt(this.index() - 1)),
      this.playButton,
      iconButton("forward", words.forward, () => this.stopAt(this.index() + 1)),
      this.slider,
      this.moment,
    );
  }

  index() {
    return this.slider.valueAsNumber;
  }

  last() {
    return Number(this.slider.max);
  }

  /**
   * @param {number} index
   * @param {number} count
   * @param {string} moment
   * @param {View["clock"]} clock
   */
  show(index, count, moment, clock) {
    this.element.hidden = count < 2;
    this.millisecondsPerFrame = clock === "launch" ? 5000 / count : 500;
    this.slider.max = String(count - 1);
    this.slider.value = String(index);
    this.slider.setAttribute("aria-valuetext", moment);
    this.moment.className = `moment ${clock}`;
    this.moment.textContent = moment;
  }

  /** @param {number} index */
  stopAt(index) {
    this.setTimer(0);
    this.seek(Math.max(0, Math.min(index, this.last())));
  }

  toggle() {
    if (this.timer) this.setTimer(0);
    else this.play(this.index() < this.last() ? this.index() : 0, this.last());
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  play(from, to) {
    this.stopAt(from);
    const advance = () => (this.index() + 1 < to ? this.seek(this.index() + 1) : this.stopAt(to));
    if (from < to) this.setTimer(setInterval(advance, this.millisecondsPerFrame));
  }

  /** @param {number} timer 0 to pause */
  setTimer(timer) {
    clearInterval(this.timer);
    this.timer = timer;
    const state = timer ? "pause" : "play";
    this.playButton.className = `icon ${state}`;
    this.playButton.title = this.words[state];
    this.playButton.setAttribute("aria-label", this.words[state]);
  }
}
