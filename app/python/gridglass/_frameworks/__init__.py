"""Hooks each framework where it launches, as soon as the user's code imports it."""

from __future__ import annotations

import importlib
import importlib.abc
import importlib.machinery
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from types import ModuleType
from typing import Any

from .. import _recording
from .._errors import Error
from . import interpreters

# For each module of a framework: its name for users, and the module here whose `install` hooks it.
_HOOKS = {
    "numba.cuda": ("Numba", "numba_hooks"),
    "triton": ("Triton", "triton_launches"),
    "torch": ("PyTorch", "torch_hooks"),
    "torch._inductor.runtime.triton_heuristics": ("PyTorch", "inductor_hooks"),
    "torch.utils.cpp_extension": ("PyTorch", "torch_extensions"),
    "cupy": ("CuPy", "cupy_launches"),
}
_installed: dict[str, ModuleType] = {}  # By the framework's package
_failures: dict[str, str] = {}
_tried: set[str] = set()
_capture: ExitStack | None = None


def hook_on_import() -> None:
    sys.meta_path.insert(0, _Finder())
    for name in _HOOKS:
        if name in sys.modules:
            _install(name)


def runner_of(kernel: object) -> Callable[..., None]:
    """The function that makes one launch of a framework's kernel."""
    for kind in type(kernel).__mro__:
        package = kind.__module__.partition(".")[0].removesuffix("_cuda")
        if package in _failures:
            raise Error(_failures[package])
        if runner := getattr(_installed.get(package), "run", None):
            return runner  # type: ignore[no-any-return]
    raise Error(
        f"a {type(kernel).__name__} is no kernel; give CUDA source, a path, or a function with @cuda.jit or @triton.jit"
    )


@contextmanager
def capturing() -> Iterator[None]:
    """Some hooks hold only during a capture. Their modules have a context manager called `capturing`."""
    global _capture
    for failure in _failures.values():
        _recording.note(f"Kernels may be missing: {failure}.")
    if _capture:
        yield
        return
    with ExitStack() as _capture:
        try:
            for module in list(_installed.values()):
                _join_capture(module)
            yield
        finally:
            _capture = None


def _join_capture(module: ModuleType) -> None:
    if _capture and hasattr(module, "capturing"):
        _capture.enter_context(module.capturing())


def _install(name: str) -> None:
    if name in _tried:  # The finder of numba-cuda asks ours a second time.
        return
    _tried.add(name)
    framework, own = _HOOKS[name]
    package = name.partition(".")[0]
    try:
        module = importlib.import_module(f"{__name__}.{own}")
        module.install()
    except (Error, ImportError, AttributeError) as cause:
        version = getattr(sys.modules.get(package), "__version__", "")
        _failures[package] = f"Gridglass cannot record the kernels of {framework} {version}, because {cause}"
        warnings.warn(_failures[package], RuntimeWarning, stacklevel=2)
        _recording.note(f"Kernels may be missing: {_failures[package]}.")
        return
    _installed.setdefault(package, module)
    _join_capture(module)


class _Finder(importlib.abc.MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        interpreters.hide_switch_of(name)
        if name not in _HOOKS:
            return None
        others = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, others), None)
        if spec and spec.loader:
            loader: Any = spec.loader
            execute = loader.exec_module

            def execute_and_hook(module: ModuleType) -> None:
                execute(module)
                interpreters.show_switch_of(name)
                parent, _, child = name.rpartition(".")
                if parent:  # Python does this only after we return, and the hooks need it now.
                    setattr(sys.modules[parent], child, module)
                _install(name)

            loader.exec_module = execute_and_hook
        return spec
