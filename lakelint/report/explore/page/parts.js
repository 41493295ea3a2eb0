// The parts that the panel's pages are built from.

import { addressOfPoint } from "./address.js";
import { index, nameOf } from "./data.js";
import { el, wrappable } from "./dom.js";
import { kindIcon } from "./words.js";

/** @import { Point } from "./data.js" */
/** @import { Child } from "./dom.js" */

const FIRST_ITEMS = 10;
const ITEMS_PER_CLICK = 100;

/**
 * @param {string} title
 * @param {...Child} children With none, there is no section.
 */
export function section(title, ...children) {
  return children.some(Boolean) && el("section", "", el("h2", "", title), ...children);
}

/**
 * A section with a list. A long one starts short, and can be filtered.
 * @template Item
 * @param {string} title
 * @param {Item[]} items
 * @param {(item: Item) => string} nameOfItem
 * @param {(item: Item) => HTMLElement} draw
 */
export function listSection(title, items, nameOfItem, draw, first = FIRST_ITEMS) {
  if (!items.length) return null;
  const list = el("div", "list");
  const more = el("button", "more");
  const filter = el("input", {
    placeholder: "Filter",
    "aria-label": `Filter: ${title}`,
    spellcheck: "false",
  });
  const isLong = items.length > first + 2;
  let most = isLong ? first : items.length;
  const fill = () => {
    const wanted = filter.value.trim().toLowerCase();
    const kept = wanted
      ? items.filter((item) => nameOfItem(item).toLowerCase().includes(wanted))
      : items;
    list.replaceChildren(...kept.slice(0, most).map(draw));
    more.hidden = kept.length <= most;
    more.textContent = `Show more (${(kept.length - most).toLocaleString("en")} left)`;
  };
  filter.addEventListener("input", fill);
  more.addEventListener("click", () => {
    const next = most;
    most += ITEMS_PER_CLICK;
    fill();
    /** @type {HTMLElement | undefined} */ (list.children[next])?.focus();
  });
  fill();
  const heading = el("h2", "", title, el("span", "count", items.length.toLocaleString("en")));
  return el("section", "", el("div", "heading", heading, isLong && filter), list, more);
}

/**
 * A table's name, or a column's after its table's.
 * @param {Point} point
 */
export function pointName(point) {
  const table = point[1] > 0 && el("span", "of", ...wrappable(`${index.labels[point[0]]}.`));
  return el("span", "name", table, ...wrappable(nameOf(point)));
}

/**
 * A line of a list that leads to a table or a column.
 * @param {Point} point
 * @param {Child} [aside] On its right.
 * @param {string} [reason] Below it.
 */
export function pointItem(point, aside, reason) {
  const attributes = { class: "item", href: addressOfPoint(point) };
  return el(
    "a",
    attributes,
    kindIcon(point[0]),
    pointName(point),
    aside,
    reason && el("span", "reason", reason),
  );
}

/**
 * A message or a description, with what it puts in backticks as code.
 * A line break is kept only where it starts a paragraph or an item of a list.
 * @param {string} words
 */
export function withCode(words) {
  const parts = words.replace(/(?<!\n)\n(?!\s*(?:\n|[-*|#]|\d+\.))/g, " ").split(/`([^`]+)`/);
  return parts.map((part, at) => (at % 2 ? el("code", "", part) : part));
}

/**
 * @param {string} path
 * @param {number} line
 */
export function filePlace(path, line) {
  return path && el("code", "place", ...wrappable(line ? `${path}:${line}` : path));
}
