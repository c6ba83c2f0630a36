"""Streams and events for a computer with no GPU, where each launch has ended when it returns."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .. import _launch, _recording

_NOTICE = (
    "There is no GPU, so the times that the script takes with events or do_bench are not measured on one. "
    "They are modelled for its own kernels, and those of this CPU for PyTorch's operations."
)
_CALL_NS = 1000  # So that no two events fall together, and no script divides by zero

host_ns = 0.0  # What PyTorch's operations have taken
_has_told = False


def now_ms() -> float:
    global host_ns
    host_ns += _CALL_NS
    return (_launch.simulated_ns + host_ns) / 1e6


def tell_of_model() -> None:
    global _has_told
    _recording.note(_NOTICE)
    if not _has_told:
        print(f"gridglass: {_NOTICE}", file=sys.stderr)
    _has_told = True


class Stream:
    handle = cuda_stream = 0

    def __init__(self, *_: Any, **__: Any) -> None: ...
    def synchronize(self, *_: Any) -> None: ...

    wait_stream = wait_event = synchronize

    def query(self) -> bool:
        return True

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record()
        return event

    @contextmanager
    def auto_synchronize(self) -> Iterator[Stream]:
        yield self

    def add_callback(self, callback: Any, arg: Any = None) -> None:
        callback(self, 0, arg)

    def __int__(self) -> int:
        return 0

    def __enter__(self) -> Stream:  # noqa: PYI034 - Self needs Python 3.11
        return self

    def __exit__(self, *_: object) -> None: ...


class Event:
    def __init__(self, *_: Any, **__: Any) -> None:
        self._ms: float | None = None

    def record(self, stream: Any = None) -> None:
        self._ms = now_ms()

    def wait(self, stream: Any = None) -> None: ...

    synchronize = wait

    def query(self) -> bool:
        return True

    def elapsed_time(self, end: Event) -> float:
        if self._ms is None or end._ms is None:
            raise ValueError("both events must be recorded before the time between them can be had")
        tell_of_model()
        return end._ms - self._ms
