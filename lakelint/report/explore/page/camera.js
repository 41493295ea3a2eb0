// Pans and zooms the diagram, by pointer, touch, wheel and keyboard.

import { around, byId } from "./dom.js";

/** @import { Rectangle } from "./layout.js" */

const MARGIN = 52;
const LEAST_SCALE = 0.15;
const LEAST_READABLE_SCALE = 0.82;
const MOST_FITTED_SCALE = 1.1;
const MOST_SCALE = 2;
const ZOOM_STEP = 1.25;
const PAN_STEP = 80;
const LEAST_DRAG = 4; // A shorter movement is a click.

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const camera = { x: 0, y: 0, scale: 1, boxes: /** @type {Rectangle[]} */ ([]) };

/**
 * @param {number} right
 * @param {number} down
 */
function pan(right, down) {
  camera.x += right;
  camera.y += down;
  byId("world").style.transform = `translate(${camera.x}px, ${camera.y}px) scale(${camera.scale})`;
}

/**
 * @param {number} factor
 * @param {{clientX: number, clientY: number}} [at] What stays in place; by default the middle.
 */
function zoom(factor, at) {
  const frame = byId("viewport").getBoundingClientRect();
  const [x, y] = at
    ? [at.clientX - frame.x, at.clientY - frame.y]
    : [frame.width / 2, frame.height / 2];
  const scale = Math.min(MOST_SCALE, Math.max(LEAST_SCALE, camera.scale * factor));
  const growth = scale / camera.scale - 1;
  camera.scale = scale;
  pan((camera.x - x) * growth, (camera.y - y) * growth);
}

/**
 * Shows all the boxes, if they fit at this scale. Otherwise it keeps the picked one in sight.
 * @param {number} leastScale
 */
function fit(leastScale) {
  const frame = byId("viewport").getBoundingClientRect();
  const picked = camera.boxes.find((box) => !box.x && !box.y);
  if (!picked) return;
  const axes = /** @type {const} */ ([
    ["x", "width"],
    ["y", "height"],
  ]).map(([start, size]) => ({
    first: Math.min(...camera.boxes.map((box) => box[start])),
    last: Math.max(...camera.boxes.map((box) => box[start] + box[size])),
    room: frame[size] - 2 * MARGIN,
    middle: Math.min(picked[size], frame[size] / 2) / 2,
  }));
  const scale = Math.max(
    leastScale,
    Math.min(MOST_FITTED_SCALE, ...axes.map((axis) => axis.room / (axis.last - axis.first))),
  );
  [camera.x, camera.y] = axes.map(({ first, last, room, middle }) => {
    const spare = room - (last - first) * scale;
    const centred = Math.min(0, Math.max(spare, room / 2 - (middle - first) * scale));
    return Math.round(MARGIN - first * scale + (spare >= 0 ? spare / 2 : centred));
  });
  camera.scale = scale;
  pan(0, 0);
}

/**
 * @param {Rectangle[]} boxes What is drawn now.
 * @param {boolean} isNew Whether another table or column is picked than before.
 */
export function aimCamera(boxes, isNew) {
  camera.boxes = boxes;
  if (isNew) fit(LEAST_READABLE_SCALE);
}

/**
 * Pans just enough to show an element, with some room beside it.
 * @param {Element} element
 * @param {number} beside
 */
export function reveal(element, beside = MARGIN) {
  const [frame, at] = [byId("viewport").getBoundingClientRect(), element.getBoundingClientRect()];
  const room = Math.min(beside, (frame.width - at.width) / 2);
  pan(
    Math.max(0, frame.left + room - at.left) || Math.min(0, frame.right - room - at.right),
    Math.max(0, frame.top + MARGIN - at.top) || Math.min(0, frame.bottom - MARGIN - at.bottom),
  );
}

/**
 * Moves the keyboard's focus to the nearest card or row in a direction.
 * @param {HTMLElement} from
 * @param {[number, number]} direction
 */
function moveFocus(from, [right, down]) {
  const start = from.getBoundingClientRect();
  let [nearest, least] = [from, Infinity];
  for (const each of byId("world").querySelectorAll("a")) {
    const at = each.getBoundingClientRect();
    const [x, y] = [at.x - start.x, at.y - start.y];
    const distance = Math.abs(x) * (right ? 1 : 100) + Math.abs(y) / (right ? 4 : 1);
    if (each.matches(".head, .row") && x * right + y * down > 1 && distance < least) {
      [nearest, least] = [each, distance];
    }
  }
  nearest.focus();
}

/** @param {HTMLElement} viewport */
function followDrags(viewport) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  let travelled = 0;
  /** @type {(a: PointerEvent, b: PointerEvent) => number} */
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  viewport.addEventListener("pointerdown", (event) => {
    travelled = 0;
    if (event.button === 0) pointers.set(event.pointerId, event);
  });
  viewport.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const other = [...pointers.values()].find((each) => each !== last);
    pointers.set(event.pointerId, event);
    travelled += apart(event, last);
    if (travelled < LEAST_DRAG) return;
    viewport.setPointerCapture(event.pointerId); // The drag then ends with no click on a link.
    if (other) zoom(apart(event, other) / (apart(last, other) || 1), other);
    else pan(event.clientX - last.clientX, event.clientY - last.clientY);
  });
  for (const name of /** @type {const} */ (["pointerup", "pointercancel"])) {
    addEventListener(name, (event) => pointers.delete(event.pointerId));
  }
  viewport.addEventListener("dragstart", (event) => event.preventDefault());
}

export function startCamera() {
  const viewport = byId("viewport");
  /** @type {Record<string, () => void>} */
  const actions = {
    "+": () => zoom(ZOOM_STEP),
    "-": () => zoom(1 / ZOOM_STEP),
    0: () => fit(LEAST_SCALE),
  };
  byId("zoom-in").addEventListener("click", actions["+"]);
  byId("zoom-out").addEventListener("click", actions["-"]);
  byId("zoom-fit").addEventListener("click", actions[0]);
  addEventListener("keydown", (event) => {
    if (around(event, "input") || event.ctrlKey || event.metaKey || event.altKey) return;
    actions[event.key === "=" ? "+" : event.key]?.();
    const [direction, link] = [ARROWS[event.key], around(event, "a")];
    if (!direction || !around(event, "#viewport")) return;
    event.preventDefault();
    if (link) moveFocus(link, direction);
    else pan(-direction[0] * PAN_STEP, -direction[1] * PAN_STEP);
  });
  viewport.addEventListener("focusin", (event) => {
    const link = around(event, "a:focus-visible");
    if (link) reveal(link);
  });
  viewport.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A pinch on a touchpad arrives as a wheel with Ctrl.
      if (event.ctrlKey || event.metaKey)
        zoom(Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 100), event);
      else pan(-event.deltaX, -event.deltaY);
    },
    { passive: false },
  );
  addEventListener("resize", () => fit(LEAST_READABLE_SCALE));
  followDrags(viewport);
}
