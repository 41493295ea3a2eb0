// Reads the data that `packing.py` wrote. A card is a table, a view with its fields, or a dashboard.
// Its row 0 stands for the whole of it, and the others are its columns.
//
// The block `index` is parsed at once. Each of the others has one JSON value a line, and a line is
// parsed when a view first needs it:
//   rows     for each card, its rows
//   links    for each card and each of its inputs, triples of source row, target row and link kind
//   holders  for each name of a column, the cards that have it
//   texts    each distinct text, to which the other blocks refer by number

import { byId } from "./dom.js";

/**
 * @typedef {[card: number, row: number]} Point
 * @typedef {[mark: string, name: number, point: Point | null, reason: number]} Effect
 * @typedef {[name: number, line?: number, type?: number, description?: number, sql?: number[] | 0,
 *   tests?: number[] | 0, remark?: number, personal?: number, path?: number]} PackedRow
 *
 * @typedef {object} Entry One thing that differs from the base.
 * @property {string} verdict
 * @property {string} mark
 * @property {number} name
 * @property {Point | null} point
 * @property {number} message
 * @property {[path: number, line: number]} place
 * @property {[before: number, after: number][]} edits
 * @property {Effect[]} effects
 *
 * @typedef {object} Index
 * @property {string} title
 * @property {string | null} base
 * @property {string[]} labels
 * @property {Record<number, string>} addresses For the cards that share a label.
 * @property {string[]} kinds
 * @property {number[]} paths
 * @property {number[][]} inputs
 * @property {string[]} columns
 * @property {number} columnCount
 * @property {[kind: string, doubt: number][]} linkKinds
 * @property {[analysed: number, tables: number]} analysed
 * @property {[path: number, line: number, reason: number][]} unread
 * @property {Entry[]} entries
 *
 * @typedef {object} Link
 * @property {Point} source
 * @property {Point} target
 * @property {string} kind
 * @property {number} doubt A text; 0 if the link is proven.
 */

/**
 * @template Value
 * @param {string} block
 * @returns {(line: number) => Value}
 */
function linesOf(block) {
  /** @type {string[] | undefined} */
  let lines;
  /** @type {Value[]} */
  const parsed = [];
  return (line) => {
    lines ??= (byId(`data-${block}`).textContent ?? "").split("\n");
    return (parsed[line] ??= JSON.parse(lines[line]));
  };
}

export const index = /** @type {Index} */ (linesOf("index")(0));
/** @type {(number: number) => string} */
export const text = linesOf("texts");
/** @type {(name: number) => number[]} */
export const holdersOf = linesOf("holders");
/** @type {(card: number) => PackedRow[]} */
export const rowsOf = linesOf("rows");
/** @type {(card: number) => number[][]} */
const packedLinks = linesOf("links");

/** For each card, the other cards that it reads. */
export const inputs = index.inputs.map((read, card) => read.filter((other) => other !== card));
/** For each card, the other cards that read it. */
export const readers = inputs.map(() => /** @type {number[]} */ ([]));
inputs.forEach((read, card) => read.forEach((other) => readers[other].push(card)));

/** @param {Point} point */
export function nameOf([card, row]) {
  return row ? index.columns[rowsOf(card)[row][0]] : index.labels[card];
}

/**
 * Such as `orders.amount`.
 * @param {Point} point
 */
export function fullName(point) {
  return point[1] ? `${index.labels[point[0]]}.${nameOf(point)}` : nameOf(point);
}

/** @param {Point} point */
export function detailsOf([card, row]) {
  const [, line, type, description, sql, tests, remark, personal, path] = rowsOf(card)[row];
  const code = sql || [];
  return {
    path: text(path || index.paths[card]),
    line: line ?? 0,
    type: text(type ?? 0),
    description: text(description ?? 0),
    sql: code.flatMap((each, at) => (at % 2 ? [] : [{ code: text(each), line: code[at + 1] }])),
    tests: (tests || []).map(text),
    remark: text(remark ?? 0),
    personal: text(personal ?? 0),
  };
}

/**
 * The links from one card to another, which may be the same one.
 * @param {number} from
 * @param {number} to
 * @param {(sourceRow: number, targetRow: number, kind: string) => boolean} isWanted
 */
export function linksBetween(from, to, isWanted) {
  const at = index.inputs[to].indexOf(from);
  const packed = at < 0 ? [] : packedLinks(to)[at];
  /** @type {Link[]} */
  const links = [];
  for (let start = 0; start < packed.length; start += 3) {
    const [kind, doubt] = index.linkKinds[packed[start + 2]];
    if (isWanted(packed[start], packed[start + 1], kind)) {
      links.push({ source: [from, packed[start]], target: [to, packed[start + 1]], kind, doubt });
    }
  }
  return links;
}
