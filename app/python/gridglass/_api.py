"""The two ways to record: one launch, or all that a block of code launches."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from . import _cuda_source, _driver, _frameworks, _launch, _recording, _server, _sources, _unseen
from ._errors import Error
from ._run import Run
from ._sizes import axes_of, whole_number

Size = int | Sequence[int]


def run(
    kernel: Any,
    grid: Any,
    block: Size | None,
    *arguments: Any,
    shared: int = 0,
    cluster: Size | None = None,
    device: str | None = None,
    name: str | None = None,
    timeout: float | None = None,
    **options: Any,
) -> Run:
    """Runs one launch, and updates its arrays in place.

    `kernel` is CUDA source, the path of a .cu file, or a kernel of Numba, Triton or CuPy. `name` chooses among several
    kernels in a source. For Triton, `grid` may be a function, `block` may be None, and `options` are the kernel's
    keyword arguments. `device` is "gpu" or a simulated GPU such as "sim:t4". `timeout` stops a launch that takes more
    seconds. `cluster` gives CUDA source the size of its clusters, in blocks.
    """
    with _recorded(_opened(device, timeout, is_one_launch=True)) as recorded:
        if isinstance(kernel, str | os.PathLike):
            if options:
                raise Error(
                    f"a CUDA kernel takes its arguments in order, and not by a name such as {next(iter(options))}"
                )
            sizes = axes_of(grid, "grid"), axes_of(block, "block")
            launch = _cuda_source.launch_of(kernel, name, *sizes, whole_number(shared, "shared"), arguments)
            launch.cluster = axes_of(1 if cluster is None else cluster, "cluster")
            _launch.run_alone(launch)
        elif cluster is not None:
            raise Error("`cluster` is only for CUDA source; other kernels take their clusters from their framework")
        else:
            _frameworks.runner_of(kernel)(kernel, grid, block, arguments, whole_number(shared, "shared"), options)
    if not recorded.report["launches"]:
        causes = [kernel["why"] for kernel in recorded.report["program"]["leftOut"]] or ["its grid is empty"]
        raise Error(f"the launch was not recorded, because {causes[0]}")
    return recorded


@contextmanager
def capture(device: str | None = None, timeout: float | None = None) -> Iterator[Run]:
    """Records each launch of Numba, Triton or CuPy inside the `with` block. With no GPU, the simulator runs them."""
    with watched(_opened(device, timeout, is_one_launch=False)) as recorded:
        yield recorded


@contextmanager
def watched(recorded: Run) -> Iterator[Run]:
    """Also notes the kernels that are left out, or with no GPU, lets the frameworks believe in one."""
    is_outermost = not _recording.runs
    with _recorded(recorded), ExitStack() as stack:
        if is_outermost and _driver.has_gpu():
            _unseen.listen()
            stack.callback(_unseen.stop_listening)
        stack.enter_context(_frameworks.capturing())
        yield recorded


@contextmanager
def _recorded(recorded: Run) -> Iterator[Run]:
    _unseen.hand_in()
    _launch.repeats.clear()
    _launch.seconds_spent.clear()
    _recording.runs.append(recorded)
    try:
        yield recorded
    finally:
        try:
            _unseen.hand_in()
        finally:
            _recording.runs.remove(recorded)


def _opened(device: str | None, timeout: float | None, *, is_one_launch: bool) -> Run:
    if timeout is not None and not timeout > 0:
        raise Error(f"timeout must be more than 0 seconds, and is {timeout}")
    chosen = _recording.device_named(device) if device is not None else _recording.device()
    caller = _sources.users_frame()
    script = _sources.source_of(caller.f_code.co_filename, caller.f_globals)
    reply = _server.connection().ask(
        "open", device=chosen["id"], script=script, isOneLaunch=is_one_launch, timeout=timeout
    )
    return Run(reply.fields["run"], chosen)
