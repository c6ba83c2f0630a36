// The page of a lesson. In each step the learner predicts, makes the change, and is told why it came out so.
/* exported LessonPlayer */

/**
 * Backticks mark code, and the first use of each term shows its meaning.
 * @param {string} text
 * @param {Record<string, string>} terms
 */
function prose(text, terms = {}) {
  const forms = Object.keys(terms).sort((a, b) => b.length - a.length);
  const anyTerm = new RegExp(`\\b(${forms.map((form) => form.replace(/\W/g, "\\$&")).join("|") || "(?!)"})\\b`, "i");
  const explained = new Set();
  const explain = (/** @type {string} */ piece, /** @type {number} */ k) => {
    const meaning = k % 2 === 1 && terms[piece.toLowerCase()];
    if (!meaning || explained.has(meaning)) return piece;
    explained.add(meaning);
    return make("dfn", { tabindex: "0", "data-meaning": meaning, "aria-description": meaning }, piece);
  };
  return text
    .replace(/(\d) (?=(?:[nµm]s|[KMG]iB|B)\b)/g, "$1\u00a0") // A number stays on one line with its unit.
    .split("`")
    .flatMap((piece, k) => (k % 2 === 1 ? [make("code", {}, piece)] : piece.split(anyTerm).map(explain)));
}

class LessonPlayer {
  /**
   * @param {Page} page
   * @param {Lesson} lesson
   */
  constructor(page, lesson) {
    this.page = page;
    this.lesson = lesson;
    this.index = 0;
    this.setting = 0;
    /** @type {number | null} */
    this.choice = null;
    this.isAnswered = false;

    const words = page.words;
    this.badge = make("span");
    this.place = make("span", { class: "small" });
    this.back = iconButton("back", words.stepBefore, () => this.turn(-1));
    this.forward = iconButton("forward", words.stepAfter, () => this.turn(1));
    this.words = make("div", { class: "words", tabindex: "-1", "aria-live": "polite" });
    this.sliders = make("div", { class: "sliders" });
    this.code = new CodeCard();
    this.outcome = make("div");
    this.stage = new Stage(
      page,
      (frame) => this.code.follow(frame),
      () => undefined,
    );
    const home = lesson.links ? [make("a", { href: `./${lesson.links.index}` }, words.course)] : [];
    const heading = make("div", { class: "heading" }, make("h1", {}, page.title), this.place, this.back, this.forward);
    this.element = make(
      "div",
      { class: page.exhibits.some(({ code }) => code.last - code.first >= 10) ? "lesson longCode" : "lesson" },
      make("header", {}, make("b", {}, "Gridglass"), ...home, this.badge),
      make("section", { class: "card step" }, heading, this.words, this.sliders),
      this.stage.element,
      make("section", { class: "card source" }, make("h2", {}, words.code), this.code.element, this.outcome),
    );
    addEventListener("hashchange", () => this.show());
    addEventListener("keydown", (event) => this.takeKey(event));
  }

  /**
   * The lessons say that Space plays. A control that has the focus keeps its own use for it.
   * @param {KeyboardEvent} event
   */
  takeKey(event) {
    const target = event.composedPath()[0];
    const isFree = target === document.body || target === this.words || target instanceof HTMLInputElement;
    if (event.key !== " " || !isFree || this.stage.transport.element.hidden) return;
    event.preventDefault();
    this.stage.transport.toggle();
  }

  step() {
    return this.lesson.steps[this.index];
  }

  /** Starts the step that the address names, so that a teacher can link to one. */
  show() {
    const named = Number(location.hash.replace("#step-", "")) - 1;
    this.index = named in this.lesson.steps ? named : 0;
    [this.setting, this.choice, this.isAnswered] = [this.step().settingBefore, null, false];
    this.place.textContent = this.step().place;
    this.back.disabled = this.index === 0;
    this.forward.disabled = this.index === this.lesson.steps.length - 1;
    this.showSliders();
    this.showWords();
    return this.showRun("");
  }

  /** @param {number} direction */
  turn(direction) {
    location.hash = `step-${this.index + direction + 1}`;
  }

