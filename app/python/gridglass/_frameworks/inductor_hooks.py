"""Lets the Triton kernels of torch.compile be recorded."""

import sys
from typing import Any

from .. import _recording
from .patching import wrap


def install() -> None:
    sys.modules["torch._inductor.config"].use_static_cuda_launcher = False  # type: ignore[attr-defined]
    wrap(sys.modules["torch._inductor.runtime.triton_heuristics"].CachingAutotuner, "bench", _try_configuration)


def _try_configuration(bench: Any, *arguments: Any, **options: Any) -> Any:
    with _recording.trials():
        return bench(*arguments, **options)
