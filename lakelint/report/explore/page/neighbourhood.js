// Chooses what to draw around the picked table or column. The work is bounded by what is drawn,
// and by the direct neighbours of that, so it does not grow with the project.

import { SIDES } from "./address.js";
import { index, inputs, linksBetween, readers } from "./data.js";
import { cardMark, markRank } from "./marks.js";

/** @import { Side, View } from "./address.js" */
/** @import { Link, Point } from "./data.js" */

const FEW_NEIGHBOURS = 4; // Beyond a step with more, nothing is drawn until it is asked for.
const TABLE_STEPS = 2;
const COLUMN_STEPS = 8;
const CARDS_PER_STEP = 8;
const COLUMN_CARDS_PER_STEP = 6; // These are taller.
const MOST_UNASKED_CARDS = 20; // On each side.

/**
 * @typedef {object} Member A card that is drawn.
 * @property {number} card
 * @property {Side | null} side Null for the picked card.
 * @property {Set<number>} rows The columns that the picked one comes from or goes to.
 * @property {Partial<Record<Side, number[]>>} neighbours All that lie further out, drawn or not.
 */

/**
 * The links that lead one step away from some columns of a card, by the card that they lead to.
 * @param {Side} side
 * @param {number} card
 * @param {Set<number>} rows
 */
export function stepsFrom(side, card, rows) {
  /** @type {Map<number, Link[]>} */
  const steps = new Map();
  if (!rows.size) return steps;
  for (const other of [card, ...(side === "up" ? inputs : readers)[card]]) {
    // A link from row 0 is from any column, unless it only says that one table feeds another.
    const links =
      side === "up"
        ? linksBetween(other, card, (_, target) => rows.has(target))
        : linksBetween(card, other, (source, _, kind) =>
            source ? rows.has(source) : kind !== "rows",
          );
    if (links.length) steps.set(other, links);
  }
  return steps;
}

/**
 * The end of a link that lies on one side.
 * @param {Side} side
 * @param {Link} link
 */
export function farEnd(side, link) {
  return side === "up" ? link.source : link.target;
}

/**
 * What the change hits comes first, and then what most is built on.
 * @param {number[]} cards
 */
export function byImportance(cards) {
  /** @param {number} card */
  const weight = (card) => (index.kinds[card] === "dashboard" ? 1 : readers[card].length);
  return [...cards].sort((a, b) => markRank(a) - markRank(b) || weight(b) - weight(a) || a - b);
}

/**
 * @param {Point} picked
 * @param {View} view
 */
export function neighbourhoodOf([card, row], view) {
  /** @type {Member} */
  const centre = { card, side: null, rows: new Set(row ? [row] : []), neighbours: {} };
  const members = new Map([[card, centre]]);
  /** @type {Link[]} */
  const links = [];
  for (const side of SIDES) links.push(...growSide(side, [card, row], view.shown[side], members));
  return { members, links };
}

/**
 * Adds the cards of one side to `members`, nearest first, and gives the links that were followed.
 * @param {Side} side
 * @param {Point} picked
 * @param {Map<number, number>} shown
 * @param {Map<number, Member>} members
 */
function growSide(side, [start, row], shown, members) {
  const reached = new Map([[start, { step: 0, rows: new Set(row ? [row] : []) }]]);
  /** @type {Map<number, Link[]>} */
  const followed = new Map();
  /** @type {number[]} */
  const perStep = [];
  const isBusy = inputs[start].length + readers[start].length > FEW_NEIGHBOURS;
  const tableSteps = isBusy ? 1 : TABLE_STEPS;
  /** @type {(card: number, step: number) => boolean} */
  const hasRoom = (card, step) =>
    (cardMark(start) && cardMark(card) ? true : step <= (row ? COLUMN_STEPS : tableSteps)) &&
    (perStep[step - 1] ?? 0) <= FEW_NEIGHBOURS &&
    (perStep[step] ?? 0) < (row ? COLUMN_CARDS_PER_STEP : CARDS_PER_STEP) &&
    reached.size <= MOST_UNASKED_CARDS;

  // A card is visited again whenever a longer route brings it another column.
  const pending = new Set([start]);
  for (const card of pending) {
    pending.delete(card);
    const { step, rows } = /** @type {{step: number, rows: Set<number>}} */ (reached.get(card));
    const steps = stepsFrom(side, card, rows);
    const all = row ? [...steps.keys()] : (side === "up" ? inputs : readers)[card];
    const neighbours = byImportance(all.filter((other) => other !== card));
    /** @type {Member} */ (members.get(card)).neighbours[side] = neighbours;
    const asked = shown.get(card);
    /** @type {Link[]} */
    const links = [];
    followed.set(card, links);

    for (const [rank, other] of [card, ...(asked === 0 ? [] : neighbours)].entries()) {
      if (!members.has(other) && (asked === undefined ? hasRoom(other, step + 1) : rank <= asked)) {
        members.set(other, { card: other, side, rows: new Set(), neighbours: {} });
        reached.set(other, { step: step + 1, rows: new Set() });
        perStep[step + 1] = (perStep[step + 1] ?? 0) + 1;
        pending.add(other);
      }
      const [member, known] = [members.get(other), reached.get(other)];
      for (const link of member ? (steps.get(other) ?? []) : []) {
        const far = farEnd(side, link)[1];
        links.push(link);
        if (far) member?.rows.add(far);
        if (far && known && !known.rows.has(far)) {
          known.rows.add(far);
          pending.add(other);
        }
      }
    }
  }
  return [...followed.values()].flat();
}
