"""Finds the `gridglass` program, which does all of the module's work."""

import os
import sys
from pathlib import Path


def command(*arguments: str) -> list[str]:
    """The command line that starts the program with these arguments."""
    built = Path(__file__).resolve().parents[3] / "build" / "gridglass"
    return [os.environ.get("GRIDGLASS_PROGRAM", str(built)), *arguments]


def environment() -> dict[str, str]:
    """The variables to start it with. It runs scripts with this Python."""
    return {**os.environ, "GRIDGLASS_PYTHON": sys.executable}
