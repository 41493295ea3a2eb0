// The first screen: the change, if there is a base, and then the ways into the project.

import { changeSummary, figure } from "./changes.js";
import { index, inputs, readers, text } from "./data.js";
import { el } from "./dom.js";
import { filePlace, listSection, pointItem } from "./parts.js";
import { counted } from "./words.js";

/** @import { Point } from "./data.js" */

const allCards = index.labels.map((_, card) => card);

/**
 * What the diagram shows until something is picked: the riskiest change, or else a busy table.
 * @returns {Point | null}
 */
export function firstPoint() {
  const changed = index.entries.find((entry) => entry.point)?.point;
  if (changed || !allCards.length) return changed ?? null;
  /** @param {number} card */
  const weight = (card) =>
    Math.min(inputs[card].length, 4) * 2 + Math.min(readers[card].length, 4) * 3;
  return [allCards.reduce((best, card) => (weight(card) > weight(best) ? card : best)), 0];
}

/**
 * @param {string} title
 * @param {string[]} kinds
 * @param {number} first
 */
function cardsOfKinds(title, kinds, first) {
  const cards = allCards.filter((card) => kinds.includes(index.kinds[card]));
  cards.sort((a, b) => readers[b].length - readers[a].length);
  /** @param {number} card */
  const draw = (card) =>
    pointItem(
      [card, 0],
      readers[card].length > 0 && el("span", "type", counted(readers[card].length, "reader")),
    );
  return listSection(title, cards, (card) => index.labels[card], draw, first);
}

export function overview() {
  const [analysed, tables] = index.analysed;
  const project = [
    el("p", "eyebrow", "Column lineage"),
    el("h1", "", index.title),
    el("div", "figures", figure(allCards.length, "tables"), figure(index.columnCount, "columns")),
  ];
  return [
    ...(index.base ? changeSummary() : project),
    !allCards.length && el("p", "remark", "No table was found in this checkout."),
    analysed < tables &&
      el(
        "p",
        "remark",
        `${counted(tables - analysed, "table")} could not be analysed in full, so some links may be missing.`,
      ),
    listSection(
      "Files that could not be read",
      index.unread,
      ([path]) => text(path),
      ([path, line, why]) =>
        el("div", "item", filePlace(text(path), line), el("span", "reason", text(why))),
      3,
    ),
    cardsOfKinds("Tables", ["model", "snapshot", "contract", "table"], 8),
    cardsOfKinds("Sources", ["migration", "source", "seed", "print", "outside"], 5),
    cardsOfKinds("Dashboards and jobs", ["dashboard", "fields", "job"], 5),
  ];
}
