"""Works a page's player as a reader does: with the pointer and with keys."""

import subprocess
from pathlib import Path

from gridglass import _program
from playwright.sync_api import Browser, Locator, Playwright, expect

ROOT = Path(__file__).parents[2]
DESKTOP = {"viewport": {"width": 1280, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True, "device_scale_factor": 2}

# Hovers over a lattice of points, and gives the first whose tip has the text.
_FIND_TIP = """(canvas, text) => {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const tip = canvas.parentElement.querySelector(".tip");
  const says = (x, y) => {
    const pointer = { pointerType: "mouse", clientX: left + x, clientY: top + y };
    canvas.dispatchEvent(new PointerEvent("pointermove", pointer));
    return tip.textContent.includes(text);
  };
  for (let y = 0; y < height; y += 7)
    for (let x = 0; x < width; x += 7) if (says(x, y) && says(x + 3, y + 3)) return { x: x + 3, y: y + 3 };
}"""


def gridglass(*arguments: object, exit_code: int = 0) -> subprocess.CompletedProcess[str]:
    command = _program.command(*map(str, arguments))
    environment = {**_program.environment(), "CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == exit_code, done.stderr
    return done


def launch_chromium(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path="/usr/bin/chromium")


class Viewer:
    """One player, within a page or within a notebook's cell."""

    def __init__(self, root: Locator) -> None:
        self.root = root
        self.page = root.page
        self.canvas = root.locator("canvas")
        self.tip = root.locator(".tip")
        self.facts = root.locator(".facts")
        self.moment = root.locator(".moment")
        self.playhead = root.get_by_label("Playhead")

    def settle(self) -> None:
        self.root.locator(".stage[aria-busy=false]").wait_for(state="attached")

    def open_tab(self, name: str) -> None:
        self.root.get_by_role("tab", name=name, exact=True).click()
        self.settle()

    def press(self, button: str) -> None:
        self.root.get_by_role("button", name=button, exact=True).click()
        self.settle()

    def draws(self, text: str) -> None:
        """The canvas holds the texts of its figure, for screen readers."""
        expect(self.canvas).to_contain_text(text)

    def says(self, text: str) -> None:
        expect(self.root.get_by_text(text).first).to_be_visible()

    def place_of(self, tip: str) -> dict[str, float]:
        place = self.canvas.evaluate(_FIND_TIP, tip)
        assert place, f"nothing has the tip {tip!r}"
        return place

    def click_on(self, tip: str) -> None:
        self.canvas.click(position=self.place_of(tip))

    def pixels(self) -> str:
        return self.canvas.evaluate("canvas => canvas.toDataURL()")
