"""Takes each launch of Numba, with its arguments laid out as Numba's kernels expect them."""

from __future__ import annotations

import inspect
import sys
from contextlib import suppress
from typing import Any

import numpy as np
from numba import cuda

from .. import _driver, _launch, _recording
from .._arrays import array_of, element_of, is_tensor
from .._errors import Error
from .._memory import pointee_of
from .._sizes import axes_of
from .patching import kinds_of, require, wrap


def install() -> None:
    if "numba.cuda.simulator_init" in sys.modules:
        raise Error("it was imported with NUMBA_ENABLE_CUDASIM set, before Gridglass was; import Gridglass first")
    if getattr(cuda, "implementation", "") != "NVIDIA":
        raise Error("they need NVIDIA's package, which `pip install numba-cuda[cu13]` installs")
    from numba.cuda import dispatcher

    from . import numba_builds, numba_interpreter, numba_stand_in

    require(dispatcher._Kernel, "launch", "argument_types")
    if list(inspect.signature(dispatcher._Kernel.launch).parameters)[1:6] != [
        "args",
        "griddim",
        "blockdim",
        "stream",
        "sharedmem",
    ]:
        raise Error("it launches them in a way that Gridglass does not know")
    numba_builds.check()
    if not _driver.has_gpu():
        numba_stand_in.install()
    wrap(dispatcher.CUDADispatcher, "call", _call)
    wrap(dispatcher.CUDADispatcher, "compile", _compile)
    wrap(dispatcher._Kernel, "launch", _launch_kernel)
    numba_interpreter.install()


def run(kernel: Any, grid: Any, block: Any, arguments: tuple[Any, ...], shared: int, options: dict[str, Any]) -> None:
    if not isinstance(kernel, cuda.dispatcher.CUDADispatcher) or kernel.targetoptions.get("device"):
        raise Error(f"{getattr(kernel, '__name__', kernel)} is no kernel; mark it with @cuda.jit alone")
    if options:
        raise Error(f"a Numba kernel takes its arguments in order, and not by a name such as {next(iter(options))}")
    kernel[axes_of(grid, "grid"), axes_of(block, "block"), 0, shared](*arguments)


def _takes_part() -> bool:
    return bool(_recording.runs) or not _driver.has_gpu()


def _call(call: Any, dispatcher: Any, values: tuple[Any, ...], *shape: Any) -> Any:
    for kernel in dispatcher.overloads.values():  # They may have been compiled before Gridglass was imported.
        if isinstance(kernel, cuda.dispatcher._Kernel):
            kernel.gridglass_dispatcher = dispatcher
    if _takes_part():  # Numba knows only the tensors that are on a GPU.
        values = tuple(_numpy_view(value) if is_tensor(value) else value for value in values)
    return call(dispatcher, values, *shape)


class _TensorView(np.ndarray[Any, Any]):
    """Unlike NumPy's own arrays, it stands for memory that is on the device already."""

    @property
    def _numba_type_(self) -> Any:
        return sys.modules["numba"].typeof(self.view(np.ndarray))


def _numpy_view(tensor: Any) -> Any:
    array = array_of(tensor)
    return tensor if array and array.is_on_gpu else tensor.detach().numpy().view(_TensorView)


def _compile(compile_natively: Any, dispatcher: Any, signature: Any) -> Any:
    """Numba takes the values of global variables as it compiles, so our builds must be made at the same time."""
    from . import numba_builds

    kernel = compile_natively(dispatcher, signature)
    kernel.gridglass_dispatcher = dispatcher
    if _takes_part():
        with suppress(Error):  # Its launch will say why.
            numba_builds.source_of(kernel)
    return kernel


def _launch_kernel(
    launch: Any, kernel: Any, values: Any, grid: Any, block: Any, stream: Any = 0, shared: int = 0
) -> None:
    from . import numba_builds

    dispatcher = kernel.gridglass_dispatcher

    def describe() -> _launch.Launch:
        if kernel.extensions:
            raise Error("it has extensions that prepare its arguments")
        cuda.synchronize()  # The host reads mapped and managed arrays directly.
        parameters = _launch.Parameters()
        for name, kind, value in zip(_names_of(dispatcher, len(values)), kernel.argument_types, values, strict=True):
            _add(parameters, name, kind, value)
        source = numba_builds.source_of(kernel)
        return parameters.launch(source, axes_of(grid, "grid"), axes_of(block, "block"), int(shared))

    if not _driver.has_gpu() or (_recording.runs and any(map(_is_beyond_numba, values))):
        _launch.run_alone(describe())
    else:
        shape = (tuple(grid), tuple(block))
        _launch.run_beside(
            dispatcher.__name__, shape, describe, lambda: launch(kernel, values, grid, block, stream, shared)
        )


def _is_beyond_numba(value: object) -> bool:
    return isinstance(value, np.ndarray) and (isinstance(value, _TensorView) or not value.flags.forc)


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
