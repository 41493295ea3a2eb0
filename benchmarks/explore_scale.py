"""The size of a large project's lineage page, and its speed beside that of 1,000 generated models.

lakelint explore --output large.html    # in the large project
python -m benchmarks.explore_scale large.html

Each time is the CPU time of the page's main thread in Chromium, until the next frame is painted.
"""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.make_dbt_project import write_project
from lakelint.report.explore import render
from lakelint.workspace import Workspace
from tests.explore.pages import launched

MODELS = 1000
OPENINGS = 3
SAMPLES = 12

_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
_NAMES = """() => {
    const { labels, columns } = JSON.parse(document.getElementById("data-index").textContent);
    return [labels, columns];
}"""
_TYPE = """(query) => {
    const input = document.getElementById("search");
    input.value = query;
    input.dispatchEvent(new Event("input"));
}"""
_CLICK = """(selector) => new Promise((done) => {
    const link = document.querySelector(selector);
    if (!link || link.href === location.href) return done();
    addEventListener("hashchange", () => done(), { once: true });
    link.click();
})"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    large = parser.parse_args().page.resolve()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        write_project(folder := Path(scratch, "project"), MODELS)
        small = Path(scratch, "small.html")
        lineage = Workspace.open(str(folder), use_cache=False).lineage()
        small.write_text(render(lineage, "generated"), "utf-8")
        browser = launched(playwright)
        usual, found = _measured(browser, small), _measured(browser, large)
    print(f"| | {MODELS:,} models | {large.name} | Ratio |\n|---|--:|--:|--:|")
    for name, figure in found.items():
        print(f"| {name} | {usual[name]:.1f} | {figure:.1f} | {figure / usual[name]:.1f} |")


def _tab(browser: Browser) -> tuple[Page, Callable[[Callable[[], object]], float]]:
    """A new tab, and a function that gives the milliseconds which an action takes in it."""
    page = browser.new_page(viewport={"width": 1440, "height": 860})
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    def milliseconds(act: Callable[[], object]) -> float:
        before = busy()
        act()
        page.evaluate(_FRAME)
        return busy() - before

    return page, milliseconds


def _measured(browser: Browser, path: Path) -> dict[str, float]:
    """Searches for the starts of random names, and picks the first match and one of its columns."""
    times: dict[str, list[float]] = {"Open": [], "Search": [], "Click": []}
    for _ in range(OPENINGS):
        page, milliseconds = _tab(browser)
        times["Open"].append(milliseconds(partial(page.goto, path.as_uri())))
    chance, index = Random(0), page.evaluate(_NAMES)
    for _ in range(SAMPLES):
        table, column = map(chance.choice, index)
        for query in (column[:3], table[:2], table):
            times["Search"].append(milliseconds(partial(page.evaluate, _TYPE, query)))
        for link in ("#results a", ".picked .row"):
            times["Click"].append(milliseconds(partial(page.evaluate, _CLICK, link)))
    medians = {f"{name}, ms": statistics.median(found) for name, found in times.items()}
    slowest = {f"Slowest {name.lower()}, ms": max(times[name]) for name in ("Search", "Click")}
    return {"Size, MB": path.stat().st_size / 1e6, **medians, **slowest}


if __name__ == "__main__":
    main()
