"""Keeps Numba and CuPy for CUDA 12 away from the wheels of CUDA 13, which pip installs for Gridglass.

Both find NVIDIA's libraries through cuda.pathfinder, which takes the newest of each. Numba would then pass the code of
a CUDA 13 compiler to a CUDA 12 linker, and fail. That would also hit scripts that never import Gridglass, so a .pth
file of the wheel imports this module whenever Python starts. It lies outside the package so that this is quick.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

_SEARCH = "cuda.pathfinder._utils.find_sub_dirs"


def _uses_cuda_12() -> bool:
    from importlib import metadata  # This import is slow.

    if bindings := next(iter(metadata.distributions(name="cuda-bindings")), None):
        return bindings.version.startswith("12.")
    return any(metadata.distributions(name="cupy-cuda12x"))


def _hide_cuda_13(search: ModuleType) -> None:
    if (find := getattr(search, "find_sub_dirs", None)) and _uses_cuda_12():
        vars(search)["find_sub_dirs"] = lambda sites, names: [] if "cu13" in names else find(sites, names)


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _hide_cuda_13(module)


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name == _SEARCH else None
        if spec and spec.origin:
            spec.loader = _Loader(name, spec.origin)
        return spec


if _SEARCH in sys.modules:  # A notebook has installed Gridglass while it was running.
    _hide_cuda_13(sys.modules[_SEARCH])
else:
    sys.meta_path.insert(0, _Finder())
