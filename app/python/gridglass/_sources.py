"""Finds the text and the lines of the user's Python."""

import linecache
import sys
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

_LIBRARIES = {"gridglass", "numba", "numba_cuda", "triton", "torch", "cupy", "contextlib", "functools"}


def name_of(file: str) -> str:
    """The name that a trace has for a file, or for a notebook's cell."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if cell := shell and shell.compile.format_code_name(file):
        return f"cell-{''.join(filter(str.isdigit, cell[1]))}.py"
    name = Path(file).name.strip("<>")
    return name if name.endswith(".py") else f"{name}.py"


def source_of(file: str, module: dict[str, Any] | None = None) -> dict[str, Any]:
    return {"name": name_of(file), "text": "".join(linecache.getlines(file, module))}


def source_of_function(function: Callable[..., Any]) -> dict[str, Any]:
    """Code from Python's prompt has no text, and gets empty lines so that findings can still name theirs."""
    code = function.__code__
    source = source_of(code.co_filename, function.__globals__)
    last = max(line or 0 for _, _, line in code.co_lines())
    return {**source, "text": source["text"] or "# Python has kept no text of this code." + "\n" * last}


def heading_of(function: Callable[..., Any]) -> int:
    """The line of its `def`. Python counts a function from its first decorator."""
    first = function.__code__.co_firstlineno
    lines = linecache.getlines(function.__code__.co_filename)[first - 1 :]
    return first + next((k for k, line in enumerate(lines) if line.lstrip().startswith("def ")), 0)


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


def users_frame() -> FrameType:
    """The innermost call that is not a library's."""
    frame = sys._getframe(1)
    while package_of(frame) in _LIBRARIES and frame.f_back:
        frame = frame.f_back
    return frame
