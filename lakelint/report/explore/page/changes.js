// Shows what differs from the base: the list on the first screen, and each entry in full.

import { addressOfPoint } from "./address.js";
import { fullName, index, text } from "./data.js";
import { el, wrappable } from "./dom.js";
import { filePlace, listSection, pointItem, withCode } from "./parts.js";
import { MARKS, badge } from "./words.js";

/** @import { Effect, Entry, Point } from "./data.js" */

const FIRST_ENTRIES = 30;
const MOST_SHARED = 24; // Letters at the start of both sides of an edit.

/** @type {[title: string, tone: string, marks: string[]][]} */
const EFFECT_GROUPS = [
  ["broken", "bad", ["broken", "impacted"]],
  ["may break", "warn", ["revalidate"]],
  ["may differ", "edit", ["differs"]],
];

/**
 * How many different consumers have one of some marks.
 * @param {Effect[]} effects
 * @param {string[]} marks
 */
function consumerCount(effects, marks) {
  return new Set(effects.filter(([mark]) => marks.includes(mark)).map(([, name]) => name)).size;
}

export function changeSummary() {
  const { entries } = index;
  /** @type {Effect[]} */
  const errors = entries.flatMap((each) =>
    each.verdict === "error" ? [["broken", each.name, null, 0]] : [],
  );
  const effects = entries.flatMap((entry) => entry.effects).concat(errors);
  const figures = EFFECT_GROUPS.map(([title, tone, marks]) => {
    const count = consumerCount(effects, marks);
    return figure(count, title, count ? tone : "");
  });
  return [
    el("p", "eyebrow", `Compared with ${index.base}`),
    el("h1", "", entries.length ? "This change" : "No table changes"),
    entries.length > 0 && el("div", "figures", ...figures),
    listSection("What changed", entries, (entry) => text(entry.name), entryInBrief, FIRST_ENTRIES),
  ];
}

/**
 * @param {number} count
 * @param {string} title
 */
export function figure(count, title, tone = "") {
  return el("div", `figure ${tone}`, el("b", "", count.toLocaleString("en")), title);
}

/** @param {Entry} entry */
function entryInBrief(entry) {
  const reach = EFFECT_GROUPS.map(([title, , marks]) => ({
    title,
    count: consumerCount(entry.effects, marks),
  }));
  return el(
    "a",
    {
      class: `entry ${MARKS[entry.verdict][1]}`,
      href: entry.point ? addressOfPoint(entry.point) : "",
    },
    el("span", "top", el("b", "name", ...wrappable(text(entry.name))), badge(entry.verdict)),
    message(entry),
    ...editsOf(entry, true).slice(0, 2),
    el(
      "span",
      "reach",
      reach.flatMap(({ title, count }) => (count ? [`${count} ${title}`] : [])).join(" · "),
    ),
  );
}

/** @param {Entry} entry */
function message(entry) {
  return el("span", "message", ...withCode(text(entry.message)));
}

/**
 * @param {Entry} entry
 * @param {boolean} isBrief A brief edit has one line, which starts just before the difference.
 */
function editsOf(entry, isBrief = false) {
  return entry.edits.flatMap((edit) => {
    const [before, after] = edit.map(text);
    const differs = before.split("").findIndex((letter, at) => letter !== after[at]);
    const shared = differs < 0 ? before.length : differs;
    const start = isBrief && shared > MOST_SHARED ? shared - MOST_SHARED / 2 : 0;
    const cut = start ? "…" : "";
    return [
      before && el("del", "", cut, before.slice(start)),
      after && el("ins", "", cut, after.slice(start)),
    ];
  });
}

/**
 * The changes to a table or a column with their effects, and the other changes that reach it.
 * @param {Point} picked
 */
export function changesAt([card, row]) {
  /** @param {Point | null} point */
  const isWithin = (point) => point?.[0] === card && (!row || point[1] === row);
  const own = index.entries.filter((entry) => String(entry.point) === String([card, row]));
  const others = index.entries.filter(
    (entry) =>
      !own.includes(entry) &&
      (isWithin(entry.point) || entry.effects.some((each) => isWithin(each[2]))),
  );
  const inFull = own.map((entry) =>
    el(
      "div",
      `entry whole ${MARKS[entry.verdict][1]}`,
      el("span", "top", badge(entry.verdict)),
      message(entry),
      ...editsOf(entry),
      filePlace(text(entry.place[0]), entry.place[1]),
    ),
  );
  /** @param {Effect} effect */
  const nameOfEffect = ([, name, point]) => (point ? fullName(point) : text(name));
  const effects = new Map(
    own.flatMap((entry) => entry.effects).map((each) => [`${each[0]} ${nameOfEffect(each)}`, each]),
  );
  return [
    ...inFull,
    listSection("What it reaches", [...effects.values()], nameOfEffect, effectItem),
    listSection("Changes that reach it", others, (entry) => text(entry.name), entryInBrief, 3),
  ];
}

/** @param {Effect} effect */
function effectItem([mark, name, point, reason]) {
  if (point) return pointItem(point, badge(mark), text(reason));
  return el(
    "div",
    "item",
    el("span", "name", text(name)),
    badge(mark),
    reason > 0 && el("span", "reason", text(reason)),
  );
}
