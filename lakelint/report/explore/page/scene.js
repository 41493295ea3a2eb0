// Turns a neighbourhood into boxes and lines: which rows each card shows, and what each line joins.

import { index, linksBetween, nameOf, rowsOf } from "./data.js";
import { cardMark, markOf, markedRows } from "./marks.js";
import { neighbourhoodOf } from "./neighbourhood.js";
import { MARKS, kindWord } from "./words.js";

/** @import { View } from "./address.js" */
/** @import { Link, Point } from "./data.js" */
/** @import { Member } from "./neighbourhood.js" */

// In pixels. `canvas.css` has the same heights of a row and of a line.
export const HEAD_HEIGHT = 46;
export const ROW_HEIGHT = 24;
const LETTER_WIDTH = 7;
const LABEL_LETTER_WIDTH = 8.4; // A label is bold, and some systems' letters are wide.
const NARROWEST = 160;
const WIDEST = 250;
const LINE_HEIGHT = 16; // A long label takes a second line.

const MOST_TRACED_ROWS = 6;
const MOST_PICKED_ROWS = 14;

/**
 * @typedef {object} Box
 * @property {Member} member
 * @property {number[]} rows The columns that it shows.
 * @property {boolean} hasToggle
 * @property {string} mark That of its head, which does not repeat those of its rows.
 * @property {number} head The height of its head.
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 *
 * @typedef {{boxes: Map<number, Box>, lines: Link[]}} Scene
 */

/**
 * @param {Point} picked
 * @param {View} view
 * @returns {Scene}
 */
export function sceneOf(picked, view) {
  const { members, links } = neighbourhoodOf(picked, view);
  const boxes = new Map([...members].map(([card, each]) => [card, boxOf(each, picked, view)]));
  /** @type {(point: Point) => Point} */
  const drawnAt = ([card, row]) => [card, boxes.get(card)?.rows.includes(row) ? row : 0];
  /** @type {Map<string, Link>} */
  const lines = new Map();
  for (const link of picked[1] ? links : tableLinks(boxes, view)) {
    const line = { ...link, source: drawnAt(link.source), target: drawnAt(link.target) };
    // Of several links between two rows, the proven one that says most is drawn.
    const key = `${line.source} ${line.target}`;
    const known = lines.get(key);
    const isLoop = String(line.source) === String(line.target);
    if (!isLoop && (!known || (known.doubt && !line.doubt))) lines.set(key, line);
  }
  return { boxes, lines: [...lines.values()] };
}

/**
 * @param {Member} member
 * @param {Point} picked
 * @param {View} view
 * @returns {Box}
 */
function boxOf(member, picked, view) {
  const { card } = member;
  const all = rowsOf(card)
    .map((_, row) => row)
    .slice(1);
  let usual = [...member.rows].slice(0, MOST_TRACED_ROWS);
  if (!picked[1]) {
    const marked = markedRows(card).filter(Boolean).slice(0, MOST_TRACED_ROWS);
    usual = member.side ? marked : [...new Set([...marked, ...all])].slice(0, MOST_PICKED_ROWS);
  }
  const rows = view.open.has(card) ? all : usual.sort((a, b) => a - b);
  const hasToggle = usual.length < all.length;
  const letters = rows.map((row) => nameOf([card, row]).length + (markOf([card, row]) ? 13 : 5));
  const mark = rows.some((row) => markOf([card, row])) ? markOf([card, 0]) : cardMark(card);
  letters.push((mark ? MARKS[mark][0] : kindWord(card)).length + (hasToggle ? 12 : 0));
  const label = Math.ceil(index.labels[card].length * LABEL_LETTER_WIDTH);
  const longest = letters.reduce((most, count) => Math.max(most, count * LETTER_WIDTH), label);
  const width = Math.min(WIDEST, Math.max(NARROWEST, longest + 30));
  const isWrapped = label + 30 > WIDEST;
  const head = HEAD_HEIGHT + (isWrapped ? LINE_HEIGHT : 0);
  const height = head + ROW_HEIGHT * rows.length + (rows.length ? 4 : 0);
  return { member, rows, hasToggle, mark, head, x: 0, y: 0, width, height };
}

/**
 * The links around a picked table: column by column between open cards, and else table to table.
 * @param {Map<number, Box>} boxes
 * @param {View} view
 */
function tableLinks(boxes, view) {
  return [...boxes].flatMap(([to, reader]) =>
    index.inputs[to].flatMap((from) => {
      const read = boxes.get(from);
      const isFolded = view.shown.down.get(from) === 0 || view.shown.up.get(to) === 0;
      // A line from upstream straight to downstream says nothing about the picked table.
      const passesBy = read?.member.side === "up" && reader.member.side === "down";
      if (!read || isFolded || passesBy) return [];
      /** @type {(source: number, target: number) => boolean} */
      const isShown = (source, target) =>
        read.rows.includes(source) &&
        (target ? reader.rows.includes(target) : view.open.has(to) || !reader.member.side);
      const ofColumns = linksBetween(from, to, isShown);
      return ofColumns.length
        ? ofColumns
        : linksBetween(from, to, (_, __, kind) => kind === "rows");
    }),
  );
}
