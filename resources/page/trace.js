// The page of a trace: one launch, or a program with a choice of its launches.
/* exported TracePlayer */

class TracePlayer {
  /**
   * @param {Page} page
   * @param {boolean} isInNotebook There the code is in sight already, so the cards below the figure start folded.
   */
  constructor(page, isInNotebook) {
    this.page = page;
    this.title = make("h1");
    this.launch = make("code", { class: "launch" });
    this.badge = make("span");
    this.menu = make("select", { "aria-label": page.words.launch });
    this.menu.addEventListener("change", () => this.open(this.menu.selectedIndex));
    this.code = new CodeCard();
    this.stage = new Stage(
      page,
      (frame) => this.code.follow(frame),
      (launch) => this.openLaunch(launch),
    );
    this.mistakes = make("div", { class: "mistakes" });
    this.about = make("div");
    const card = (/** @type {string} */ title, /** @type {HTMLElement} */ contents) =>
      make(
        "details",
        isInNotebook ? { class: "card" } : { class: "card", open: "" },
        make("summary", {}, title),
        contents,
      );
    this.header = make("header", {}, this.title, this.launch, this.menu, this.badge);
    this.element = make(
      "div",
      { class: isInNotebook ? "trace inNotebook" : "trace" },
      this.header,
      this.mistakes,
      this.stage.element,
      make("div", { class: "cards" }, card(page.words.about, this.about), card(page.words.code, this.code.element)),
    );
  }

  /**
   * A notebook's sliders bring new pages.
   * @param {Page} page
   */
  show(page) {
    this.page = page;
    this.title.textContent = page.title;
    this.menu.replaceChildren(...(page.entries || []).map((entry) => make("option", {}, entry.name)));
    this.menu.hidden = this.menu.length < 2;
    return this.open(0);
  }

  /** @param {number} launch */
  openLaunch(launch) {
    const index = (this.page.entries || []).findIndex((entry) => entry.launch === launch);
    if (index >= 0) this.open(index);
  }

  /** @param {number} index */
  open(index) {
    const page = this.page;
    const exhibit = page.exhibits[(page.entries || [])[index].exhibit];
    this.menu.selectedIndex = index;
    fill(this.launch, exhibit.launch.startsWith(page.title) ? exhibit.launch.slice(page.title.length) : exhibit.launch);
    showOrigin(this.badge, page, exhibit);
    fill(this.mistakes, ...findingBoxes(exhibit.findings.filter((finding) => !finding.isAdvice)));
    this.about.replaceChildren(
      ...exhibit.story.map((sentence) => make("p", {}, sentence)),
      ...findingBoxes(exhibit.findings.filter((finding) => finding.isAdvice)),
      ...outputBoxes(page, exhibit),
    );
    this.code.show(page, exhibit);
    return this.stage.show(page, exhibit);
  }
}
