// Unpacks what app/page wrote.
/* exported unpack, Film, filmOf, Blocks, nearestFrame */

const finesse = 8;
const shapeKinds = { quad: 0, text: 1, path: 2, picture: 3, clip: 4, target: 5 };

/** @param {string} text */
function bytesOf(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let k = 0; k < bytes.length; ++k) bytes[k] = binary.charCodeAt(k);
  return bytes;
}

/**
 * @param {Page} page
 * @param {Pack} pack
 */
function unpack(page, pack) {
  // A Blob's stream would go by way of another of the browser's processes, which a slider would feel.
  const packed = /** @type {ReadableStream} */ (new Response(bytesOf(page.packs[pack])).body);
  return new Response(packed.pipeThrough(new DecompressionStream("deflate"))).json();
}

/** @param {Columns} columns */
function addUp(columns) {
  for (const column of columns) for (let row = 1; row < column.length; ++row) column[row] += column[row - 1];
  return columns;
}

/**
 * @param {number[][]} columns
 * @param {number} first The column of the box's x
 * @param {number} row
 * @returns {Box}
 */
function boxIn(columns, first, row) {
  const at = (/** @type {number} */ k) => columns[first + k][row] / finesse;
  return { x: at(0), y: at(1), width: at(2), height: at(3) };
}

/**
 * @param {Take} take
 * @param {number} playhead
 * @returns {number} The frame's index
 */
function nearestFrame(take, playhead) {
  const distances = take.frames.map((frame) => Math.abs(frame.at - playhead));
  return distances.reduce((best, distance, k) => (distance < distances[best] ? k : best), 0);
}

class Film {
  /**
   * @param {PackedFilm} packed
   * @param {ImageBitmap[]} pictures In the order of the packed film's
   */
  constructor(packed, pictures) {
    this.packed = packed;
    this.pictures = Object.fromEntries(packed.pictures.map((pack, k) => [pack, pictures[k]]));
    this.shapes = addUp(packed.shapes);
    /** @type {Spot[]} */
    this.blockSpots = [];
    /** @type {Map<number, Box>} */
    this.smBoxes = new Map();
    const places = addUp(packed.places);
    (places[4] || []).forEach((number, row) => {
      const box = boxIn(places, 0, row);
      if (number < 0) this.smBoxes.set(-1 - number, box);
      else this.blockSpots.push(Object.assign(box, { answer: /** @type {Answer} */ (["", -1, null, number]) }));
    });
  }

  /**
   * Visits a frame's shapes in the order in which they are painted.
   * @param {Frame} frame
   * @param {(kind: number, box: Box, first: number, second: number) => void} visit
   */
  forEachShape(frame, visit) {
    const shapes = this.shapes;
    for (let run = 0, row = 0; run < frame.runs.length; run += 2) {
      row += frame.runs[run];
      for (const end = row + frame.runs[run + 1]; row < end; ++row)
        visit(shapes[0][row], boxIn(shapes, 1, row), shapes[5][row], shapes[6][row]);
    }
  }

  /**
   * Where two overlap, the earlier one counts.
   * @param {Frame} frame
   */
  spotsIn(frame) {
    const spots = this.blockSpots.slice();
    this.forEachShape(frame, (kind, box, number) => {
      const answer = kind === shapeKinds.target ? this.packed.answers[number] : null;
      if (answer && (answer[0] || answer[1] >= 0 || answer[2] !== null || answer[3] >= 0))
        spots.push({ ...box, answer });
    });
    return spots;
  }
}

/** @type {WeakMap<Page, Map<Pack, Promise<Film>>>} */
const unpackedFilms = new WeakMap();

/**
 * @param {Page} page
 * @param {Pack} pack
 */
function filmOf(page, pack) {
  const known = unpackedFilms.get(page) || new Map();
  const open = async (/** @type {PackedFilm} */ packed) =>
    new Film(
      packed,
      await Promise.all(packed.pictures.map((png) => createImageBitmap(new Blob([bytesOf(page.packs[png])])))),
    );
  /** @type {Promise<Film>} */
  const film = known.get(pack) || unpack(page, pack).then(open);
  unpackedFilms.set(page, known.set(pack, film));
  return film;
}

/** What a page knows of each block of a launch. */
class Blocks {
  /** @param {BlockTips} tips */
  constructor(tips) {
    this.tips = tips;
    addUp(tips.rows);
  }

  /**
   * The block itself, unless the grid is so large that only some were kept.
   * @param {number} block
   */
  keptNear(block) {
    return block - (block % this.tips.stride);
  }

  /** @param {number} block */
  about(block) {
    const [sm, form, ...numbers] = this.tips.rows.map((column) => column[Math.floor(block / this.tips.stride)]);
    return { sm, tip: this.tips.forms[form].replace(/\t/g, () => String(numbers.shift())) };
  }
}
