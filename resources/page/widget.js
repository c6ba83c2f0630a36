// A notebook's figure with sliders, for anywidget. Python runs the launch again, and sends one view of it at a time.
/* exported renderWidget */

class Reruns {
  /**
   * @param {WidgetModel} model
   * @param {TracePlayer} player
   */
  constructor(model, player) {
    this.model = model;
    this.player = player;
    this.asker = String(Math.random());
    /** @type {Record<string, number>} */
    this.moved = {};
    /** @type {Rerun | null} Only one request is under way, so that a slider never waits for a queue. */
    this.pending = null;
    this.timer = 0;
    /** The view to go back to, while a fault leaves only the steps to show */
    this.displaced = "";
    this.views = player.stage.exhibit.views;
    this.problem = make("p", { class: "box wrong", hidden: "" });
    this.rows = (player.page.sliders || []).map(({ name, label, stops, value }) => {
      const row = sliderRow(label, stops, (index) => {
        this.moved = { ...this.moved, [name]: stops[index] };
        this.ask(true);
      });
      row.show(value);
      return row;
    });
    player.header.after(make("div", { class: "sliders" }, ...this.rows.map((row) => row.element)), this.problem);
    player.stage.onMissing = () => this.ask(false);
  }

  /** @param {boolean} isDraft */
  ask(isDraft) {
    clearTimeout(this.timer);
    if (this.pending) return;
    const stage = this.player.stage;
    // A fault leaves no view open, and the next good launch should have one.
    const view = this.displaced || (this.views.some((it) => it.id === stage.viewId) ? stage.viewId : "schedule");
    this.pending = { asker: this.asker, moved: this.moved, view, isNarrow: stage.isNarrow(), isDraft };
    this.model.send(this.pending);
  }

  /** @param {RerunReply} reply */
  take({ request, page, error }) {
    const patienceMilliseconds = 600;
    if (request.asker !== this.asker || !this.pending) return;
    const isStale = this.pending.moved !== this.moved;
    this.pending = null;
    fill(this.problem, error ? `${this.player.page.words.refused} ${error}` : "");
    if (page) this.show(JSON.parse(page), request, isStale);
    if (isStale) this.ask(true);
    else if (page && request.isDraft) this.timer = setTimeout(() => this.ask(false), patienceMilliseconds);
  }

  /**
   * @param {Page} page
   * @param {Rerun} request
   * @param {boolean} isStale
   */
  show(page, request, isStale) {
    const exhibit = page.exhibits[0];
    const fresh = exhibit.views;
    if (this.displaced) this.player.stage.viewId = this.displaced;
    this.displaced = fresh.length > 0 && fresh[0].id !== request.view ? request.view : "";
    if (fresh.length > 0 && !this.views.some((view) => view.id === fresh[0].id)) this.views = [...fresh, ...this.views];
    if (!this.displaced)
      exhibit.views = this.views.map((view) => {
        const pack = view.id === request.view ? null : -1;
        return fresh.find((it) => it.id === view.id) || { ...view, wide: pack, narrow: pack };
      });
    if (!isStale) (page.sliders || []).forEach(({ value }, k) => this.rows[k].show(value));
    this.player.show(page);
  }
}

/** @param {{ model: WidgetModel, el: HTMLElement }} widget */
function renderWidget({ model, el }) {
  const host = el.appendChild(make("div"));
  const player = /** @type {TracePlayer} */ (play(host, JSON.parse(model.get("page")), true));
  const reruns = new Reruns(model, player);
  const listener = (/** @type {RerunReply} */ reply) => reruns.take(reply);
  model.on("msg:custom", listener);
  return () => model.off("msg:custom", listener);
}