  /** @param {string} [viewId] */
  showRun(viewId) {
    const step = this.step();
    const exhibit = this.page.exhibits[(this.isAnswered ? step.after : step.before)[this.setting]];
    showOrigin(this.badge, this.page, exhibit);
    // A finding's fix would give the answer away.
    const hasMoved = this.choice !== null || this.setting !== step.settingBefore;
    const mistakes = exhibit.findings.filter((finding) => hasMoved && !finding.isAdvice);
    this.outcome.replaceChildren(...findingBoxes(mistakes), ...outputBoxes(this.page, exhibit));
    this.code.show(this.page, exhibit, this.page.exhibits[step.before[step.settingBefore]]);
    return this.stage.show(this.page, exhibit, viewId);
  }

  showSliders() {
    let weight = 1;
    const rows = this.step().sliders.map(({ label, stops }) => {
      const own = weight;
      const place = () => Math.floor(this.setting / own) % stops.length;
      weight *= stops.length;
      const row = sliderRow(label, stops, (index) => {
        this.setting += own * (index - place());
        this.followSliders();
      });
      row.show(stops[place()]);
      return row.element;
    });
    fill(this.sliders, ...rows);
  }

  followSliders() {
    const { before, after, settingBefore, settingAfter } = this.step();
    const isChanged =
      this.setting === settingAfter && before[settingAfter] === after[settingAfter] && settingAfter !== settingBefore;
    if (isChanged && this.choice !== null && !this.isAnswered) return this.answer();
    this.showWords();
    return this.showRun();
  }

  /** @param {number} choice */
  predict(choice) {
    this.choice = choice;
    this.followSliders();
  }

  async answer() {
    const step = this.step();
    this.isAnswered = true;
    if (this.setting !== step.settingAfter) {
      this.setting = step.settingAfter;
      this.showSliders();
    }
    this.showWords();
    await this.showRun("");
    if (step.plays) this.stage.playUpToStart();
  }

  showWords() {
    const step = this.step();
    const { words } = this.page;
    const say = (/** @type {string} */ kind, /** @type {string} */ text) =>
      text ? [make("p", { class: kind }, ...prose(text, kind === "body" ? this.lesson.terms : {}))] : [];
    const question = say("question", step.question);
    const hadFocus = this.words.matches(":focus-within");
    if (this.choice === null) {
      const choices = step.choices.map(({ text }, k) => button("choice", () => this.predict(k), ...prose(text)));
      const belief = say("box caution", this.index === 0 ? this.lesson.misconception : "");
      this.words.replaceChildren(...belief, ...say("body", step.text), ...question, ...choices);
    } else if (!this.isAnswered) {
      const prediction = say("small", step.choices[this.choice].prediction);
      const doIt = button(
        step.settingAfter === step.settingBefore ? "primary" : "plain",
        () => this.answer(),
        words.doIt,
      );
      this.words.replaceChildren(
        ...question,
        ...prediction,
        ...say("box instruction", step.instruction),
        this.actions(doIt),
      );
    } else {
      const verdict = say(
        this.choice === step.right ? "box right" : "box caution",
        step.answer && step.choices[this.choice].verdict,
      );
      const actions = this.actions(
        ...this.onward(),
        button("plain", () => this.show(), words.again),
      );
      const remark = say("small", this.setting === step.settingAfter ? step.remark : words.moved);
      const ending = say("small", this.index + 1 === this.lesson.steps.length ? words.theEnd : "");
      this.words.replaceChildren(...question, ...verdict, ...say("body", step.answer), ...remark, ...ending, actions);
    }
    if (hadFocus) this.words.focus({ preventScroll: true });
  }

  /** @param {HTMLElement[]} buttons */
  actions(...buttons) {
    return make("div", { class: "actions" }, ...buttons);
  }

  onward() {
    const { links, steps } = this.lesson;
    if (this.index + 1 < steps.length) return [button("primary", () => this.turn(1), this.page.words.nextStep)];
    return links && links.next
      ? [make("a", { class: "primary", href: `./${links.next}` }, this.page.words.nextLesson)]
      : [];
  }
}
