"""Prints the figures of the pages and of the notebook's sliders in docs/performance.md.

Usage: PYTHONPATH=app/python python tests/browser/bench.py [sliders | FOLDER]
FOLDER holds a course that was exported already.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from jupyter_lab import running_in_lab
from playwright.sync_api import Browser, sync_playwright
from viewer import Viewer, gridglass, launch_chromium

CELL = """import gridglass as gg, numpy as np
source = "__global__ void f(int* x, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] = i * i; }"
gg.run(source, 8, 4, np.zeros(256, np.int32), 256, device="sim:h100")"""

# Each gives the time once the frame after the new picture has begun.
NOTE_OPENING = """const look = () => document.querySelector("main")?.shadowRoot?.querySelector("[aria-busy=false]")
  ? requestAnimationFrame(() => (window.openedAt = performance.now())) : requestAnimationFrame(look); look();"""
TIME_MOVE = """(slider) => new Promise((resolve) => {
  const start = performance.now();
  const stage = slider.getRootNode().querySelector(".stage");
  const stop = () => resolve(performance.now() - start);
  new MutationObserver(() => stage.ariaBusy === "false" && requestAnimationFrame(stop))
    .observe(stage, { attributeFilter: ["aria-busy"] });
  slider.stepUp();
  slider.dispatchEvent(new Event("input"));
})"""


def spread(values: list[float], unit: str) -> str:
    return f"median {statistics.median(values):.3g} {unit}, most {max(values):.3g} {unit}"


def time_course(browser: Browser, site: Path) -> None:
    sizes, times = [], []
    for file in sorted(site.glob("[0-9]*.html")):
        page = browser.new_page()
        page.add_init_script(NOTE_OPENING)
        page.goto(file.as_uri())
        while not (opened := page.evaluate("window.openedAt")):
            time.sleep(0.2)
        page.close()
        sizes.append(file.stat().st_size / 1e6)
        times.append(opened)
    print(f"{len(sizes)} lessons: {spread(sizes, 'MB')}; they open in {spread(times, 'ms')}")


def time_sliders(browser: Browser, folder: Path) -> None:
    with running_in_lab(browser, folder, CELL) as page:
        viewer = Viewer(page.locator(".jp-Cell-outputArea").first)
        for tab, slider in [("Overview", "Grid x"), ("Schedule", "Block x")]:
            viewer.open_tab(tab)
            times = [viewer.root.get_by_role("slider", name=slider).evaluate(TIME_MOVE) for _ in range(15)]
            print(f"{slider} on {tab}: {spread(times, 'ms')}")


with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    chromium = launch_chromium(playwright)
    choice = sys.argv[1] if len(sys.argv) > 1 else None
    if not choice:
        start = time.monotonic()
        gridglass("export", "--course", "--run-programs", "-o", scratch)
        print(f"The course exports in {time.monotonic() - start:.0f} s")
    if choice != "sliders":
        time_course(chromium, Path(choice or scratch).absolute())
    if choice in (None, "sliders"):
        time_sliders(chromium, Path(scratch))
