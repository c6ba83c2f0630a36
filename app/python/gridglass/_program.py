"""Finds the `gridglass` program, which does all of the module's work."""

import os
import sys
from pathlib import Path

from . import _toolkit

_PACKAGE = Path(__file__).resolve().parent
_IN_WHEEL = _PACKAGE / "_files/bin/gridglass"
_IN_CHECKOUT = _PACKAGE / "../../../build/gridglass"  # The package is app/python/gridglass.
_IN_SYSTEM = _PACKAGE / "../../../../lib/gridglass/gridglass"  # The package is share/gridglass/python/gridglass.


def _path() -> Path:
    if named := os.environ.get("GRIDGLASS_PROGRAM"):
        return Path(named)
    return next((path for path in (_IN_WHEEL, _IN_SYSTEM) if path.exists()), _IN_CHECKOUT)


def command(*arguments: str) -> list[str]:
    """The command line that starts the program with these arguments."""
    return [str(_path()), *arguments]


def environment() -> dict[str, str]:
    """The variables to start it with. It runs scripts with this Python."""
    variables = {**os.environ, "GRIDGLASS_PYTHON": sys.executable}
    if _path() == _IN_WHEEL and "GRIDGLASS_TOOLKIT" not in variables:
        variables["GRIDGLASS_TOOLKIT"] = str(_toolkit.folder())
    return variables
