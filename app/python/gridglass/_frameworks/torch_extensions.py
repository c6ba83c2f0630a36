"""Says what to do in place of building a CUDA extension of PyTorch, on a computer with no GPU."""

import sys
from typing import Any

from .. import _driver, _recording
from .._errors import Error
from .patching import wrap


def install() -> None:
    wrap(sys.modules["torch.utils.cpp_extension"], "load_inline", _load)


def _load(load: Any, name: str, cpp_sources: Any, cuda_sources: Any = None, *rest: Any, **options: Any) -> Any:
    if cuda_sources and _recording.runs and not _driver.has_gpu():
        raise Error(
            "load_inline builds an extension for a real GPU, and this computer has none. "
            "Run the same source with gridglass.run(cuda_source, grid, block, *arguments), which takes tensors"
        )
    return load(name, cpp_sources, cuda_sources, *rest, **options)
