// What the change does to each card and row. Where several things happen to one, the worst shows.

import { index } from "./data.js";
import { MARKS } from "./words.js";

/** @import { Point } from "./data.js" */

const WORST_FIRST = [...Object.keys(MARKS), ""];

/** @type {Map<number, Map<number, string>>} */
const marksByCard = new Map();
for (const entry of index.entries) {
  addMark(entry.point, entry.mark);
  for (const [mark, , point] of entry.effects) addMark(point, mark);
}

/**
 * @param {Point | null} point
 * @param {string} mark
 */
function addMark(point, mark) {
  if (!point) return;
  const rows = marksByCard.get(point[0]) ?? new Map();
  marksByCard.set(point[0], rows.set(point[1], worst([mark, markOf(point)])));
}

/** @param {string[]} marks */
function worst(marks) {
  return WORST_FIRST.find((mark) => marks.includes(mark)) ?? "";
}

/** @param {Point} point */
export function markOf([card, row]) {
  return marksByCard.get(card)?.get(row) ?? "";
}

/** @param {number} card */
export function markedRows(card) {
  return [...(marksByCard.get(card)?.keys() ?? [])];
}

/**
 * The mark of a card as a whole. One that only gains or loses a column is changed.
 * @param {number} card
 */
export function cardMark(card) {
  const marks = [...(marksByCard.get(card) ?? [])];
  return worst(
    marks.map(([row, mark]) => (row && /^(added|removed)$/.test(mark) ? "changed" : mark)),
  );
}

/**
 * Lower for a card that the change hits harder.
 * @param {number} card
 */
export function markRank(card) {
  return marksByCard.has(card) ? WORST_FIRST.indexOf(cardMark(card)) : WORST_FIRST.length;
}
