// Shared DOM functions. The files in this directory are concatenated in file-name order into one classic script,
// because a page opened from a `file:` URL cannot load modules.
/* exported siteRoot, onPage, createElement, findClosestTarget, addButtonBehavior */

/** The URL of the site's root directory. */
const siteRoot = new URL("..", /** @type {HTMLScriptElement} */ (document.currentScript).src);

document.documentElement.classList.add("scripted");

/**
 * Calls `callback` when the DOM has loaded, and again each time the live preview replaces the body.
 * @param {() => void} callback
 */
function onPage(callback) {
  document.addEventListener("DOMContentLoaded", callback);
  document.addEventListener("rulesmith:page", callback);
}

/**
 * Creates an element. Strings in `children` become text nodes and are never parsed as HTML.
 * @template {keyof HTMLElementTagNameMap} TagName
 * @param {TagName} tagName
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[TagName]}
 */
function createElement(tagName, attributes, ...children) {
  const element = document.createElement(tagName);
  for (const [attribute, value] of Object.entries(attributes)) element.setAttribute(attribute, value);
  element.append(...children);
  return element;
}

/**
 * Returns the target of `event`, or its nearest ancestor, that matches `selector`.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
function findClosestTarget(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/**
 * Gives the elements that match `selector` the button role, keyboard focus and activation by Enter or Space.
 * @param {string} selector
 */
function addButtonBehavior(selector) {
  onPage(() => {
    for (const element of document.querySelectorAll(selector)) {
      element.setAttribute("role", "button");
      element.setAttribute("tabindex", "0");
    }
  });
  document.addEventListener("keydown", (event) => {
    const element = findClosestTarget(event, selector);
    if (element && (event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      element.click();
    }
  });
}
