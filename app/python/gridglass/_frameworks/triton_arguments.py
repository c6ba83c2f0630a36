"""Describes a launch of Triton: its PTX for the device that is recording, and its arguments as that PTX takes them."""

from __future__ import annotations

import math
import re
import weakref
from typing import Any

import numpy as np
import triton
from triton.backends.compiler import GPUTarget
from triton.runtime import jit

from .. import _launch, _recording, _sources
from .._arrays import ELEMENTS, Array, array_of, is_tensor
from .._errors import Error
from .._memory import pointee_of
from . import triton_stand_in

_sources_built: weakref.WeakKeyDictionary[Any, dict[int, tuple[Any, dict[str, Any]]]] = weakref.WeakKeyDictionary()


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


def for_triton(value: Any) -> Any:
    array = None if is_tensor(value) or hasattr(value, "data_ptr") else array_of(value)
    return _Pointer(value, array) if array else value


def array_in(value: Any) -> Array | None:
    if isinstance(value, _Pointer):
        return value.array
    return array_of(value.base if isinstance(value, jit.TensorWrapper) else value)


def launch_of(native: Any, grid: Any, values: tuple[Any, ...], *, is_on_gpu: bool) -> _launch.Launch:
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

    for name in ("global_scratch", "profile_scratch"):  # Triton adds these pointers to memory of its own.
        scratch = array_of(np.zeros(getattr(metadata, f"{name}_size") * math.prod(grid), np.uint8))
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
        pointee = array_in(value) or pointee_of(name, _address_of(value), element, is_on_gpu=is_on_gpu)
        parameters.add(name, element, pointee, is_pointer=True)
    elif kind != "constexpr":
        element = _element_of(kind)
        parameters.add(name, element, _bytes_of(value, element))


def _add_descriptor(parameters: _launch.Parameters, name: str, kind: str, value: Any, is_on_gpu: bool) -> None:
    """Before Hopper, a tensor descriptor is passed as its pointer, its shape and its strides."""
    from triton.backends import driver

    if not hasattr(driver, "decompose_descriptor"):
        raise Error(f"{name} is a tensor descriptor, which Gridglass covers only with a later Triton")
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
