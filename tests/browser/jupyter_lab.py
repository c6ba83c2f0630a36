"""Makes notebooks, and opens them in a JupyterLab of its own on loopback."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, Page
from viewer import ROOT

# Kernels find the module of this checkout.
ENVIRONMENT = {"PYTHONPATH": str(ROOT / "app/python"), "CUDA_VISIBLE_DEVICES": ""}


def notebook_of(*cells: str) -> nbformat.NotebookNode:
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells], metadata=kernel)


@contextmanager
def running_in_lab(browser: Browser, folder: Path, *cells: str) -> Iterator[Page]:
    """Gives the page once it has been told to run all cells."""
    nbformat.write(notebook_of(*cells), folder / "test.ipynb")
    own_folders = {f"JUPYTER_{kind}_DIR": str(folder / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--LabApp.news_url=None"]
    options += [
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=folder, env={**os.environ, **ENVIRONMENT, **own_folders}) as lab:
        page = browser.new_page(viewport={"width": 1440, "height": 2400})
        try:
            while not any(file.stat().st_size for file in (folder / "RUNTIME").glob("jpserver-*.json")):
                assert lab.poll() is None, "JupyterLab did not start"
                time.sleep(0.2)
            server = json.loads(next((folder / "RUNTIME").glob("jpserver-*.json")).read_text())
            page.set_default_timeout(60_000)
            page.goto(f"{server['url']}lab/tree/test.ipynb?token={server['token']}")
            page.get_by_text("| Idle").wait_for()
            page.locator(".jp-Cell .cm-content").first.click()
            for _ in cells:
                page.keyboard.press("Shift+Enter")
            yield page
        finally:
            page.close()
            lab.terminate()
