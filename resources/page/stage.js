// Shows one run: its tabs, its figure, the playhead and the picked block.
/* exported Stage */

/** @typedef {{ view: View, film: Film, take: Take, track: Take, playhead: number }} Scene */

class Stage {
  /**
   * @param {Page} page
   * @param {(frame: Frame) => void} onFrame
   * @param {(launch: number) => void} onLaunch
   */
  constructor(page, onFrame, onLaunch) {
    this.page = page;
    this.onFrame = onFrame;
    this.onLaunch = onLaunch;
    this.exhibit = page.exhibits[0];
    this.viewId = "";
    /** @type {Scene | null} The playhead moves along `track`, which is the last whole take. */
    this.scene = null;
    /** @type {Blocks | null} */
    this.blocks = null;
    /** @type {number | null} */
    this.block = null;
    /** @type {Map<string, number>} By clock */
    this.playheads = new Map();
    this.requests = 0;
    /** @type {() => void} A notebook's widget is told when the open view lacks its film. */
    this.onMissing = () => undefined;

    const words = page.words;
    this.tabs = make("div", { class: "tabs", role: "tablist", "aria-label": words.views });
    this.tabs.addEventListener("keydown", (event) => this.turnTab(event));
    this.transport = new Transport(words, (index) => this.seek(index));
    this.menu = make("select", { "aria-label": words.follow });
    this.menu.addEventListener("change", () => this.click(["", Number(this.menu.value), null, -1]));
    this.screen = new FigureScreen(page, {
      tipOf: ([tip, , , block]) => tip || (this.blocks && block >= 0 ? this.blocks.about(block).tip : ""),
      acts: ([, take, playhead, block]) => take >= 0 || playhead !== null || block >= 0,
      click: (answer) => this.click(answer),
      letGo: () => this.pick(null),
      togglePlaying: () => this.transport.toggle(),
    });
    this.field = make("input", { type: "number", min: "0", inputmode: "numeric" });
    this.field.addEventListener("change", () => this.pick(this.field.value === "" ? null : this.field.valueAsNumber));
    this.facts = make("output", { class: "facts" });
    this.blockRow = make("div", { class: "picked" }, make("label", {}, words.block, this.field), this.facts);
    this.notes = make("div", { class: "notes" });
    this.remark = make("p", { class: "small" });
    this.controls = make("div", { class: "controls" }, this.transport.element, this.menu);
    this.figure = make("div", { role: "tabpanel", hidden: "" }, this.controls, this.screen.element, this.blockRow);
    this.element = make("section", { class: "stage" }, this.tabs, this.figure, this.notes, this.remark);

    this.width = 0;
    new ResizeObserver(() => requestAnimationFrame(() => this.followWidth())).observe(this.element);
  }

  isNarrow() {
    const leastScale = 0.72;
    return this.element.clientWidth > 0 && this.element.clientWidth < leastScale * this.page.wideWidth;
  }

  followWidth() {
    if (this.width === this.element.clientWidth) return;
    this.width = this.element.clientWidth;
    if (this.isNarrow() === this.element.classList.contains("narrow")) this.draw();
    else this.open(this.viewId);
  }

  /**
   * @param {Page} page
   * @param {Exhibit} exhibit
   * @param {string} viewId If the exhibit lacks it, its first view is shown.
   */
  show(page, exhibit, viewId = this.viewId) {
    [this.page, this.exhibit, this.blocks] = [page, exhibit, null];
    this.block = exhibit.blocks && exhibit.blocks.picked;
    this.playheads.clear();
    const tabOf = (/** @type {View} */ view) => {
      const tab = button("tab", () => this.open(view.id), view.title);
      tab.setAttribute("role", "tab");
      return tab;
    };
    fill(this.tabs, ...(exhibit.views.length > 1 ? exhibit.views.map(tabOf) : []));
    fill(this.notes, ...exhibit.notes.map((note) => make("p", { class: "box caution" }, note)));
    return this.open(viewId);
  }

  /** @param {string} viewId */
  async open(viewId) {
    const { page, exhibit } = this;
    const request = ++this.requests;
    const view = exhibit.views.find((it) => it.id === viewId) || exhibit.views[0];
    this.transport.setTimer(0);
    this.scene = null;
    this.element.setAttribute("aria-busy", "true");
    const isNarrow = this.element.classList.toggle("narrow", this.isNarrow());
    Array.from(this.tabs.children).forEach((tab, k) => {
      tab.setAttribute("aria-selected", String(exhibit.views[k] === view));
      tab.setAttribute("tabindex", exhibit.views[k] === view ? "0" : "-1");
    });
    try {
      if (view) this.viewId = view.id;
      const pack = view ? (isNarrow ? view.narrow : view.wide) : null;
      if (pack !== null && pack < 0) return this.onMissing();
      const needsBlocks = view && view.picks === "blocks" && !this.blocks;
      const [film, tips] = await Promise.all([
        pack !== null && filmOf(page, pack),
        needsBlocks && exhibit.blocks && unpack(page, exhibit.blocks.pack),
      ]);
      if (request !== this.requests) return;
      if (tips) this.blocks = new Blocks(tips);
      if (film) this.setScene(view, film);
    } catch (error) {
      fill(this.notes, make("p", { class: "box wrong" }, `${page.words.broken} (${error})`));
    }
    this.figure.hidden = !this.scene;
    fill(this.remark, exhibit.origin ? exhibit.origin.text : "");
    this.draw();
    this.element.setAttribute("aria-busy", "false");
  }

