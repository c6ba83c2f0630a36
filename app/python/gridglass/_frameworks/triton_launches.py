"""Takes each launch of Triton, with the PTX that Triton has made for it."""

from __future__ import annotations

import functools
import inspect
import math
import re
import weakref
from typing import Any

import numpy as np
import triton
from triton.backends.compiler import GPUTarget
from triton.compiler.compiler import CompiledKernel
from triton.runtime import autotuner, jit

from .. import _driver, _launch, _recording, _sources, _unseen
from .._arrays import ELEMENTS, Array, array_of, is_tensor
from .._errors import Error
from .._memory import pointee_of
from .._sizes import axes_of
from . import stand_in_streams, triton_interpreter, triton_stand_in
from .patching import wrap

_OLDEST = (3, 5)
_TRIALS = "they only tried configurations for autotuning"
_BEFORE_ARGUMENTS = 5  # A launcher takes so many of Triton's own between the stream and the kernel's arguments.

_sources_built: weakref.WeakKeyDictionary[Any, dict[int, tuple[Any, dict[str, Any]]]] = weakref.WeakKeyDictionary()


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


class _Pointer:
    """Makes any array look like a tensor to Triton."""

    def __init__(self, value: Any, array: Array) -> None:
        self.value, self.array, self.dtype = value, array, array.type_name

    def data_ptr(self) -> int:
        return self.array.address

    def zero_(self) -> None:
        self.value[...] = 0

    def clone(self) -> Any:
        return np.array(self.value)

    def copy_(self, kept: Any) -> None:
        self.value[...] = kept

    def __getattr__(self, name: str) -> Any:
        return getattr(self.value, name)


def _configure(configure: Any, kernel: Any, grid: Any) -> Any:
    launch = configure(kernel, grid)
    if not _recording.runs and _driver.has_gpu():
        return launch

    def converted(value: Any) -> Any:
        array = None if is_tensor(value) or hasattr(value, "data_ptr") else array_of(value)
        return _Pointer(value, array) if array else value

    return lambda *given, **named: launch(*map(converted, given), **{k: converted(v) for k, v in named.items()})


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
            return _launch_of(self._kernel, axes_of((x, y, z), "grid"), values, is_on_gpu=not stands_in)

        if stands_in or any(array and not array.is_on_gpu for array in map(_array_in, values)):
            _launch.run_alone(describe())
        else:
            _launch.run_beside(self._kernel.name, (self._kernel.hash, x, y, z), describe, natively)


def _array_in(value: Any) -> Array | None:
    if isinstance(value, _Pointer):
        return value.array
    return array_of(value.base if isinstance(value, jit.TensorWrapper) else value)


def _launch_of(native: Any, grid: Any, values: tuple[Any, ...], *, is_on_gpu: bool) -> _launch.Launch:
    kernel, source = _built_for_device(native)
    metadata, signature = kernel.metadata, kernel.src.signature
    if metadata.num_ctas > 1:
        raise Error("it runs in clusters of blocks, which Gridglass does not cover")
    if getattr(metadata, "tensordesc_meta", None):
        raise Error("it takes a tensor map, which Gridglass does not cover")
    if len(values) != len(signature):
        raise Error(f"Triton {triton.__version__} passes its arguments in a way that Gridglass does not know")
    parameters = _launch.Parameters()
    for (name, kind), value in zip(signature.items(), values, strict=True):
        _add(parameters, name, kind, value, is_on_gpu)

    # Triton adds pointers to memory of its own.
    heading = re.search(r"\.entry\s[^)]*", source["prebuilt"]["ptx"])
    added = (heading[0].count(".param ") if heading else 0) - len(parameters.arguments)
    sizes = {
        "scratch": getattr(metadata, "global_scratch_size", 0),
        "profile": getattr(metadata, "profile_scratch_size", 0),
    }
    for name, size in list(sizes.items())[: max(added, 0)]:
        scratch = array_of(np.zeros(size * math.prod(grid), np.uint8))
        parameters.add(name, "u8", scratch or bytes(8), is_pointer=True, is_implied=True)
    launch = parameters.launch(source, grid, (32 * metadata.num_warps, 1, 1), metadata.shared)
    launch.may_leave_views = True
    return launch


