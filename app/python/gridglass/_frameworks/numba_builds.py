"""Compiles a Numba kernel again for Gridglass: once with its lines, and once more with marks for stepping."""

from __future__ import annotations

import re
import types
import warnings
import weakref
from typing import Any

from numba import cuda
from numba.cuda import dispatcher as dispatching
from numba.cuda.cudadrv import driver, nvvm

from .. import _recording, _sources
from .._errors import Error
from . import numba_marks
from .patching import require

# Numba takes these two from a library that has no PTX.
_GRID_BARRIER = """
#include <cooperative_groups.h>
extern "C" __device__ unsigned long long cudaCGGetIntrinsicHandle(cudaCGScope) { return 0; }
extern "C" __device__ cudaError_t cudaCGSynchronize(unsigned long long, unsigned) {
    cooperative_groups::this_grid().sync();
    return cudaSuccess;
}
"""

_sources_built: weakref.WeakKeyDictionary[Any, dict[int, dict[str, Any]]] = weakref.WeakKeyDictionary()


def check() -> None:
    require(nvvm, "compile_ir")
    numba_marks.check()


def source_of(kernel: Any) -> dict[str, Any]:
    """The Python file with the PTX of a kernel that Numba has compiled, for the device that is recording."""
    dispatcher = kernel.gridglass_dispatcher
    built = _sources_built.setdefault(kernel, {})
    architecture = _recording.architecture()
    if architecture not in built:
        function = dispatcher.py_func
        prebuilt = {"compiler": "Numba", "line": _sources.heading_of(function)}
        prebuilt["ptx"] = _build(kernel, marks_steps=False)
        try:
            prebuilt["markedPtx"] = _build(kernel, marks_steps=True)
        except Error as cause:
            prebuilt["note"] = f"Stepping shows no variables of this kernel, because {cause}"
        built[architecture] = {**_sources.source_of_function(function), "prebuilt": prebuilt}
    return built[architecture]


def _build(kernel: Any, *, marks_steps: bool) -> str:
    dispatcher = kernel.gridglass_dispatcher
    marking = numba_marks.marking(dispatcher.py_func, marks_steps=marks_steps)
    # Numba's own build has given its warnings already.
    with dispatching.global_compiler_lock, marking, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return _ptx_of(dispatcher, kernel.argument_types, divmod(_recording.architecture(), 10))
        except Error:
            raise
        except Exception as cause:
            raise Error(f"Numba cannot compile it for Gridglass: {cause}") from cause


def _ptx_of(dispatcher: Any, argument_types: Any, capability: tuple[int, int]) -> str:
    function = _Copier().function(dispatcher.py_func)
    kernel = dispatching._Kernel(
        function, argument_types, **{**dispatcher.targetoptions, "lineinfo": True, "opt": True}
    )
    library = kernel._codelibrary
    if getattr(library, "referenced_objects", None):
        raise Error("it uses a device array that is a global variable; pass that as an argument")
    options = library._nvvm_options
    options.pop("g", None)
    library._llvm_strs = list(map(_adjusted, library.llvm_strs))
    if library.needs_cudadevrt:
        library.needs_cudadevrt = False
        library.add_linking_file(cuda.CUSource(_GRID_BARRIER))
    if library._linking_files:
        ptx = _linked(library, capability)
    else:
        arch = "compute_{}{}".format(*capability)
        ptx = nvvm.compile_ir(library.llvm_strs, **{**options, "arch": arch}).decode()
    name = re.sub(r"\W", "_", function.__name__, flags=re.ASCII)
    return str(ptx).strip("\0").replace(kernel.entry_name, f"_Z{len(name)}{name}v")


def _adjusted(code: str) -> str:
    # With debug=True, a kernel stores an exception for the host to find. Here it stops on the spot.
    code = re.sub(r"(?m)^ *%\S+ = cmpxchg .*__errcode__", r'  call void asm sideeffect "trap;", ""()\n\g<0>', code)
    # What NVRTC compiles gives this flag another rule for merging, and the linker would refuse the two.
    return code.replace('i32 2, !"Debug Info Version"', 'i32 1, !"Debug Info Version"')


def _linked(library: Any, capability: tuple[int, int]) -> Any:
    """The PTX together with the CUDA C++ that it calls, as Numba's own functions for float16 are."""
    linker = driver._Linker(library._max_registers, lineinfo=True, cc=capability, lto=True, additional_flags=["-ptx"])
    library._link_all(linker, capability)
    return linker.get_linked_ptx().decode()


class _Copier:
    """Copies a function together with the device functions that it names, which are then compiled afresh."""

    def __init__(self) -> None:
        self._copies: dict[int, Any] = {}

    def function(self, original: Any) -> Any:
        copy = self._shell_of(original)
        self._fill(copy, original)
        return copy

    def _shell_of(self, original: Any) -> Any:
        cells = tuple(types.CellType() for _ in original.__closure__ or ())
        copy = types.FunctionType(
            original.__code__, dict(original.__globals__), original.__name__, original.__defaults__, cells
        )
        copy.__qualname__, copy.__module__ = original.__qualname__, original.__module__
        return copy

    def _fill(self, copy: Any, original: Any) -> None:
        for name in _names_in(original.__code__) & original.__globals__.keys():
            copy.__globals__[name] = self._value(original.__globals__[name])
        for cell, given in zip(copy.__closure__ or (), original.__closure__ or (), strict=True):
            cell.cell_contents = self._value(given.cell_contents)

    def _value(self, value: Any) -> Any:
        if not isinstance(value, dispatching.CUDADispatcher):
            return value
        if id(value) not in self._copies:
            shell = self._shell_of(value.py_func)
            options = {**value.targetoptions, "lineinfo": True, "opt": True}
            copy = self._copies[id(value)] = dispatching.CUDADispatcher(shell, targetoptions=options)
            self._fill(shell, value.py_func)
            if not value._can_compile:  # It was given its signatures.
                for known in value.overloads.values():
                    copy.compile_device(known.signature.args, known.signature.return_type)
                copy.disable_compile()
        return self._copies[id(value)]


def _names_in(code: types.CodeType) -> set[str]:
    inner = (_names_in(constant) for constant in code.co_consts if isinstance(constant, types.CodeType))
    return set(code.co_names).union(*inner)
