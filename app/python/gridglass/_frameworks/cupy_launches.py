"""Takes the launches of CuPy's raw kernels, whose source Gridglass compiles itself."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any

import cupy
import numpy as np

from .. import _driver, _launch, _recording
from .._arrays import array_of
from .._errors import Error
from .._sizes import axes_of


class RawKernel(cupy.RawKernel):  # type: ignore[misc]
    """CuPy's own class is compiled, so it cannot be changed."""

    def __call__(self, grid: Any, block: Any, args: Any, **options: Any) -> None:
        _launch_kernel(self, self, super().__call__, grid, block, args, options)


class _ModulesKernel:
    def __init__(self, kernel: Any, module: Any, name: str) -> None:
        vars(self).update(kernel=kernel, module=module, name=name)

    def __call__(self, grid: Any, block: Any, args: Any, **options: Any) -> None:
        _launch_kernel(self, self.module, self.kernel, grid, block, args, options)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.kernel, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.kernel, name, value)


_ModulesKernel.__module__ = "cupy"


class RawModule(cupy.RawModule):  # type: ignore[misc]
    def get_function(self, name: str) -> Any:
        return _ModulesKernel(super().get_function(name), self, name)


def install() -> None:
    cupy.RawKernel, cupy.RawModule = RawKernel, RawModule


def run(kernel: Any, grid: Any, block: Any, arguments: tuple[Any, ...], shared: int, options: dict[str, Any]) -> None:
    if options:
        raise Error(f"a CuPy kernel takes its arguments in order, and not by a name such as {next(iter(options))}")
    sizes = axes_of(grid, "grid"), axes_of(block, "block")
    if isinstance(kernel, RawKernel | _ModulesKernel):
        kernel(*sizes, arguments, shared_mem=shared)
    elif isinstance(kernel, RawKernel.__base__):  # It was made before Gridglass was imported.
        _launch_kernel(kernel, kernel, kernel, *sizes, arguments, {"shared_mem": shared})
    else:
        raise Error(
            f"Gridglass runs CuPy's RawKernel and the functions of a RawModule, and not a {type(kernel).__name__}"
        )


def _launch_kernel(
    kernel: Any, holder: Any, call: Any, grid: Any, block: Any, values: Any, options: dict[str, Any]
) -> None:
    """`holder` has the code and the compiler's options."""

    def describe() -> _launch.Launch:
        if not holder.code:
            raise Error("it was loaded without its source")
        if _driver.is_building_graph((options.get("stream") or cupy.cuda.get_current_stream()).ptr):
            raise Error("Gridglass does not look into graphs")
        flags = [flag.replace("--define-macro=", "-D").replace("--include-path=", "-I") for flag in holder.options]
        headers = str(Path(cupy.__file__).parent / "_core" / "include")
        source = {
            "source": {"name": "kernel.cu", "text": holder.code},
            "kernel": kernel.name,
            "defines": [flag[2:].strip() for flag in flags if flag.startswith("-D")],
            "includes": [flag[2:].strip() for flag in flags if flag.startswith("-I")]
            + [headers] * ("<cupy/" in holder.code),
        }
        arguments = list(map(_argument_of, values))
        return _launch.Launch(
            source, axes_of(grid, "grid"), axes_of(block, "block"), options.get("shared_mem", 0), arguments
        )

    natively = functools.partial(call, grid, block, values, **options)
    if _recording.runs and any(isinstance(value, np.ndarray) and value.size > 1 for value in values):
        _launch.run_alone(describe())  # CuPy takes no arrays of NumPy.
    else:
        _launch.run_beside(kernel.name, (id(holder), tuple(grid), tuple(block)), describe, natively)


def _argument_of(value: Any) -> _launch.Argument:
    """CuPy passes a number by its own type, whatever the parameter's is, and a NumPy array of one element by value."""
    if isinstance(value, bool | int | float | complex | np.generic) or (
        isinstance(value, np.ndarray) and value.size == 1
    ):
        return np.asarray(value).tobytes()
    if array := array_of(value):
        return array
    if value is None:
        return bytes(8)
    raise Error(f"Gridglass cannot copy an argument of the type {type(value).__name__}")
