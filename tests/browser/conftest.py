"""These tests open what Gridglass exports in Debian's Chromium."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, sync_playwright
from viewer import DESKTOP, Viewer, launch_chromium


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def view(browser: Browser) -> Iterator[Callable[..., Viewer]]:
    """Opens a file with no network. The test fails if the page reports an error, shows a dialog or fetches anything."""
    problems: list[str] = []
    contexts = []

    def opened(file: Path, screen: dict = DESKTOP, fragment: str = "") -> Viewer:
        contexts.append(browser.new_context(offline=True, reduced_motion="reduce", **screen))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda message: problems.append(message.text) if message.type == "error" else None)
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: None if request.is_navigation_request() else problems.append(request.url))
        page.goto(file.as_uri() + fragment)
        viewer = Viewer(page.locator("body"))
        if file.name != "index.html":
            viewer.settle()
        return viewer

    yield opened
    for context in contexts:
        context.close()
    assert problems == []
