// Builds the player's elements. Text only ever enters as text, so nothing that a user wrote can become markup.
/* exported make, button, iconButton, fill */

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
