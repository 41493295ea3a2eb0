// Finds tables and columns as the user types. `orders.amt` and `orders amt` narrow by both.

import { addressOfPoint } from "./address.js";
import { holdersOf, index, readers, rowsOf } from "./data.js";
import { around, byId, el } from "./dom.js";
import { pointName } from "./parts.js";
import { kindIcon, kindWord } from "./words.js";

/** @import { Point } from "./data.js" */

const MOST_TABLES = 8;
const MOST_MATCHES = 24;

const lowerLabels = index.labels.map((label) => label.toLowerCase());
const lowerColumns = index.columns.map((name) => name.toLowerCase());

/**
 * The positions of the names that hold all the words. Whole names come first, then those in which
 * the first word starts the name or a part of it, and then the shorter ones.
 * @param {string[]} names
 * @param {string[]} words
 */
function* matching(names, words) {
  const [first, ...others] = words;
  /** @type {number[][]} */
  const byRank = [];
  for (let number = 0; number < names.length; number++) {
    const name = names[number];
    const at = name.indexOf(first);
    if (at < 0 || !others.every((word) => name.includes(word))) continue;
    const place = at === 0 ? 0 : "._ /".includes(name[at - 1]) ? 1 : 2;
    (byRank[place * 100 + Math.min(name.length, 99)] ??= []).push(number);
  }
  for (const numbers of byRank) yield* numbers ?? [];
}

/**
 * @param {string[]} words
 * @returns {Generator<Point>}
 */
function* matchingColumns(words) {
  const last = words[words.length - 1];
  const dot = last.lastIndexOf(".");
  const ofTable = [...words.slice(0, -1), ...(dot > 0 ? [last.slice(0, dot)] : [])];
  const ofColumn = last.slice(dot + 1);
  /** @type {(card: number, name: number) => Point} */
  const pointAt = (card, name) => [
    card,
    rowsOf(card).findIndex((row, at) => at > 0 && row[0] === name),
  ];
  const tables = new Map(
    ofTable.length ? [...matching(lowerLabels, ofTable)].map((card, rank) => [card, rank]) : [],
  );
  for (const name of matching(lowerColumns, [ofColumn])) {
    if (ofTable.length && !tables.size) break;
    const cards = holdersOf(name).filter((card) => !ofTable.length || tables.has(card));
    cards.sort(
      (a, b) =>
        (tables.get(a) ?? 0) - (tables.get(b) ?? 0) || readers[b].length - readers[a].length,
    );
    for (const card of cards) yield pointAt(card, name);
  }
}

/** @param {string} query */
function matchesFor(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return [];
  /** @type {[Point[], Point[]]} */
  const [tables, columns] = [[], []];
  for (const card of matching(lowerLabels, words)) {
    if (tables.push([card, 0]) >= MOST_MATCHES) break;
  }
  for (const point of matchingColumns(words)) {
    if (columns.push(point) >= MOST_MATCHES - Math.min(tables.length, MOST_TABLES)) break;
  }
  return [...tables.slice(0, MOST_MATCHES - columns.length), ...columns];
}

export function startSearch() {
  const [input, results] = [/** @type {HTMLInputElement} */ (byId("search")), byId("results")];
  let active = 0;
  const options = () => [...results.querySelectorAll("a")];
  /** @param {boolean} isOpen */
  const setOpen = (isOpen) => {
    results.hidden = !isOpen;
    input.setAttribute("aria-expanded", String(isOpen));
  };
  /** @param {number} number */
  const activate = (number) => {
    const all = options();
    active = (number + all.length) % (all.length || 1);
    all.forEach((option, at) => option.setAttribute("aria-selected", String(at === active)));
    input.setAttribute("aria-activedescendant", all[active]?.id ?? "");
  };
  const update = () => {
    const found = matchesFor(input.value).map((point, at) => {
      const attributes = {
        class: "item",
        role: "option",
        id: `match-${at}`,
        tabindex: "-1",
        href: addressOfPoint(point),
      };
      return el(
        "a",
        attributes,
        kindIcon(point[0]),
        pointName(point),
        el("span", "type", point[1] ? "Column" : kindWord(point[0])),
      );
    });
    results.replaceChildren(
      ...(found.length ? found : [el("p", "none", "No table or column matches.")]),
    );
    setOpen(Boolean(input.value.trim()));
    activate(0);
  };

  input.addEventListener("input", update);
  input.addEventListener("focus", () => {
    input.select();
    update();
  });
  input.addEventListener("blur", () => setOpen(false));
  input.addEventListener("keydown", (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      activate(active + (event.key === "ArrowDown" ? 1 : -1));
      options()[active]?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter") options()[active]?.click();
    else if (event.key === "Escape") byId("viewport").focus();
  });
  results.addEventListener("mousedown", (event) => event.preventDefault()); // The input keeps the focus.
  results.addEventListener("click", (event) => around(event, "a") && byId("viewport").focus());
  addEventListener("keydown", (event) => {
    const isShortcut =
      event.key === "k"
        ? event.ctrlKey || event.metaKey
        : event.key === "/" && !around(event, "input");
    if (!isShortcut) return;
    event.preventDefault();
    input.focus();
  });
}
