"""Takes each launch of Triton, and keeps its benchmarks apart from the recording."""

from __future__ import annotations

import functools
import inspect
import math
from typing import Any

import triton
from triton.compiler.compiler import CompiledKernel
from triton.runtime import autotuner, jit

from .. import _driver, _launch, _recording, _unseen
from .._errors import Error
from .._sizes import axes_of
from . import stand_in_streams, triton_interpreter, triton_stand_in
from .patching import wrap
from .triton_arguments import array_in, for_triton, launch_of

_OLDEST = (3, 5)
_TRIALS = "they only tried configurations for autotuning"
_BEFORE_ARGUMENTS = 5  # A launcher takes so many of Triton's own between the stream and the kernel's arguments.


def install() -> None:
    if tuple(map(int, triton.__version__.split(".")[:2])) < _OLDEST:
        raise Error("it is older than {}.{}".format(*_OLDEST))
    if not isinstance(inspect.getattr_static(CompiledKernel, "run", None), property):
        raise Error("it launches them in a way that Gridglass does not know")
    if not isinstance(triton.language.sum, jit.JITFunction):
        raise Error("it was imported with TRITON_INTERPRET set, before Gridglass was; import Gridglass first")
    triton_interpreter.install()
    triton_stand_in.install()
    launcher_of = CompiledKernel.run.fget
    CompiledKernel.run = property(lambda kernel: _Launcher(kernel, launcher_of(kernel)))
    wrap(jit.KernelInterface, "__getitem__", _configure)
    wrap(autotuner.Autotuner, "_bench", _try_configuration)
    for name in ("do_bench", "do_bench_cudagraph"):
        wrap(triton.testing, name, _benchmark)


def run(kernel: Any, grid: Any, block: Any, arguments: tuple[Any, ...], shared: int, options: dict[str, Any]) -> None:
    if not isinstance(kernel, jit.KernelInterface):
        raise Error(f"a {type(kernel).__name__} is no kernel; give a function with @triton.jit")
    if shared:
        raise Error("Triton works out a kernel's shared memory itself, so leave `shared` out")
    is_tuned = any(isinstance(layer, autotuner.Autotuner) for layer in _layers_of(kernel))
    if block is not None and not is_tuned and "num_warps" not in options:
        threads = math.prod(axes_of(block, "block"))
        if threads < 32 or threads > 1024 or threads & (threads - 1):
            raise Error(f"a block of Triton has 32, 64, 128, 256, 512 or 1,024 threads, not {threads:,}; or give None")
        options = {**options, "num_warps": threads // 32}
    kernel[grid if callable(grid) else axes_of(grid, "grid")](*arguments, **options)


def _layers_of(kernel: Any) -> list[Any]:
    return [kernel, *_layers_of(kernel.fn)] if isinstance(kernel, jit.KernelInterface) else []


def _configure(configure: Any, kernel: Any, grid: Any) -> Any:
    launch = configure(kernel, grid)
    if not _recording.runs and _driver.has_gpu():
        return launch

    return lambda *given, **named: launch(*map(for_triton, given), **{k: for_triton(v) for k, v in named.items()})


def _try_configuration(bench: Any, tuner: Any, *arguments: Any, **options: Any) -> Any:
    _unseen.count(tuner.base_fn.__name__, _TRIALS)
    with _recording.trials():
        return bench(tuner, *arguments, **options)


def _benchmark(bench: Any, function: Any, *arguments: Any, **options: Any) -> Any:
    """Only one call is recorded. On a GPU, the others are then timed as usual."""
    if not triton_stand_in.is_active():
        if _recording.runs and not _recording.is_trial():
            function()
        with _recording.trials():
            return bench(function, *arguments, **options)
    given = inspect.signature(bench).bind(function, *arguments, **options).arguments
    for _ in range(2):  # PyTorch's first call may go into compiling, which a modelled time does not.
        start, launched = stand_in_streams.now_ms(), _launch.simulated_ns
        function()
        time = stand_in_streams.now_ms() - start
        if _launch.simulated_ns != launched:
            break
    if not _recording.is_trial():
        stand_in_streams.tell_of_model()
    return triton.testing._summarize_statistics([time], given.get("quantiles"), given.get("return_mode", "mean"))


class _Launcher:
    def __init__(self, kernel: Any, native: Any) -> None:
        self._kernel, self._native = kernel, native

    def __getattr__(self, name: str) -> Any:
        return getattr(self._native, name)

    def __call__(self, x: int, y: int, z: int, stream: int, *rest: Any) -> None:
        stands_in = isinstance(self._native, triton_stand_in.Launcher)
        natively = functools.partial(self._native, x, y, z, stream, *rest)
        if isinstance(self._native, functools.partial) or not (stands_in or _recording.runs):
            natively()  # Triton puts a partial there to raise the error that it met in loading the kernel.
            return
        if x * y * z == 0:
            return
        values = rest[_BEFORE_ARGUMENTS:]

        def describe() -> _launch.Launch:
            if not stands_in and _driver.is_building_graph(stream):
                raise Error("Gridglass does not look into graphs")
            return launch_of(self._kernel, axes_of((x, y, z), "grid"), values, is_on_gpu=not stands_in)

        if stands_in or any(array and not array.is_on_gpu for array in map(array_in, values)):
            _launch.run_alone(describe())
        else:
            _launch.run_beside(self._kernel.name, (self._kernel.hash, x, y, z), describe, natively)
