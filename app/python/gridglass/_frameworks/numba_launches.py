"""Takes each launch of Numba."""

from __future__ import annotations

import inspect
import warnings
from contextlib import suppress
from typing import Any

from numba import cuda
from numba.cuda import dispatcher as dispatching

from .. import _driver, _launch, _recording
from .._errors import Error
from .._sizes import axes_of
from . import numba_arguments, numba_builds, numba_interpreter, numba_stand_in
from .patching import require, wrap

_OF_LAUNCH = ("self", "args", "griddim", "blockdim", "stream", "sharedmem")


def install() -> None:
    require(dispatching._Kernel, "launch", "argument_types")
    if tuple(inspect.signature(dispatching._Kernel.launch).parameters) != _OF_LAUNCH:
        raise Error("it launches them in a way that Gridglass does not know")
    numba_builds.check()
    if not _driver.has_gpu():
        numba_stand_in.install()
    wrap(dispatching.CUDADispatcher, "call", _call)
    wrap(dispatching.CUDADispatcher, "compile", _compile)
    wrap(dispatching._Kernel, "launch", _launch_kernel)
    numba_interpreter.install()


def run(kernel: Any, grid: Any, block: Any, arguments: tuple[Any, ...], shared: int, options: dict[str, Any]) -> None:
    if not isinstance(kernel, dispatching.CUDADispatcher) or kernel.targetoptions.get("device"):
        raise Error(f"{getattr(kernel, '__name__', kernel)} is no kernel; mark it with @cuda.jit alone")
    if options:
        raise Error(f"a Numba kernel takes its arguments in order, and not by a name such as {next(iter(options))}")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", numba_stand_in.SPEED_WARNINGS)  # The run's report says more.
        kernel[axes_of(grid, "grid"), axes_of(block, "block"), 0, shared](*arguments)


def _takes_part() -> bool:
    return bool(_recording.runs) or not _driver.has_gpu()


def _call(call: Any, dispatcher: Any, values: tuple[Any, ...], *shape: Any) -> Any:
    for kernel in dispatcher.overloads.values():  # They may have been compiled before Gridglass was imported.
        if isinstance(kernel, dispatching._Kernel):
            kernel.gridglass_dispatcher = dispatcher
    if _takes_part():
        values = tuple(map(numba_arguments.for_numba, values))
    return call(dispatcher, values, *shape)


def _compile(compile_natively: Any, dispatcher: Any, signature: Any) -> Any:
    """Numba takes the values of global variables as it compiles, so our builds must be made at the same time."""
    kernel = compile_natively(dispatcher, signature)
    kernel.gridglass_dispatcher = dispatcher
    if _takes_part():
        with suppress(Error):  # Its launch will say why.
            numba_builds.source_of(kernel)
    return kernel


def _launch_kernel(
    launch: Any, kernel: Any, values: Any, grid: Any, block: Any, stream: Any = 0, shared: int = 0
) -> None:
    dispatcher = kernel.gridglass_dispatcher

    def describe() -> _launch.Launch:
        cuda.synchronize()  # The host reads mapped and managed arrays directly.
        parameters, source = numba_arguments.parameters_of(kernel, values), numba_builds.source_of(kernel)
        return parameters.launch(source, axes_of(grid, "grid"), axes_of(block, "block"), int(shared))

    if not _driver.has_gpu() or (_recording.runs and any(map(numba_arguments.is_beyond_numba, values))):
        _launch.run_alone(describe())
    else:
        shape = (tuple(grid), tuple(block))
        _launch.run_beside(
            dispatcher.__name__, shape, describe, lambda: launch(kernel, values, grid, block, stream, shared)
        )
