"""The module's exceptions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._run import Run


class Error(Exception):
    """Gridglass cannot do what it was asked to. The message names the cause."""

    __module__ = "gridglass"


class KernelFault(Error):  # noqa: N818 - the manual calls it a fault
    """A kernel went wrong, so its arrays are left as they were.

    `finding` has its `kind`, `file`, `line`, `message` and `fix`. `run` holds the launch, if it was being recorded.
    """

    __module__ = "gridglass"

    def __init__(self, finding: dict[str, Any], run: Run | None) -> None:
        super().__init__(f"{finding['file']}:{finding['line']}: {finding['message']}\nFix: {finding['fix']}")
        self.finding = finding
        self.run = run
