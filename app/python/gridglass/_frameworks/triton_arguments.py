"""Describes a launch of Triton: its PTX for the device that is recording, and its arguments as that PTX takes them."""

from __future__ import annotations

import math
import re
import weakref
from dataclasses import dataclass, field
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

_MOST_AXES, _TF32, _LINES_OF_128_BYTES = 5, 11, 2  # As cuTensorMapEncodeTiled counts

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
    if hasattr(type(value), "from_tensor"):  # A tensor descriptor
        return array_in(value.base)
    if isinstance(value, _Pointer):
        return value.array
    return array_of(value.base if isinstance(value, jit.TensorWrapper) else value)


def launch_of(native: Any, grid: Any, values: tuple[Any, ...], *, is_on_gpu: bool) -> _launch.Launch:
    kernel, source = _built_for_device(native)
    metadata, signature = kernel.metadata, kernel.src.signature
    if len(values) != len(signature):
        raise Error(f"Triton {triton.__version__} passes its arguments in a way that Gridglass does not know")
    parameters = _Parameters(is_on_gpu=is_on_gpu, layouts=list(getattr(metadata, "tensordesc_meta", None) or []))
    for (name, kind), value in zip(signature.items(), values, strict=True):
        parameters.add_value(name, kind, value)

    cluster = getattr(metadata, "cluster_dims", (metadata.num_ctas, 1, 1))  # A program is a whole cluster.
    grid = tuple(programs * blocks for programs, blocks in zip(grid, cluster, strict=True))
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
                "because the simulator lacks the tensor instructions of a B200."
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


@dataclass
class _Parameters(_launch.Parameters):
    is_on_gpu: bool = False
    layouts: list[dict[str, Any]] = field(default_factory=list)  # Of the tensor maps that are yet to come

    def add_value(self, name: str, kind: Any, value: Any) -> None:
        if isinstance(kind, tuple):
            for k, (part_kind, part) in enumerate(zip(kind, value, strict=True)):
                self.add_value(f"{name}[{k}]", part_kind, part)
        elif kind.startswith("tensordesc"):
            for k, (part_kind, part) in enumerate(self._parts_of_descriptor(name, kind, value)):
                self.add_value(f"{name}.{k}" if k else name, part_kind, part)
                self.descriptions[-1]["isImplied"] = k > 0
        elif kind.startswith("*"):
            element = _element_of(kind.lstrip("*k"))
            pointee = array_in(value) or pointee_of(name, _address_of(value), element, is_on_gpu=self.is_on_gpu)
            self.add(name, element, pointee, is_pointer=True)
        elif kind != "constexpr":
            element = _element_of(kind)
            self.add(name, element, _bytes_of(value, element))

    def _parts_of_descriptor(self, name: str, kind: str, value: Any) -> list[tuple[str, Any]]:
        """Its shape and its strides follow a tensor map, or before Hopper a plain pointer."""
        from triton.backends import driver

        if self.layouts:
            self.tensor_maps[len(self.arguments)] = _tensor_map_of(name, value, self.layouts.pop(0))
            pointer = "*" + re.split(r"[<\[]", kind)[1]
            return [(pointer, value.base), *(("i32", it) for it in value.shape), *(("i64", it) for it in value.strides)]
        if not hasattr(driver, "decompose_descriptor"):
            raise Error(f"{name} is a tensor descriptor, which before Hopper Gridglass covers only with a later Triton")
        return list(zip(driver.expand_signature([kind], None, ""), driver.decompose_descriptor(value), strict=True))


def _tensor_map_of(name: str, descriptor: Any, layout: dict[str, Any]) -> dict[str, Any]:
    """What Triton would have the driver encode."""
    from triton.backends.nvidia.driver import TMA_DTYPE_DEVICE_TO_HOST

    if layout.get("is_im2col") or layout["fp4_padded"]:
        raise Error(f"{name} is a tensor descriptor for im2col or for padded fp4, which Gridglass does not cover")
    is_rounded = getattr(descriptor, "round_f32_to_tf32", False)
    axes = [
        {"size": size, "stride": stride * layout["elem_size"], "box": box}
        for size, stride, box in zip(descriptor.shape, descriptor.strides, layout["block_size"], strict=True)
    ]
    return {
        "type": _TF32 if is_rounded else TMA_DTYPE_DEVICE_TO_HOST[layout["elem_type"]],
        "rank": len(axes),
        "axes": axes[::-1] + [{}] * (_MOST_AXES - len(axes)),
        "swizzle": layout["swizzle"],
        "promotion": _LINES_OF_128_BYTES,
        "fill": int(getattr(descriptor, "padding", "") == "nan"),
    }


def _address_of(value: Any) -> int:
    return int(value.data_ptr() if hasattr(value, "data_ptr") else value or 0)


def _element_of(kind: str) -> str:
    name = kind.replace("fp", "f")
    return name if name in ELEMENTS else "u8"


def _bytes_of(value: Any, element: str) -> bytes:
    if element == "bf16":
        return np.float32(value).tobytes()[2:]
    return np.array(value).astype(f"{element[0]}{int(element[1:]) // 8}").tobytes()
