"""Lays out a launch's arguments as Numba's kernels expect them."""

from __future__ import annotations

import inspect
import sys
from typing import Any

import numpy as np
from numba import cuda

from .. import _driver, _launch
from .._arrays import array_of, element_of, is_tensor
from .._errors import Error
from .._memory import pointee_of
from .patching import kinds_of


class _TensorView(np.ndarray[Any, Any]):
    """Unlike NumPy's own arrays, it stands for memory that is on the device already."""

    @property
    def _numba_type_(self) -> Any:
        return sys.modules["numba"].typeof(self.view(np.ndarray))


def for_numba(value: Any) -> Any:
    """Numba knows only the tensors that are on a GPU."""
    array = array_of(value) if is_tensor(value) else None
    return value.detach().numpy().view(_TensorView) if array and not array.is_on_gpu else value


def is_beyond_numba(value: object) -> bool:
    """Whether Numba could not copy it to a GPU and back."""
    return isinstance(value, np.ndarray) and (isinstance(value, _TensorView) or not value.flags.forc)


def parameters_of(kernel: Any, values: Any) -> _launch.Parameters:
    if kernel.extensions:
        raise Error("it has extensions that prepare its arguments")
    parameters = _launch.Parameters()
    names = _names_of(kernel.gridglass_dispatcher, len(values))
    for name, kind, value in zip(names, kernel.argument_types, values, strict=True):
        _add(parameters, name, kind, value)
    return parameters


def _names_of(dispatcher: Any, count: int) -> list[str]:
    names = list(inspect.signature(dispatcher.py_func).parameters)
    if len(names) != count:
        raise Error(f"{dispatcher.__name__}({', '.join(names)}) takes {len(names)} arguments, but it is given {count}")
    return names


def _add(parameters: _launch.Parameters, name: str, kind: Any, value: Any) -> None:
    kinds = kinds_of(kind)
    if "Array" in kinds:
        _add_array(parameters, name, value)
    elif "Record" in kinds:
        parameters.add(name, "u8", _array_for(value), is_pointer=True)
    elif "CPointer" in kinds:
        pointee = pointee_of(name, int(value), kind.dtype.name, is_on_gpu=_driver.has_gpu())
        parameters.add(name, element_of(kind.dtype.name), pointee, is_pointer=True)
    elif "BaseTuple" in kinds:
        for k, (part_kind, part) in enumerate(zip(kind, value, strict=True)):
            _add(parameters, f"{name}[{k}]", part_kind, part)
    elif "EnumMember" in kinds:
        _add(parameters, name, kind.dtype, value.value)
    elif "Complex" in kinds:
        _add(parameters, f"{name}.real", kind.underlying_float, value.real)
        _add(parameters, f"{name}.imag", kind.underlying_float, value.imag)
    elif kinds & {"NPDatetime", "NPTimedelta"}:
        parameters.add(name, "i64", value.tobytes())
    elif kinds & {"Integer", "Float", "Boolean"}:
        parameters.add(name, element_of(kind.name), np.array(value).astype(kind.name).tobytes())
    else:
        raise Error(f"Gridglass cannot pass {name}, whose type is {kind}")


def _array_for(value: Any) -> Any:
    is_hinted = isinstance(value, cuda.args.ArgHint)
    given = value.value if is_hinted else value
    array = array_of(np.asarray(given) if isinstance(given, np.void) else given)
    if not array:
        raise Error(f"Gridglass cannot pass a {type(given).__name__} as an array")
    is_on_host = isinstance(given, np.ndarray | np.void) and not isinstance(given, _TensorView)
    array.is_private = is_on_host and not hasattr(given, "__cuda_memory__")
    array.comes_back = not (array.is_private and type(value) is cuda.args.In)
    return array


def _add_array(parameters: _launch.Parameters, name: str, value: Any) -> None:
    array = _array_for(value)

    def add_implied(part: str, number: int) -> None:
        parameters.add(f"{name}.{part}", "i64", number.to_bytes(8, "little", signed=True), is_implied=True)

    add_implied("meminfo", 0)
    add_implied("parent", 0)
    add_implied("size", int(np.prod(array.shape)))
    add_implied("itemsize", array.item_size)
    parameters.add(name, element_of(array.type_name), array, is_pointer=True)
    for part, numbers in (("shape", array.shape), ("strides", array.strides)):
        for axis, number in enumerate(numbers):
            add_implied(f"{part}[{axis}]", int(number))
