// Draws a scene. Everything that can be picked or expanded is a link to another address.

import { SIDES, addressOfPoint, withShown, withToggled } from "./address.js";
import { detailsOf, fullName, index, nameOf, rowsOf, text } from "./data.js";
import { around, byId, el, svg, wrappable } from "./dom.js";
import { layOut } from "./layout.js";
import { cardMark, markOf } from "./marks.js";
import { sceneOf } from "./scene.js";
import { LINK_WORDS, MARKS, badge, counted, kindIcon, kindWord, lineSample } from "./words.js";

/** @import { Side, View } from "./address.js" */
/** @import { Link, Point } from "./data.js" */
/** @import { Box, Scene } from "./scene.js" */

const CARDS_PER_CLICK = 10;

/**
 * @param {Point} picked
 * @param {View} view
 */
export function drawScene(picked, view) {
  const scene = sceneOf(picked, view);
  const lines = layOut(scene, picked[0]).map(({ line, path }) => drawLine(line, path));
  const boxes = [...scene.boxes.values()].sort((a, b) => a.x - b.x || a.y - b.y);
  const cards = boxes.map((box) => drawCard(box, scene, { ...view, point: picked }));
  byId("world").replaceChildren(
    svg("svg", { id: "lines", "aria-hidden": "true" }, ...lines),
    ...cards,
  );

  const used = new Set(scene.lines.map(styleOf));
  byId("legend").replaceChildren(
    ...Object.keys(LINK_WORDS)
      .filter((kind) => used.has(kind))
      .map(lineSample),
  );
  byId("caption").replaceChildren(el("b", "", fullName(picked)), captionOf(scene));
  return boxes;
}

/** @param {Scene} scene */
function captionOf({ boxes }) {
  const further = [...boxes.values()].flatMap(({ member }) =>
    Object.values(member.neighbours).flat(),
  );
  const hidden = new Set(further.filter((card) => !boxes.has(card))).size;
  if (hidden)
    return `${counted(boxes.size, "table")} drawn, ${hidden.toLocaleString("en")} more behind +`;
  return boxes.size > 1 ? counted(boxes.size, "table") : "Nothing is linked to it";
}

/** @param {Link} link */
export function styleOf(link) {
  return link.doubt ? "doubt" : link.kind;
}

/**
 * @param {Link} line
 * @param {string} path
 */
function drawLine(line, path) {
  const why = line.doubt ? `: ${text(line.doubt)}` : "";
  const title = `${fullName(line.source)} → ${fullName(line.target)} (${LINK_WORDS[styleOf(line)]}${why})`;
  const attributes = {
    class: `line ${styleOf(line)}`,
    d: path,
    "data-ends": [line.source, line.target].map((end) => `${end[0]} ${end}`).join(" "),
  };
  return svg("path", attributes, svg("title", {}, new Text(title)));
}

/**
 * @param {Box} box
 * @param {Scene} scene
 * @param {View} view
 */
function drawCard(box, scene, view) {
  const { card, side } = box.member;
  const mark = cardMark(card);
  const head = el(
    "a",
    {
      class: "head",
      href: addressOfPoint([card, 0]),
      title: index.labels[card],
      "data-key": `${card}`,
    },
    el("span", "kind", kindIcon(card), badge(box.mark) || kindWord(card)),
    el("span", "label", ...wrappable(index.labels[card])),
  );
  head.style.height = `${box.head}px`;
  const element = el(
    "div",
    `card ${side ? "" : "picked"} ${mark ? MARKS[mark][1] : ""} is-${index.kinds[card]}`,
    head,
    box.hasToggle && drawToggle(box, view),
    ...box.rows.map((row) => drawRow([card, row], box, view)),
    ...SIDES.map((each) => drawHandles(each, box, scene, view)),
  );
  const place = { left: box.x, top: box.y, width: box.width, height: box.height };
  for (const [name, pixels] of Object.entries(place))
    element.style.setProperty(name, `${pixels}px`);
  return element;
}

/**
 * @param {Box} box
 * @param {View} view
 */
function drawToggle({ member: { card }, rows }, view) {
  const [isOpen, all] = [view.open.has(card), rowsOf(card).length - 1];
  const title = `${isOpen ? "Show fewer" : "Show all"} columns of ${index.labels[card]}`;
  return el(
    "a",
    {
      class: `toggle ${isOpen ? "open" : ""}`,
      href: withToggled(view, card),
      title,
      "aria-label": title,
      "data-key": `toggle ${card}`,
    },
    rows.length && !isOpen ? `${rows.length} of ${all}` : counted(all, "column"),
  );
}

/**
 * @param {Point} point
 * @param {Box} box
 * @param {View} view
 */
function drawRow(point, box, view) {
  const { type, personal, remark } = detailsOf(point);
  const mark = markOf(point);
  const isAside = view.point?.[1] && !box.member.rows.has(point[1]);
  const attributes = {
    class: `row ${isAside ? "aside" : ""} ${remark ? "unproven" : ""} ${mark}`,
    href: addressOfPoint(point),
    title: `${nameOf(point)} ${type}\n${remark}`.trim(),
    "aria-current": String(point) === String(view.point) ? "true" : "",
    "data-key": String(point),
  };
  return el(
    "a",
    attributes,
    el("span", "name", nameOf(point)),
    personal && el("span", { class: "badge personal", title: personal }, "PII"),
    badge(mark) || el("span", "type", type),
  );
}

/**
 * The controls on a card's outer edge, which draw more of its neighbours or fold them away.
 * @param {Side} side
 * @param {Box} box
 * @param {Scene} scene
 * @param {View} view
 */
function drawHandles(side, { member }, scene, view) {
  const { card } = member;
  const neighbours = member.neighbours[side] ?? [];
  const isFolded = view.shown[side].get(card) === 0;
  const hidden = neighbours.filter((other) => isFolded || !scene.boxes.has(other));
  const what = `${side === "up" ? "inputs" : "readers"} of ${index.labels[card]}`;
  /** @type {(name: string, sign: string, title: string, count: number) => HTMLElement} */
  const handle = (name, sign, title, count) => {
    const href = withShown(view, side, card, count);
    return el(
      "a",
      { class: name, href, title, "aria-label": title, "data-key": `${name} ${side} ${card}` },
      sign,
    );
  };
  const wanted = neighbours.indexOf(hidden[0]) + CARDS_PER_CLICK;
  return el(
    "span",
    `handles ${side}`,
    hidden.length > 0 && handle("more", `+${hidden.length}`, `Show more ${what}`, wanted),
    hidden.length < neighbours.length && handle("fold", "−", `Hide the ${what}`, 0),
  );
}

/** Dims every line but those of the card or row that the pointer or the keyboard is on. */
export function followPointer() {
  /** @param {Event} event */
  const light = (event) => {
    const key = around(event, ".row, .head")?.dataset.key;
    const lines = [...byId("world").querySelectorAll(".line")];
    const lit = new Set(
      lines.filter((line) => key && line.getAttribute("data-ends")?.split(" ").includes(key)),
    );
    for (const line of lines) line.classList.toggle("dim", lit.size > 0 && !lit.has(line));
  };
  for (const name of ["pointerover", "focusin"]) byId("viewport").addEventListener(name, light);
}
