// The cards beside a figure: the source with its values, and what the run found and printed.
/* exported CodeCard, findingBoxes, outputBoxes, showOrigin */

const codeWords = new RegExp(
  [
    /(\/\/.*|^\s*# .*|\s# .*|"[^"]*")/,
    /\b(__\w+|(?:thread|block|grid)(?:Idx|Dim))\b/,
    /\b(bool|char|const|def|double|else|float|for|if|import|int|long|return|struct|unsigned|void|while)\b/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
);

/** @param {string} line */
function colouredCode(line) {
  const kinds = ["", "comment", "builtin", "keyword"];
  return line
    .split(codeWords)
    .flatMap((piece, k) => (piece ? [make("span", { class: kinds[k % kinds.length] }, piece)] : []));
}

class CodeCard {
  constructor() {
    this.lines = make("div", { class: "lines", tabindex: "0" });
    this.launch = make("code", { class: "launch" });
    this.element = make("div", {}, this.lines, this.launch);
    /** @type {Exhibit | null} */
    this.exhibit = null;
    /** @type {Frame | null} */
    this.frame = null;
    /** @type {Map<number, { row: HTMLElement, value: HTMLElement }>} */
    this.rows = new Map();
  }

  /**
   * @param {Page} page
   * @param {Exhibit} exhibit
   * @param {Exhibit} earlier The lines that its code lacks are marked as new.
   */
  async show(page, exhibit, earlier = exhibit) {
    [this.exhibit, this.frame] = [exhibit, null];
    /** @type {string[][]} */
    const [lines, oldLines] = await Promise.all(
      [exhibit, earlier].map(async (it) => (await unpack(page, it.code.pack)).split("\n")),
    );
    if (exhibit !== this.exhibit) return;
    const mistakes = exhibit.findings.filter((finding) => !finding.isAdvice);
    /** @type {Record<string, string>} */
    const marks = Object.assign({}, ...mistakes.map((finding) => finding.marks));
    this.rows.clear();
    const rows = lines.map((line, k) => {
      const number = exhibit.code.first + k;
      const value = make("span", { class: "value" });
      const mark = number in marks ? [make("span", { class: "mark" }, marks[number])] : [];
      const code = make("code", {}, ...colouredCode(line), value, ...mark);
      const row = make(
        "div",
        { class: mark.length ? "line marked" : "line" },
        make("span", { class: "number" }, String(number)),
        code,
      );
      if (earlier.code.first === exhibit.code.first && !oldLines.includes(line)) row.classList.add("new");
      this.rows.set(number, { row, value });
      return row;
    });
    this.lines.setAttribute("aria-label", exhibit.code.name);
    this.lines.replaceChildren(...rows);
    fill(this.launch, exhibit.launch);
    if (this.frame) this.follow(this.frame);
    const changed = rows.findIndex((row) => row.matches(".new, .marked"));
    if (changed >= 0) this.reveal(exhibit.code.first + changed);
  }

  /** @param {Frame} frame */
  follow(frame) {
    this.frame = frame;
    for (const [number, { row, value }] of this.rows) {
      row.classList.toggle("now", number === frame.line);
      value.textContent = frame.values[number] || "";
    }
    this.reveal(frame.line);
  }

  /**
   * Scrolls the lines, and never the page.
   * @param {number} number
   */
  reveal(number) {
    const found = this.rows.get(number);
    const below = found ? found.row.offsetTop - this.lines.scrollTop : 0;
    if (below < 0 || below > this.lines.clientHeight - 40) this.lines.scrollTop += below - this.lines.clientHeight / 2;
  }
}

/** @param {Exhibit["findings"]} findings */
function findingBoxes(findings) {
  return findings.map(({ isAdvice, message }) => make("p", { class: isAdvice ? "box caution" : "box wrong" }, message));
}

/**
 * @param {Page} page
 * @param {Exhibit} exhibit
 */
function outputBoxes(page, exhibit) {
  return exhibit.output ? [make("h3", {}, page.words.output), make("pre", { tabindex: "0" }, exhibit.output)] : [];
}

/**
 * @param {HTMLElement} badge
 * @param {Page} page
 * @param {Exhibit} exhibit
 */
function showOrigin(badge, page, { origin }) {
  const kind = origin && origin.isMeasured ? "measured" : "simulated";
  fill(badge, origin ? page.words[kind] : "");
  badge.className = `badge ${kind}`;
  badge.title = origin ? origin.text : "";
}
