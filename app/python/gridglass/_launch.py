"""Hands one launch to the program, whichever framework it comes from."""

from __future__ import annotations

import sys
import time
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from . import _recording, _server, _sources, _unseen
from ._arrays import ELEMENTS, Array
from ._errors import Error, KernelFault, text_of
from ._memory import Memory
from ._sizes import Axes

Argument = Array | bytes | str  # The text is a number, which the program converts to its parameter's type.

_MOST_COPIED_BYTES = 2 << 30
_FIRST_REPEATS, _SECONDS_FOR_REPEATS = 16, 5.0

simulated_ns = 0.0  # How long all launches so far would have taken
repeats: Counter[object] = Counter()  # These two are by kernel and shape.
seconds_spent: Counter[object] = Counter()
_checked: set[object] = set()


@dataclass
class Launch:
    kernel: dict[str, Any]  # The source, and what else app/serve/launch_request.h takes to compile it
    grid: Axes
    block: Axes
    shared: int
    arguments: list[Argument]
    names: list[str] = field(default_factory=list)  # Of the arguments, where they are known
    may_leave_views: bool = False  # Whether a view is only a place to start from, as in Triton
    cluster: Axes = (1, 1, 1)
    # By their positions, the arrays that are passed as tensor maps. core/launch/tensor_map.h names the fields.
    tensor_maps: dict[int, dict[str, Any]] = field(default_factory=dict)


@dataclass
class Parameters:
    """A Python kernel's arguments as its PTX takes them."""

    descriptions: list[dict[str, Any]] = field(default_factory=list)
    arguments: list[Argument] = field(default_factory=list)
    tensor_maps: dict[int, dict[str, Any]] = field(default_factory=dict)

    def add(
        self, name: str, element: str, value: Argument, *, is_pointer: bool = False, is_implied: bool = False
    ) -> None:
        kind = {"element": ELEMENTS.index(element), "isPointer": is_pointer, "isImplied": is_implied}
        self.descriptions.append({"name": name, **kind})
        self.arguments.append(value)

    def launch(self, source: dict[str, Any], grid: Axes, block: Axes, shared: int) -> Launch:
        built = {**source["prebuilt"], "parameters": self.descriptions}
        names = [description["name"] for description in self.descriptions]
        kernel = {"source": {**source, "prebuilt": built}}
        return Launch(kernel, grid, block, shared, self.arguments, names, tensor_maps=self.tensor_maps)


def run_alone(launch: Launch) -> None:
    """Runs a launch that its framework cannot run, and puts the results into its arrays."""
    _ask(launch, gives_results=True)


def run_beside(name: str, shape: object, describe: Callable[[], Launch], run_natively: Callable[[], object]) -> None:
    """Records a launch on a copy of its memory, and then lets the framework run it as usual."""
    sight = (name, shape)
    if _recording.runs and not _recording.is_trial():
        repeats[sight] += 1
        start = time.monotonic()
        try:
            if repeats[sight] > _FIRST_REPEATS and seconds_spent[sight] > _SECONDS_FOR_REPEATS:
                raise Error("many launches of the same shape have been recorded already")
            _ask(describe(), gives_results=False)
        except KernelFault:
            raise
        except Error as cause:
            _unseen.count(name, str(cause))
        if repeats[sight] > 1:  # The first one's time goes into compiling.
            seconds_spent[sight] += time.monotonic() - start  # type: ignore[assignment]
    with _unseen.ignoring():
        run_natively()


def _ask(launch: Launch, *, gives_results: bool, takes_whole: bool = False) -> None:
    global simulated_ns
    arrays = [argument for argument in launch.arguments if isinstance(argument, Array)]
    memory = Memory(arrays, takes_whole=takes_whole)
    if not gives_results and memory.size > _MOST_COPIED_BYTES:
        raise Error("its arrays are larger than 2 GiB, which is too much to copy")
    names = launch.names or [f"Argument {k}" for k in range(len(launch.arguments))]
    named = zip(names, launch.arguments, strict=True)
    notes = [memory.note_on(name, argument) for name, argument in named if isinstance(argument, Array)]
    if takes_whole:
        notes.append("The kernel reaches beyond a view that it was given, into the array that the view is cut from.")
    may_try_again = launch.may_leave_views and not takes_whole and Memory(arrays, takes_whole=True).size > memory.size
    caller = _sources.users_frame()

    reply = _server.connection().ask(
        "launch",
        memory.read(),
        **launch.kernel,
        device=_recording.device()["id"],
        runs=[] if _recording.is_trial() else _recording.numbers(),
        grid=launch.grid,
        block=launch.block,
        cluster=launch.cluster,
        shared=launch.shared,
        arguments=[
            {**_described(argument, memory), "tensorMap": launch.tensor_maps.get(k)}
            for k, argument in enumerate(launch.arguments)
        ],
        buffers=[buffer.description() for buffer in memory.buffers],
        place={"file": _sources.name_of(caller.f_code.co_filename), "line": caller.f_lineno or 0},
        notes=list(filter(None, notes)),
        givesResults=gives_results,
        isEstimate=_recording.is_trial(),
        mayTryAgain=may_try_again,
        tellsHazards=_is_first_unrecorded(launch),
    )
    fault = reply.fields.get("fault")
    if fault and may_try_again and fault["kind"] == "out-of-bounds":
        _ask(launch, gives_results=gives_results, takes_whole=True)
        return
    if gives_results or fault:
        sys.stdout.write(reply.fields["output"])
    if fault:
        fault["fix"] = fault["fix"].replace("as the third value in <<<...>>>", "with shared=")
        fault["fix"] = fault["fix"].replace("--timeout", "timeout= or --timeout")
        raise KernelFault(fault, _recording.runs[-1] if _recording.runs else None, launch.kernel["source"])
    for hazard in reply.fields.get("hazards", []):
        text = text_of(hazard, launch.kernel["source"])
        warnings.warn_explicit(text, RuntimeWarning, caller.f_code.co_filename, caller.f_lineno or 0)
    simulated_ns += reply.fields["durationNs"]
    memory.write(dict(zip(reply.fields["changed"], reply.payloads, strict=True)))


def _is_first_unrecorded(launch: Launch) -> bool:
    """Outside a run, only the first launch of a kernel in each shape is checked, so that loops stay quick."""
    if _recording.runs or _recording.is_trial():
        return False
    sight = hash((launch.kernel["source"]["prebuilt"]["ptx"], launch.grid, launch.block))
    is_first = sight not in _checked
    _checked.add(sight)
    return is_first


def _described(argument: Argument, memory: Memory) -> dict[str, Any]:
    if isinstance(argument, Array):
        return {"pointer": memory.pointer_to(argument, argument.address)} if argument.span else {"bytes": [0] * 8}
    return {"bytes": list(argument)} if isinstance(argument, bytes) else {"number": argument}
