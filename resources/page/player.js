// Puts a page into an element. Its own shadow tree keeps it apart from a notebook's styles, and from other players.
/* exported play */

/**
 * @param {HTMLElement} host
 * @param {Page} page
 * @param {boolean} isInNotebook
 */
function play(host, page, isInNotebook = false) {
  const player = page.lesson ? new LessonPlayer(page, page.lesson) : new TracePlayer(page, isInNotebook);
  const root = make("div", { class: "root" }, player.element);
  for (const [name, colour] of Object.entries(page.colours)) root.style.setProperty(`--${name}`, colour);
  // Otherwise a notebook would take the arrow keys and the space bar for itself.
  host.dataset.lmSuppressShortcuts = "true";
  host.attachShadow({ mode: "open" }).append(make("style", {}, styleText), root);
  player.show(page);
  return player;
}
