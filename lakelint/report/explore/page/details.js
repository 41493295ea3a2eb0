// The panel for a picked table or column. Its lists are complete, whatever the diagram leaves out.

import { addressOfPoint } from "./address.js";
import { styleOf } from "./canvas.js";
import { changesAt } from "./changes.js";
import {
  detailsOf,
  fullName,
  index,
  inputs,
  linksBetween,
  nameOf,
  readers,
  rowsOf,
  text,
} from "./data.js";
import { el, wrappable } from "./dom.js";
import { cardMark, markOf } from "./marks.js";
import { byImportance, farEnd, stepsFrom } from "./neighbourhood.js";
import { filePlace, listSection, pointItem, section, withCode } from "./parts.js";
import { badge, kindIcon, kindWord, lineSample } from "./words.js";

/** @import { Side } from "./address.js" */
/** @import { Link, Point } from "./data.js" */

const FIRST_COLUMNS = 15;

/** @param {Point} point */
export function details(point) {
  const [card, row] = point;
  const { path, line, type, description, sql, tests, remark, personal } = detailsOf(point);
  const table = el("a", { href: addressOfPoint([card, 0]) }, index.labels[card]);
  return [
    el("a", { class: "back", href: "#" }, index.base ? "‹ All changes" : "‹ Overview"),
    el("p", "eyebrow", kindIcon(card), row ? table : kindWord(card)),
    el("h1", "", ...wrappable(nameOf(point))),
    el(
      "p",
      "facts",
      type && el("code", "chip", type),
      badge(markOf(point)),
      filePlace(path, row ? line : 0),
    ),
    description && el("p", "description", ...withCode(description)),
    personal && el("p", "remark personal", `${personal}.`),
    remark && markOf(point) !== "removed" && el("p", "remark", remark),
    ...changesAt(point),
    section(
      "Expression",
      ...sql.map((step) =>
        el("pre", "", el("span", "number", `${step.line}`), el("code", "", step.code)),
      ),
    ),
    section(
      "Tests and constraints",
      tests.length > 0 && el("p", "facts", ...tests.map((test) => el("span", "chip", test))),
    ),
    ...(row ? aroundColumn(point) : aroundTable(card)),
  ];
}

/**
 * @param {string} title
 * @param {Side} side
 * @param {Link[]} links
 */
function linkSection(title, side, links) {
  /** @param {Link} link */
  const draw = (link) => pointItem(farEnd(side, link), lineSample(styleOf(link)), text(link.doubt));
  return listSection(title, links, (link) => fullName(farEnd(side, link)), draw);
}

/**
 * The columns that filter or join a card's rows, and what it reads in ways that are not known.
 * @param {number} card
 */
function rowLinks(card) {
  return inputs[card].flatMap((from) =>
    linksBetween(from, card, (_, target, kind) => !target && kind !== "rows"),
  );
}

/** @param {Point} point */
function aroundColumn([card, row]) {
  /** @param {Side} side */
  const linksOn = (side) => {
    const steps = stepsFrom(side, card, new Set([row]));
    return byImportance([...steps.keys()]).flatMap((other) => steps.get(other) ?? []);
  };
  const deciding = rowLinks(card).filter((link) => link.kind === "filter" || link.kind === "join");
  return [
    linkSection("Comes from", "up", linksOn("up")),
    linkSection("Goes to", "down", linksOn("down")),
    linkSection("Its rows depend on", "up", deciding),
  ];
}

/** @param {number} card */
function aroundTable(card) {
  /** @type {Point[]} */
  const columns = rowsOf(card)
    .slice(1)
    .map((_, at) => [card, at + 1]);
  /** @param {Point} column */
  const drawColumn = (column) => {
    const { type, personal, description } = detailsOf(column);
    return el(
      "a",
      { class: "item column", href: addressOfPoint(column) },
      el("span", "name", nameOf(column)),
      personal && el("span", "badge personal", "PII"),
      badge(markOf(column)) || el("span", "type", type),
      description && el("span", "reason", description),
    );
  };
  /** @type {(title: string, cards: number[]) => HTMLElement | null} */
  const cardSection = (title, cards) =>
    listSection(
      title,
      byImportance(cards),
      (other) => index.labels[other],
      (other) => pointItem([other, 0], badge(cardMark(other))),
    );
  return [
    cardSection("Reads", inputs[card]),
    cardSection("Read by", readers[card]),
    listSection("Columns", columns, nameOf, drawColumn, FIRST_COLUMNS),
    linkSection(columns.length ? "Filters, joins and other uses" : "Uses", "up", rowLinks(card)),
  ];
}