  /**
   * @param {View} view
   * @param {Film} film
   */
  setScene(view, film) {
    const { takes, start } = film.packed;
    const take = takes.find((it) => it.isWhole && it.block === this.block) || takes[0];
    const playhead = this.playheads.has(view.clock) ? Number(this.playheads.get(view.clock)) : start;
    this.scene = { view, film, take, track: take, playhead };
    fill(this.menu, ...takes.flatMap((it, k) => (it.name ? [make("option", { value: String(k) }, it.name)] : [])));
    this.menu.hidden = this.menu.length < 2;
    const hasBlocks = view.marksBlocks || film.packed.answers.some((answer) => answer[3] >= 0);
    this.blockRow.hidden = view.picks !== "blocks" || !hasBlocks;
    this.screen.canvas.setAttribute("aria-label", view.title);
    this.screen.pointed = null;
  }

  draw() {
    if (!this.scene) return;
    const { view, film, take, track, playhead } = this.scene;
    const frame = take.frames[nearestFrame(take, playhead)];
    const block = this.block === null ? take.block : this.block;
    const about =
      this.blocks && block !== null ? { block: this.blocks.keptNear(block), ...this.blocks.about(block) } : null;
    this.screen.show(film, frame, view.picks === "blocks" && block !== take.block ? about : null);
    this.transport.show(nearestFrame(track, frame.at), track.frames.length, frame.moment, view.clock);
    this.controls.classList.toggle("empty", this.transport.element.hidden && this.menu.hidden);
    this.menu.value = String(film.packed.takes.indexOf(take));

    const words = this.page.words;
    this.field.max = String(this.exhibit.blocks ? this.exhibit.blocks.count - 1 : 0);
    this.field.value = block === null ? "" : String(block);
    const caveat = about && about.block !== block ? ` · ${words.unkeptBlock}` : "";
    this.facts.textContent = about ? about.tip.replace(/\n/g, " · ") + caveat : words.pickHint;
    const isThinned = film.packed.isThinned && view.clock !== "launch";
    if (this.exhibit.origin)
      this.remark.textContent = this.exhibit.origin.text + (isThinned ? ` ${words.thinned}` : "");
    this.onFrame(frame);
  }

  /** @param {number} index Of a frame of the track */
  seek(index) {
    if (!this.scene) return;
    this.scene.take = this.scene.track;
    this.movePlayhead(this.scene, this.scene.track.frames[index].at);
    this.draw();
  }

  /**
   * @param {Scene} scene
   * @param {number} playhead
   */
  movePlayhead(scene, playhead) {
    scene.playhead = playhead;
    this.playheads.set(scene.view.clock, playhead);
  }

  /** @param {Answer} answer */
  click([, number, playhead, block]) {
    const scene = this.scene;
    if (!scene) return;
    if (scene.view.picks === "launches") return this.onLaunch(block);
    if (playhead !== null) {
      this.transport.setTimer(0);
      this.movePlayhead(scene, playhead);
      scene.take = scene.track;
    }
    if (number >= 0) {
      scene.take = scene.film.packed.takes[number];
      if (scene.take.isWhole) scene.track = scene.take;
      else this.transport.setTimer(0);
      if (scene.take.block !== null) this.block = scene.take.block;
    } else if (block >= 0) {
      this.block = block;
    }
    this.draw();
  }

  /** @param {number | null} block */
  pick(block) {
    if (!this.scene) return;
    const last = Number(this.field.max);
    this.block = block === null ? null : Math.max(0, Math.min(Math.round(block), last));
    const takes = this.scene.film.packed.takes;
    const number = block === null ? 0 : takes.findIndex((take) => take.block === this.block);
    this.click(["", number, null, -1]);
  }

  /** Plays from the start up to where the view opened. */
  playUpToStart() {
    if (this.scene && !matchMedia("(prefers-reduced-motion)").matches) this.transport.play(0, this.transport.index());
  }

  /** @param {KeyboardEvent} event */
  turnTab(event) {
    if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
    const views = this.exhibit.views;
    const now = views.findIndex((view) => view.id === this.viewId);
    const tab = /** @type {HTMLElement} */ (
      this.tabs.children[(now + arrowKeys[event.key].x + views.length) % views.length]
    );
    tab.focus();
    tab.click();
    event.preventDefault();
  }
}
