// Starts the page, and draws the view that the address holds whenever that changes.

import { readAddress } from "./address.js";
import { aimCamera, reveal, startCamera } from "./camera.js";
import { drawScene, followPointer } from "./canvas.js";
import { fullName, index } from "./data.js";
import { details } from "./details.js";
import { byId, el, present } from "./dom.js";
import { firstPoint, overview } from "./overview.js";
import { startSearch } from "./search.js";

const ROOM_FOR_A_LAYER = 340;

/** What the panel and the diagram show, so that expanding a card moves neither. */
const current = { panel: "", diagram: "" };

function show() {
  const view = readAddress(location.hash);
  const picked = view.point ?? firstPoint();
  const focused = document.activeElement;
  const key = focused instanceof HTMLElement ? focused.dataset.key : undefined;

  const panel = `${view.point} ${view.lost}`;
  if (panel !== current.panel) {
    const hadFocus = byId("panel").contains(focused);
    const lost = view.lost && el("p", "remark", `This page has no ${view.lost}.`);
    byId("panel").replaceChildren(
      ...present([lost, ...(view.point ? details(view.point) : overview())]),
    );
    byId("panel").scrollTop = 0;
    if (hadFocus) byId("panel").focus();
  }
  if (picked) aimCamera(drawScene(picked, view), String(picked) !== current.diagram);
  Object.assign(current, { panel, diagram: String(picked) });
  if (key) keepFocus(key);
  document.title = `${view.point ? fullName(view.point) : "Lineage"} · ${index.title}`;
}

/**
 * Gives the focus back to a control of the diagram that was drawn again, or to its opposite.
 * @param {string} key
 */
function keepFocus(key) {
  const opposite = key.startsWith("more")
    ? key.replace("more", "fold")
    : key.replace("fold", "more");
  const links = [...byId("world").querySelectorAll("a")];
  const link =
    links.find((each) => each.dataset.key === key) ??
    links.find((each) => each.dataset.key === opposite);
  (link ?? byId("viewport")).focus({ preventScroll: true });
  if (link && key.startsWith("more")) reveal(link, ROOM_FOR_A_LAYER);
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

byId("title").textContent = index.title;
byId("theme").addEventListener("click", switchTheme);
addEventListener("hashchange", show);
startCamera();
startSearch();
followPointer();
show();
