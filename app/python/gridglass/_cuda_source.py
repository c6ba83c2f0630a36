"""Launches of CUDA C++, from a string or from a file."""

from __future__ import annotations

import math
import numbers
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import array_of
from ._errors import Error
from ._launch import Argument, Launch
from ._sizes import Axes


def launch_of(
    kernel: str | os.PathLike[str], name: str | None, grid: Axes, block: Axes, shared: int, values: Sequence[Any]
) -> Launch:
    arguments = [_argument_of(value, k) for k, value in enumerate(values)]
    return Launch({**_source_of(kernel), "kernel": name or ""}, grid, block, shared, arguments)


def _source_of(kernel: str | os.PathLike[str]) -> dict[str, Any]:
    if isinstance(kernel, str) and ("{" in kernel or "\n" in kernel or "__global__" in kernel):
        name = "kernel.ptx" if ".entry" in kernel and "__global__" not in kernel else "kernel.cu"
        return {"source": {"name": name, "text": kernel}, "folder": str(Path.cwd())}
    path = Path(kernel).absolute()
    if path.suffix.lower() not in (".cu", ".cuh", ".ptx"):
        raise Error(f"{os.fspath(kernel)!r} is neither CUDA source nor the path of a .cu, .cuh or .ptx file")
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise Error(f"cannot read {os.fspath(kernel)}: {error.strerror}") from None
    return {"source": {"name": path.name, "text": text}, "folder": str(path.parent)}


def _argument_of(value: Any, position: int) -> Argument:
    if array := array_of(value):
        if not array.is_contiguous:
            raise Error(
                f"argument {position} is a strided view, and a CUDA kernel gets only its address. "
                "Give a contiguous copy, or the whole array and its strides"
            )
        return array
    if value is None:
        return "0"
    if isinstance(value, numbers.Integral | np.bool_):
        return str(int(value))
    if isinstance(value, numbers.Real):
        real = float(value)
        return repr(real) if math.isfinite(real) else repr(real).replace("inf", "INFINITY").replace("nan", "NAN")
    if isinstance(value, bytes | np.generic):
        return value if isinstance(value, bytes) else value.tobytes()
    raise Error(f"argument {position} is a {type(value).__name__}; give an array, a tensor, a number or a NumPy record")
