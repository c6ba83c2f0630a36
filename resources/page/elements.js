// Builds the player's elements. Text only ever enters as text, so nothing that a user wrote can become markup.
/* exported make, button, iconButton, fill, sliderRow */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * Replaces an element's children, and hides it if it has nothing to say.
 * @param {HTMLElement} element
 * @param {(Node | string)[]} children
 */
function fill(element, ...children) {
  element.replaceChildren(...children);
  element.hidden = children.every((child) => child === "");
}

/**
 * @param {string} kind
 * @param {() => void} act
 * @param {(Node | string)[]} children
 */
function button(kind, act, ...children) {
  const element = make("button", { type: "button", class: kind }, ...children);
  element.addEventListener("click", act);
  return element;
}

/**
 * @param {string} icon The style sheet draws it.
 * @param {string} label
 * @param {() => void} act
 */
function iconButton(icon, label, act) {
  const element = button(`icon ${icon}`, act);
  element.title = label;
  element.setAttribute("aria-label", label);
  return element;
}

/**
 * A slider that moves through a list of values, with its label and its value.
 * @param {string} label
 * @param {number[]} stops
 * @param {(index: number) => void} move
 */
function sliderRow(label, stops, move) {
  const slider = make("input", { type: "range", min: "0", max: String(stops.length - 1) });
  const shown = make("output", { "aria-hidden": "true" });
  /** @param {number} value One between two stops is shown as it is. */
  const show = (value) => {
    slider.value = String(stops.filter((stop) => stop < value).length);
    shown.textContent = value.toLocaleString("en");
    slider.setAttribute("aria-valuetext", shown.textContent);
  };
  slider.addEventListener("input", () => {
    show(stops[slider.valueAsNumber]);
    move(slider.valueAsNumber);
  });
  return { element: make("label", {}, make("b", {}, label), slider, shown), show };
}
