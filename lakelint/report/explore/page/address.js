// The view, and its form in the address, such as `#table=orders&column=amount`.
// The address holds names, so a link still works on a page that was written later.

import { index, nameOf, rowsOf } from "./data.js";

/** @import { Point } from "./data.js" */

/**
 * @typedef {"up" | "down"} Side
 *
 * @typedef {object} View
 * @property {Point | null} point What is picked; null on the first screen.
 * @property {Set<number>} open The cards that show all their columns.
 * @property {Record<Side, Map<number, number>>} shown How many neighbours a card shows, if chosen.
 * @property {string} lost A name in the address that the page does not have.
 */

/** @type {Side[]} */
export const SIDES = ["up", "down"];

/** @param {number} card */
function addressName(card) {
  return index.addresses[card] ?? index.labels[card];
}

/** @param {string} name */
function cardCalled(name) {
  const exact = index.labels.findIndex((_, card) => addressName(card) === name);
  return exact < 0 ? index.labels.indexOf(name) : exact;
}

/**
 * @param {Point | null} point
 * @returns {View}
 */
export function viewOf(point) {
  return { point, open: new Set(), shown: { up: new Map(), down: new Map() }, lost: "" };
}

/** @param {string} hash */
export function readAddress(hash) {
  const given = new URLSearchParams(hash.slice(1));
  const [table, column] = [given.get("table"), given.get("column")];
  const card = table === null ? -1 : cardCalled(table);
  if (card < 0) return { ...viewOf(null), lost: table ?? "" };

  const row = rowsOf(card).findIndex((_, each) => each > 0 && nameOf([card, each]) === column);
  const view = viewOf([card, Math.max(row, 0)]);
  view.lost = column !== null && row < 0 ? `${table}.${column}` : "";
  view.open = new Set(
    given
      .getAll("open")
      .map(cardCalled)
      .filter((each) => each >= 0),
  );
  for (const side of SIDES) {
    for (const choice of given.getAll(side)) {
      const [, count, name] = /^(\d+)\.(.*)$/s.exec(choice) ?? [];
      if (count && cardCalled(name) >= 0) view.shown[side].set(cardCalled(name), Number(count));
    }
  }
  return view;
}

/** @param {View} view */
export function addressOf({ point, open, shown }) {
  const parts = new URLSearchParams();
  if (point) parts.set("table", addressName(point[0]));
  if (point?.[1]) parts.set("column", nameOf(point));
  for (const card of open) parts.append("open", addressName(card));
  for (const side of SIDES) {
    for (const [card, count] of shown[side]) parts.append(side, `${count}.${addressName(card)}`);
  }
  return `#${parts}`;
}

/** @param {Point} point */
export function addressOfPoint(point) {
  return addressOf(viewOf(point));
}

/**
 * The address of a view in which a card's columns are opened, or closed again.
 * @param {View} view
 * @param {number} card
 */
export function withToggled(view, card) {
  const open = new Set(view.open);
  if (!open.delete(card)) open.add(card);
  return addressOf({ ...view, open });
}

/**
 * The address of a view in which a card shows this many of its neighbours.
 * @param {View} view
 * @param {Side} side
 * @param {number} card
 * @param {number} count
 */
export function withShown(view, side, card, count) {
  const shown = { ...view.shown, [side]: new Map(view.shown[side]).set(card, count) };
  return addressOf({ ...view, shown });
}
