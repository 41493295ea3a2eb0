// What the page calls each kind of card, link and change, and the small signs that show them.

import { index } from "./data.js";
import { el, svg } from "./dom.js";

const GRID = "M2.5 3h11v10h-11zM2.5 6.5h11M6.5 6.5V13";
const DRUM = "M3 4c0-2.4 10-2.4 10 0s-10 2.4-10 0v8c0 2.4 10 2.4 10 0V4M3 8c0 2.4 10 2.4 10 0";
const SHEET = "M4 2h5.5L12.5 5v9H4zM6.5 8h3.5M6.5 11h3.5";
const CHART = "M3.5 13.5V9M8 13.5v-11M12.5 13.5V6";

/** @type {Record<string, [word: string, icon: string]>} */
const CARD_KINDS = {
  migration: ["Database table", DRUM],
  print: ["Print", DRUM],
  source: ["Source", DRUM],
  outside: ["Outside table", DRUM],
  seed: ["Seed", SHEET],
  contract: ["Contract", SHEET],
  model: ["Model", GRID],
  snapshot: ["Snapshot", GRID],
  table: ["Table", GRID],
  job: ["Job", "M5 3l8 5-8 5z"],
  fields: ["Dashboard fields", CHART],
  dashboard: ["Dashboard", CHART],
};

/** @type {Record<string, string>} */
export const LINK_WORDS = {
  copy: "copy",
  derive: "derived",
  filter: "filter",
  join: "join",
  read: "named",
  rows: "feeds",
  doubt: "not known",
};

/**
 * Marks and verdicts, the worst first, each with its word and its colour.
 * @type {Record<string, [word: string, tone: string]>}
 */
export const MARKS = {
  breaking: ["Breaking", "bad"],
  error: ["Error", "bad"],
  removed: ["Removed", "bad"],
  broken: ["Breaks", "bad"],
  impacted: ["Breaks in turn", "bad"],
  "possibly-breaking": ["May break", "warn"],
  warning: ["Warning", "warn"],
  changed: ["Changed", "edit"],
  added: ["Added", "good"],
  revalidate: ["May break", "warn"],
  logic: ["Logic", "edit"],
  differs: ["May differ", "edit"],
  waived: ["Waived", "plain"],
  compatible: ["Compatible", "good"],
};

/** @param {number} card */
export function kindWord(card) {
  return CARD_KINDS[index.kinds[card]][0];
}

/** @param {number} card */
export function kindIcon(card) {
  const kind = index.kinds[card];
  const attributes = { class: `icon kind-${kind}`, viewBox: "0 0 16 16", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: CARD_KINDS[kind][1] }));
}

/** @param {string} mark */
export function badge(mark) {
  return mark && el("span", `badge ${MARKS[mark][1]}`, MARKS[mark][0]);
}

/**
 * A link's kind, with a sample of its line.
 * @param {string} kind
 */
export function lineSample(kind) {
  const line = svg("path", { class: `line ${kind}`, d: "M1 4h22" });
  const sample = svg("svg", { viewBox: "0 0 24 8", "aria-hidden": "true" }, line);
  return el("span", "sample", sample, LINK_WORDS[kind]);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
