// Paints the shapes of a frame. It knows rectangles, text, paths and pictures, and nothing of what they mean.
/* exported paintFrame */

// Verdana and Menlo have nearly the widths of the fonts that the figures were laid out with.
const sansFonts = '"DejaVu Sans", Verdana, sans-serif';
const monoFonts = '"DejaVu Sans Mono", Menlo, Consolas, monospace';

/** @param {number} argb */
function cssColour(argb) {
  return "#" + (((argb << 8) | (argb >>> 24)) >>> 0).toString(16).padStart(8, "0");
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Box} box
 * @param {number} radius
 * @param {number} scale Device pixels for each of the film's
 */
function paintQuad(pen, box, radius, scale) {
  if (radius > 0) {
    pen.beginPath();
    pen.roundRect(box.x, box.y, box.width, box.height, radius);
    pen.fill();
    return;
  }
  // Edges between pixels would show as seams between neighbours.
  const snap = (/** @type {number} */ value) => Math.round(value * scale) / scale;
  const isThin = Math.min(box.width, box.height) * scale < 4;
  if (isThin) pen.fillRect(box.x, box.y, box.width, box.height);
  else
    pen.fillRect(
      snap(box.x),
      snap(box.y),
      snap(box.x + box.width) - snap(box.x),
      snap(box.y + box.height) - snap(box.y),
    );
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Box} box
 * @param {PackedFilm["texts"][number]} text
 */
function paintText(pen, box, [text, fineSize, isBold, isMono, fineWidth, anchor, readsUpwards]) {
  const size = fineSize / finesse;
  const baseline = 0.346 * size; // Below the middle of a line of DejaVu
  pen.font = `${isBold ? "bold " : ""}${size}px ${isMono ? monoFonts : sansFonts}`;
  pen.textAlign = anchor === 0 ? "left" : anchor === 1 ? "right" : "center";
  pen.save();
  pen.translate(box.x + box.width / 2, box.y + box.height / 2);
  if (readsUpwards) pen.rotate(-Math.PI / 2);
  pen.fillText(text, (anchor - 0.5) * box.width, baseline, fineWidth / finesse + 1);
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Box} start
 * @param {number[]} numbers
 */
function paintPath(pen, start, numbers) {
  const [stroke, width, isRound, winds, dash, gap] = numbers;
  const [move, line] = [0, 1];
  const points = [];
  for (let k = 6, { x, y } = start; k < numbers.length; k += 3)
    points.push({ kind: numbers[k], x: (x += numbers[k + 1] / finesse), y: (y += numbers[k + 2] / finesse) });
  pen.beginPath();
  for (let k = 0, first = points[0]; k < points.length; ++k) {
    const { kind, x, y } = points[k];
    if (kind === move) first = points[k];
    if (kind === move) pen.moveTo(x, y);
    else if (kind === line) pen.lineTo(x, y);
    else pen.bezierCurveTo(x, y, points[++k].x, points[k].y, points[++k].x, points[k].y);
    if (kind !== move && points[k].x === first.x && points[k].y === first.y) pen.closePath();
  }
  pen.fill(winds ? "nonzero" : "evenodd");
  pen.strokeStyle = cssColour(stroke);
  pen.lineWidth = width / finesse;
  pen.lineCap = isRound ? "round" : "butt";
  pen.lineJoin = "round";
  pen.setLineDash(dash > 0 ? [dash / finesse, gap / finesse] : []);
  pen.stroke();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Film} film
 * @param {Frame} frame
 * @returns {string[]} The frame's texts
 */
function paintFrame(pen, film, frame) {
  const scale = pen.getTransform().a;
  /** @type {string[]} */
  const texts = [];
  pen.imageSmoothingEnabled = false;
  pen.save();
  film.forEachShape(frame, (kind, box, first, second) => {
    if (kind <= shapeKinds.path) pen.fillStyle = cssColour(first);
    if (kind === shapeKinds.quad) {
      paintQuad(pen, box, second / finesse, scale);
    } else if (kind === shapeKinds.text) {
      paintText(pen, box, film.packed.texts[second]);
      texts.push(film.packed.texts[second][0]);
    } else if (kind === shapeKinds.path) {
      paintPath(pen, box, film.packed.paths[second]);
    } else if (kind === shapeKinds.picture) {
      pen.drawImage(film.pictures[first], box.x, box.y, box.width, box.height);
    } else if (kind === shapeKinds.clip) {
      pen.restore();
      pen.save();
      pen.beginPath();
      pen.rect(box.x, box.y, box.width, box.height);
      if (first) pen.clip();
    }
  });
  pen.restore();
  return texts;
}
