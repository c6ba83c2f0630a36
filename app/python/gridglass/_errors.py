"""The module's exceptions."""

from __future__ import annotations

import importlib
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _sources

if TYPE_CHECKING:
    from ._run import Run


def text_of(finding: dict[str, Any], source: dict[str, Any]) -> str:
    """A finding's message and fix, with its line if that is in this source."""
    lines = source["text"].split("\n") if finding["file"] == source["name"] else []
    quoted = [f"    {line.strip()}" for line in lines[finding["line"] - 1 : finding["line"]] if line.strip()]
    return "\n".join([f"{finding['file']}:{finding['line']}: {finding['message']}", *quoted, f"Fix: {finding['fix']}"])


def without_libraries(error: Exception) -> traceback.TracebackException:
    """Leaves out the module's own calls. An `Error` names its cause, so it also loses those of the frameworks."""
    told = traceback.TracebackException.from_exception(error)
    if isinstance(error, Error):
        told.stack[:] = [frame for frame in told.stack if "-packages/" not in frame.filename]
    told.stack[:] = [frame for frame in told.stack if not frame.filename.startswith(str(Path(__file__).parent))]
    return told


class Error(Exception):
    """Gridglass cannot do what it was asked to. The message names the cause."""

    __module__ = "gridglass"

    def _render_traceback_(self) -> list[str]:
        """What a notebook prints."""
        told = without_libraries(self)
        calls = [f"{_sources.name_of(frame.filename)}:{frame.lineno}: {frame.line}" for frame in told.stack]
        return [*calls, "", *"".join(told.format_exception_only()).splitlines()]


class KernelFault(Error):  # noqa: N818 - the manual calls it a fault
    """A kernel went wrong, so its arrays are left as they were.

    `finding` has its `kind`, `file`, `line`, `message` and `fix`. `run` holds the launch, if it was being recorded.
    """

    __module__ = "gridglass"

    def __init__(self, finding: dict[str, Any], run: Run | None, source: dict[str, Any]) -> None:
        super().__init__(text_of(finding, source))
        self.finding = finding
        self.run = run
        self._is_shown = False

    def _render_traceback_(self) -> list[str]:
        """The cell never gets to show its run, so that is done here. IPython may ask twice."""
        if self.run and not self._is_shown:
            self._is_shown = True
            importlib.import_module("IPython.display").display(self.run)
        return super()._render_traceback_()
