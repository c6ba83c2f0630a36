"""What PyTorch needs during a capture."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import torch

from .. import _driver, _recording, _unseen
from .patching import wrap


def install() -> None:
    # torch.compile then launches its kernels through Triton, where they can be seen.
    os.environ["TORCHINDUCTOR_USE_STATIC_CUDA_LAUNCHER"] = "0"
    wrap(torch.autograd.profiler, "_prepare_profiler", _make_way)


@contextmanager
def capturing() -> Iterator[None]:
    from . import torch_stand_in

    with nullcontext() if _driver.has_gpu() and torch.version.cuda else torch_stand_in.standing_in():
        yield


def _make_way(prepare: Any, *arguments: Any, **options: Any) -> Any:
    if _recording.runs and _driver.has_gpu():
        _unseen.stop_listening()
        _recording.note("The kernels of libraries are named only up to where the script starts PyTorch's profiler.")
    return prepare(*arguments, **options)