def _built_for_device(native: Any) -> tuple[Any, dict[str, Any]]:
    """The kernel as it is compiled for the device that is recording, and its source with that PTX."""
    built = _sources_built.setdefault(native, {})
    target = triton_stand_in.target()
    if target.arch not in built:
        kernel = native if native.metadata.target.arch == target.arch else _recompiled(native, target)
        function, ptx = kernel.src.fn.fn, kernel.asm["ptx"]
        prebuilt = {"compiler": "Triton", "line": _sources.heading_of(function), "ptx": ptx}
        if target.arch != _recording.architecture() and re.search(r"\bmma\.|cp\.async", ptx):
            prebuilt["note"] = (
                f"Triton compiled this kernel for sm_{target.arch}, "
                "because the simulator lacks the tensor instructions of later GPUs."
            )
        built[target.arch] = (
            None if kernel is native else kernel,
            {**_sources.source_of_function(function), "prebuilt": prebuilt},
        )
    kernel, source = built[target.arch]
    return kernel or native, source


def _recompiled(kernel: Any, target: GPUTarget) -> Any:
    kept = ("num_warps", "num_stages", "num_ctas", "maxnreg", "debug", "enable_fp_fusion", "sanitize_overflow")
    options = {name: getattr(kernel.metadata, name) for name in kept if hasattr(kernel.metadata, name)}
    try:
        return triton.compile(kernel.src, target=target, options=options)
    except Exception as cause:
        raise Error(f"Triton cannot compile it for sm_{target.arch}: {cause}") from cause


def _add(parameters: _launch.Parameters, name: str, kind: Any, value: Any, is_on_gpu: bool) -> None:
    if isinstance(kind, tuple):
        for k, (part_kind, part) in enumerate(zip(kind, value, strict=True)):
            _add(parameters, f"{name}[{k}]", part_kind, part, is_on_gpu)
    elif kind.startswith("tensordesc"):
        _add_descriptor(parameters, name, kind, value, is_on_gpu)
    elif kind.startswith("*"):
        element = _element_of(kind.lstrip("*k"))
        pointee = _array_in(value) or pointee_of(name, _address_of(value), element, is_on_gpu=is_on_gpu)
        parameters.add(name, element, pointee, is_pointer=True)
    elif kind != "constexpr":
        element = _element_of(kind)
        parameters.add(name, element, _bytes_of(value, element))


def _add_descriptor(parameters: _launch.Parameters, name: str, kind: str, value: Any, is_on_gpu: bool) -> None:
    """Before Hopper, a tensor descriptor is passed as its pointer, its shape and its strides."""
    from triton.backends import driver

    if not hasattr(driver, "decompose_descriptor"):
        raise Error(f"{name} is a tensor descriptor, which Gridglass covers only with Triton 3.7 and later")
    kinds = driver.expand_signature([kind], None, "")
    for k, (part_kind, part) in enumerate(zip(kinds, driver.decompose_descriptor(value), strict=True)):
        _add(parameters, f"{name}.{k}" if k else name, part_kind, part, is_on_gpu)
        parameters.descriptions[-1]["isImplied"] = k > 0


def _address_of(value: Any) -> int:
    return int(value.data_ptr() if hasattr(value, "data_ptr") else value or 0)


def _element_of(kind: str) -> str:
    name = kind.replace("fp", "f")
    return name if name in ELEMENTS else "u8"


def _bytes_of(value: Any, element: str) -> bytes:
    if element == "bf16":
        return np.float32(value).tobytes()[2:]
    return np.array(value).astype(f"{element[0]}{int(element[1:]) // 8}").tobytes()
