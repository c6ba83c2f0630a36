"""A recorded run, and what can be made of it."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import weakref
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _program, _server
from ._errors import Error
from ._notebook.figure import Figure

_BLOCK_RECORD = np.dtype([("startNs", "<i8"), ("endNs", "<i8"), ("sm", "<i4"), ("exitSm", "<i4")])


class Run:
    """What `gridglass.run` or `gridglass.capture` has recorded."""

    __module__ = "gridglass"

    def __init__(self, number: int, device: dict[str, Any]) -> None:
        self._connection = _server.connection()
        self._number = number
        self._device = device
        self._report: dict[str, Any] | None = None
        weakref.finalize(self, self._connection.forgotten.append, number)

    def _ask(self, what: str, **fields: Any) -> _server.Reply:
        return self._connection.ask(what, run=self._number, **fields)

    @property
    def report(self) -> dict[str, Any]:
        """What the command line prints with --json."""
        if self._report is None:
            self._report = json.loads(self._ask("report").payloads[0])
        return self._report

    @property
    def findings(self) -> list[dict[str, Any]]:
        """The report's faults, hazards and advice, the gravest first."""
        return list(self.report["findings"])

    def blocks(self, launch: int = 0) -> npt.NDArray[np.void]:
        """A launch's blocks in linear order, with the fields `sm`, `startNs`, `endNs` and `exitSm`."""
        if launch < 0:
            raise Error(f"there is no launch {launch}: they are counted from 0")
        return np.frombuffer(self._ask("blocks", launch=launch).payloads[0], _BLOCK_RECORD)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .ggtrace file, which the window and the command line open."""
        if Path(path).suffix.lower() != ".ggtrace":
            raise Error(f"a trace's name ends in .ggtrace, and {path} does not; `export` writes figures and tables")
        self._ask("save", path=str(Path(path).absolute()))

    def export(self, path: str | os.PathLike[str], view: str | None = None, **options: object) -> None:
        """Writes a figure, a page or a table, as `gridglass export` does. `no_legend=True` stands for --no-legend."""
        flags = []
        for name, given in {"view": view, **options}.items():
            flag = "--" + name.replace("_", "-")
            for value in given if isinstance(given, list) else [given]:
                if value is not None and value is not False:
                    flags.append(flag if value is True else f"{flag}={value}")
        with tempfile.TemporaryDirectory() as folder:
            trace = Path(folder, "run.ggtrace")
            self.save(trace)
            command = _program.command("export", str(trace), f"--output={os.fspath(path)}", *flags)
            done = subprocess.run(command, env=_program.environment(), capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise Error(done.stderr.removeprefix("gridglass: ").strip())
        sys.stderr.write(done.stderr)

    def show(self) -> None:
        """Opens the run in the window, and returns. The window stays when Python ends."""
        folder = Path(tempfile.mkdtemp(prefix="gridglass-"))
        self.save(folder / "run.ggtrace")
        # The trace must last until the window has read it, which may be after this process has ended.
        then_tidy = ["sh", "-c", '"$@"; code=$?; rm -r "$0"; exit $code', str(folder)]
        with tempfile.TemporaryFile("w+") as errors:
            window = subprocess.Popen(
                then_tidy + _program.command(str(folder / "run.ggtrace")),
                env=_program.environment(),
                stdin=subprocess.DEVNULL,
                stdout=errors,
                stderr=errors,
                start_new_session=True,
            )
            try:
                code = window.wait(timeout=1.5)
            except subprocess.TimeoutExpired:
                return
            if code != 0:
                errors.seek(0)
                raise Error(errors.read().removeprefix("gridglass: ").strip())

    def figure(self, view: str | None = None, *, launch: int | None = None, sliders: bool = True) -> Figure:
        """What a notebook shows of the run, with a choice. `view` may name several, with commas between them."""
        return Figure(self, view, launch, sliders)

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        return self.figure()._repr_mimebundle_()

    def __str__(self) -> str:
        """The report in words."""
        return self._ask("text").payloads[0].decode(errors="replace").rstrip()

    def __repr__(self) -> str:
        kernels = ", ".join(dict.fromkeys(launch["kernel"] for launch in self.report["launches"]))
        return f"<gridglass.Run of {kernels or 'no kernel'}, {self.report['origin']} on {self._device['name']}>"
