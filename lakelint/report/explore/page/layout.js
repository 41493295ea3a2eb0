// Places the boxes in layers, outwards from the picked card, and routes the lines between them.
// A line that skips a layer runs through a lane there, so that it never passes behind a card.

import { SIDES } from "./address.js";
import { HEAD_HEIGHT, ROW_HEIGHT } from "./scene.js";

/** @import { Side } from "./address.js" */
/** @import { Link, Point } from "./data.js" */
/** @import { Box, Scene } from "./scene.js" */

const LAYER_GAP = 64;
const WIDEST_GAP = 150;
const BOX_GAP = 16;
const LOOP_REACH = 26;

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Rectangle
 * @typedef {Map<Rectangle, Set<Rectangle>>} Parents What each box or lane is joined to further in.
 */

/**
 * Sets the place of each box, with the picked one at the origin, and gives each line's path.
 * @param {Scene} scene
 * @param {number} picked
 */
export function layOut(scene, picked) {
  /** @type {Map<Link, Rectangle[]>} */
  const lanes = new Map();
  for (const side of SIDES) placeSide(side, scene, boxFor(scene, picked), lanes);
  return scene.lines.map((line) => ({ line, path: pathOf(line, scene, lanes.get(line) ?? []) }));
}

/**
 * @param {Scene} scene
 * @param {number} card
 */
function boxFor(scene, card) {
  return /** @type {Box} */ (scene.boxes.get(card));
}

/**
 * @param {Side} side
 * @param {Scene} scene
 * @param {Box} centre
 * @param {Map<Link, Rectangle[]>} lanes
 */
function placeSide(side, scene, centre, lanes) {
  const outwards = scene.lines.flatMap((line) => {
    const ends = [line.source, line.target].map(([card]) => boxFor(scene, card));
    const [near, far] = side === "up" ? ends.reverse() : ends;
    const isOnSide = far.member.side === side && (near === centre || near.member.side === side);
    return isOnSide && near !== far ? [{ line, near, far }] : [];
  });
  const boxes = [...scene.boxes.values()].filter((box) => box.member.side === side);
  const layerOf = longestRoutes(centre, outwards);
  /** @type {Rectangle[][]} */
  const layers = [];
  for (const box of boxes) (layers[layerOf(box)] ??= []).push(box);

  /** @type {Parents} */
  const parents = new Map();
  /** @type {Map<string, Rectangle>} */
  const shared = new Map();
  for (const { line, near, far } of outwards.filter(
    (each) => layerOf(each.near) < layerOf(each.far),
  )) {
    /** @type {Rectangle[]} */
    const route = [];
    for (let layer = layerOf(near) + 1; layer < layerOf(far); layer++) {
      const key = `${layer} ${side === "up" ? line.target : line.source}`;
      const lane = shared.get(key) ?? { x: 0, y: 0, width: 0, height: 0 };
      if (!shared.has(key)) (layers[layer] ??= []).push(lane);
      shared.set(key, lane);
      route.push(lane);
    }
    [...route, far].forEach((each, at) => {
      parents.set(each, (parents.get(each) ?? new Set()).add(route[at - 1] ?? near));
    });
    lanes.set(line, side === "up" ? route.reverse() : route);
  }

  let edge = side === "up" ? 0 : centre.width;
  for (const layer of layers.filter(Boolean)) {
    const width = layer.reduce((widest, each) => Math.max(widest, each.width), 0);
    // Lines that fan out to a tall layer need more room.
    const height = layer.reduce((sum, each) => sum + each.height, 0);
    const gap = Math.round(Math.min(WIDEST_GAP, Math.max(LAYER_GAP, height / 5)));
    const x = side === "up" ? edge - gap - width : edge + gap;
    edge = side === "up" ? x : x + width;
    for (const each of layer) Object.assign(each, { x, width });
    stack(layer, parents);
  }
}

/**
 * A box's layer is the length of the longest route to it. A cycle is cut where it closes.
 * @param {Box} centre
 * @param {{near: Box, far: Box}[]} steps
 */
function longestRoutes(centre, steps) {
  /** @type {Map<Box, Set<Box>>} */
  const before = new Map();
  for (const { near, far } of steps) before.set(far, (before.get(far) ?? new Set()).add(near));
  const layers = new Map([[centre, 0]]);
  /** @type {(box: Box) => number} */
  const layerOf = (box) => {
    if (!layers.has(box)) {
      layers.set(box, 0);
      layers.set(box, 1 + Math.max(0, ...[...(before.get(box) ?? [])].map(layerOf)));
    }
    return layers.get(box) ?? 0;
  };
  return layerOf;
}

/**
 * Puts each of a layer as level with its parents as it can be. Those that collide move as a group.
 * @param {Rectangle[]} layer
 * @param {Parents} parents
 */
function stack(layer, parents) {
  /** @param {Rectangle} each */
  const middle = (each) => Math.min(each.height, HEAD_HEIGHT + 3 * ROW_HEIGHT) / 2;
  const wishes = layer.map((each) => {
    const inner = [...(parents.get(each) ?? [])];
    const level = inner.reduce((sum, one) => sum + one.y + middle(one), 0) / (inner.length || 1);
    return { each, level };
  });
  /** @type {{members: Rectangle[], tops: number, height: number}[]} */
  const groups = [];
  /** @param {(typeof groups)[number]} group */
  const topOf = (group) => group.tops / group.members.length;
  for (const { each, level } of wishes.sort((a, b) => a.level - b.level)) {
    let group = { members: [each], tops: level - middle(each), height: each.height + BOX_GAP };
    for (let above; (above = groups.at(-1)) && topOf(above) + above.height > topOf(group);) {
      groups.pop();
      const tops = above.tops + group.tops - above.height * group.members.length;
      group = {
        members: above.members.concat(group.members),
        tops,
        height: above.height + group.height,
      };
    }
    groups.push(group);
  }
  for (const group of groups) {
    let y = Math.round(topOf(group));
    for (const each of group.members) {
      each.y = y;
      y += each.height + BOX_GAP;
    }
  }
}

/**
 * @param {Link} line
 * @param {Scene} scene
 * @param {Rectangle[]} lanes
 */
function pathOf({ source, target }, scene, lanes) {
  /** @param {Point} point */
  const heightOf = ([card, row]) => {
    const box = boxFor(scene, card);
    return box.y + (row ? box.head + ROW_HEIGHT * (box.rows.indexOf(row) + 0.5) : HEAD_HEIGHT / 2);
  };
  const [from, to] = [boxFor(scene, source[0]), boxFor(scene, target[0])];
  let [x, y] = [from.x + from.width, heightOf(source)];
  if (from === to) {
    const [out, end] = [from.x - LOOP_REACH, heightOf(target)];
    return `M${from.x} ${y}C${out} ${y} ${out} ${end} ${from.x} ${end}`;
  }
  let path = `M${x} ${y}`;
  for (const stop of [...lanes, { x: to.x, y: heightOf(target), width: 0 }]) {
    const bend = Math.max(LAYER_GAP, stop.x - x) / 2;
    path += `C${x + bend} ${y} ${stop.x - bend} ${stop.y} ${stop.x} ${stop.y}`;
    path += stop.width ? `h${stop.width}` : "";
    [x, y] = [stop.x + stop.width, stop.y];
  }
  return path;
}
