// The canvas that shows a frame, with its tooltip. It answers a mouse, a finger and the keyboard alike.
/* exported FigureScreen */

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {object} ScreenListener
 * @property {(answer: Answer) => string} tipOf
 * @property {(answer: Answer) => boolean} acts Whether a click would do something
 * @property {(answer: Answer) => void} click
 * @property {() => void} letGo
 * @property {() => void} togglePlaying
 */

/** @param {Box} box */
function middleOf(box) {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/**
 * The first spot under the point, or else the nearest within reach.
 * @param {Spot[]} spots
 * @param {Point} point
 * @param {number} reach
 */
function spotAt(spots, { x, y }, reach) {
  let nearest = null;
  for (const spot of spots) {
    const distance = Math.max(spot.x - x, x - spot.x - spot.width, spot.y - y, y - spot.y - spot.height);
    if (distance <= 0) return spot;
    if (distance < reach) [nearest, reach] = [spot, distance];
  }
  return nearest;
}

/**
 * The nearest spot in a direction. One that lies straight ahead wins over one at the side.
 * @param {Spot[]} spots
 * @param {Point} from
 * @param {Point} direction
 */
function spotTowards(spots, from, direction) {
  let [nearest, least] = [/** @type {Spot | null} */ (null), Infinity];
  for (const spot of spots) {
    const { x, y } = middleOf(spot);
    const ahead = (x - from.x) * direction.x + (y - from.y) * direction.y;
    const cost = ahead + 3 * Math.abs((x - from.x) * direction.y + (y - from.y) * direction.x);
    if (ahead > 0.6 && cost < least) [nearest, least] = [spot, cost];
  }
  return nearest;
}

/** @type {Record<string, Point>} */
const arrowKeys = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

class FigureScreen {
  /**
   * @param {Page} page
   * @param {ScreenListener} listener
   */
  constructor(page, listener) {
    this.colours = page.colours;
    this.listener = listener;
    this.canvas = make("canvas", { tabindex: "0", role: "application", "aria-description": page.words.figureKeys });
    this.tip = make("div", { class: "tip", role: "status", hidden: "" });
    this.ring = make("div", { class: "ring", hidden: "" });
    this.element = make("div", { class: "screen" }, this.canvas, this.ring, this.tip);
    /** @type {Spot[]} */
    this.spots = [];
    /** @type {Spot | null} Where the keyboard points */
    this.pointed = null;
    this.width = 1;

    this.canvas.addEventListener("pointermove", (event) => this.followPointer(event));
    this.canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.hideTip());
    this.canvas.addEventListener("click", (event) => this.clickAt(this.pointOf(event)));
    this.canvas.addEventListener("keydown", (event) => this.takeKey(event));
    this.canvas.addEventListener("blur", () => this.hideTip());
  }

  /**
   * @param {Film} film
   * @param {Frame} frame
   * @param {{ block: number, sm: number } | null} mark
   */
  show(film, frame, mark) {
    const { width, height } = film.packed;
    this.width = width;
    this.element.style.setProperty("--width", String(width));
    this.element.style.setProperty("--height", String(height));
    const scale = ((this.element.clientWidth || width) * devicePixelRatio) / width;
    this.canvas.width = Math.round(width * scale);
    this.canvas.height = Math.round(height * scale);
    const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    pen.scale(scale, scale);
    // What a canvas contains is for those who cannot see it.
    this.canvas.textContent = paintFrame(pen, film, frame).join("\n");
    this.spots = film.spotsIn(frame);
    this.hideTip();
    if (!mark) return;
    const [boxes, sm] = [this.spots.filter((spot) => spot.answer[3] === mark.block), film.smBoxes.get(mark.sm)];
    for (const box of boxes) this.outline(pen, box, 2.5);
    if (sm) this.outline(pen, sm, 1.5);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Box} box
   * @param {number} weight
   */
  outline(pen, { x, y, width, height }, weight) {
    pen.beginPath();
    pen.roundRect(x - 2, y - 2, width + 4, height + 4, Math.min(2 + Math.min(width, height) / 8, 14));
    pen.strokeStyle = this.colours.selection;
    pen.lineWidth = Math.min(width, height) < 12 ? Math.min(weight, 2) : weight;
    pen.stroke();
  }

  /** @param {MouseEvent} event */
  pointOf(event) {
    const { left, top, width } = this.canvas.getBoundingClientRect();
    return { x: ((event.clientX - left) * this.width) / width, y: ((event.clientY - top) * this.width) / width };
  }

  /** @param {PointerEvent} event */
  followPointer(event) {
    const point = this.pointOf(event);
    const spot = spotAt(this.spots, point, 2);
    if (spot && event.buttons === 1 && spot.answer[1] < 0 && spot.answer[2] !== null) this.listener.click(spot.answer);
    this.canvas.style.cursor = spot && this.listener.acts(spot.answer) ? "pointer" : "";
    if (event.pointerType === "mouse") this.showTip(spot, point);
  }

  /**
   * A finger cannot hover, so a click also shows the tip.
   * @param {Point} point
   */
  clickAt(point) {
    const fingerReach = 8;
    const spot = spotAt(this.spots, point, fingerReach);
    if (spot) this.listener.click(spot.answer);
    this.showTip(spotAt(this.spots, point, fingerReach), point);
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.key in arrowKeys) {
      const next = this.pointed ? spotTowards(this.spots, middleOf(this.pointed), arrowKeys[event.key]) : this.spots[0];
      this.pointed = next || this.pointed;
    } else if (event.key === "Enter") {
      const spot = this.pointed && spotAt(this.spots, middleOf(this.pointed), 2);
      if (spot) this.listener.click(spot.answer);
    } else if (event.key === "Escape") {
      this.pointed = null;
      this.listener.letGo();
    } else if (event.key === " ") {
      this.listener.togglePlaying();
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation(); // A notebook has its own use for these keys.
    if (!this.pointed) return;
    const point = middleOf(this.pointed);
    this.showTip(spotAt(this.spots, point, 2), point);
    this.ring.hidden = false;
    this.ring.style.translate = `${point.x * this.zoom()}px ${point.y * this.zoom()}px`;
    this.ring.scrollIntoView({ block: "nearest" });
  }

  zoom() {
    return this.canvas.clientWidth / this.width;
  }

  /**
   * @param {Spot | null} spot
   * @param {Point} point
   */
  showTip(spot, point) {
    this.ring.hidden = true;
    fill(this.tip, spot ? this.listener.tipOf(spot.answer) : "");
    const [x, y] = [point.x * this.zoom(), point.y * this.zoom()];
    const left = Math.max(0, Math.min(x + 12, this.canvas.clientWidth - this.tip.offsetWidth));
    const fitsBelow = y + 20 + this.tip.offsetHeight < this.canvas.clientHeight;
    this.tip.style.translate = `${left}px ${fitsBelow ? y + 20 : y - 14 - this.tip.offsetHeight}px`;
  }

  hideTip() {
    this.tip.hidden = this.ring.hidden = true;
  }
}
