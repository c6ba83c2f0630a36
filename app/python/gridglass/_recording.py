"""Which runs are being recorded now, and on which device."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from . import _server
from ._run import Run

# Launches from any thread count, since PyTorch runs a backward pass on threads of its own.
runs: list[Run] = []
_trials = 0
os.register_at_fork(after_in_child=runs.clear)


@functools.cache
def device_named(name: str | None) -> dict[str, Any]:
    """As `gridglass devices --json` describes it. None stands for the usual one."""
    found: dict[str, Any] = _server.connection().ask("device", **({"device": name} if name else {})).fields["device"]
    return found


def device() -> dict[str, Any]:
    """The device that the next launch is recorded on."""
    return runs[-1]._device if runs else device_named(None)


def architecture() -> int:
    """What to compile for, such as 90. CUDA 13 knows nothing before Turing."""
    return max(75, int(10 * device()["major"] + device()["minor"]))


def tensor_architecture() -> int:
    """What Triton is to compile for. On a B200 it would use tcgen05, which the simulator lacks."""
    return 80 if "sim:" in device()["id"] and device()["major"] == 10 else architecture()


def occupancy(ptx: str, threads: int = 32, shared: int = 0) -> dict[str, Any]:
    """What the frameworks would ask a driver: a kernel's `resources`, and its `blocksPerSm` with such blocks."""
    return _server.connection().ask("occupancy", device=device()["id"], ptx=ptx, threads=threads, shared=shared).fields


@contextmanager
def trials() -> Iterator[None]:
    """The launches inside are only run for their times, and are not recorded."""
    global _trials
    _trials += 1
    try:
        yield
    finally:
        _trials -= 1


def is_trial() -> bool:
    return _trials > 0


def numbers() -> list[int]:
    """Those of the runs that get the next launch, the innermost first. Their reports are then out of date."""
    for run in runs:
        run._report = None
    return [run._number for run in reversed(runs)]


def leave_out(names: dict[str, int], why: str) -> None:
    """Names kernels that have run unrecorded, with how often each has. `why` goes on from "Left out, because"."""
    if runs and names:
        kernels = [{"name": name, "why": why, "count": count} for name, count in names.items()]
        _server.connection().ask("remark", runs=numbers(), leftOut=kernels)


def note(sentence: str) -> None:
    if runs:
        _server.connection().ask("remark", runs=numbers(), notes=[sentence])
