/** How long the style sheets take to fade out anything of class `leaving`. */
export const LEAVE_MS = 200;

/**
 * Fades an element out and removes it. It stops standing for its card at once, because the card may come back.
 *
 * @param {HTMLElement} element
 */
export function dismiss(element) {
  element.removeAttribute("data-instance");
  element.classList.add("leaving");
  // Not on animationend: a hidden browser source runs no animations.
  setTimeout(() => element.remove(), LEAVE_MS);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Node} children
 */
export function create(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Writes only a change, since even rewriting the same value wakes the style engine.
 *
 * @param {Element} element
 * @param {string} name
 * @param {string | number | null | undefined} value
 */
export function setAttribute(element, name, value) {
  if (value === null || value === undefined) element.removeAttribute(name);
  else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

/**
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
