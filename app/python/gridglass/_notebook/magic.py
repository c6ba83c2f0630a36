"""%%gridglass, a cell that holds a kernel or a whole program. The command line runs it."""

from __future__ import annotations

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from .. import _program, _server
from .._errors import Error
from .._run import Run

# With one of these, a source with main() is not run as a program, and one of its kernels is launched.
_LAUNCH_OPTIONS = {
    "--kernel",
    "--grid",
    "--block",
    "--cluster",
    "--shared",
    "--arg",
    "--set",
    "--expect",
    "--guess",
    "--sample",
}
_RAN, _FAULTED = 0, 3


def run_cell(line: str, cell: str) -> Run:
    """Runs the cell's kernel with the options of `gridglass run`, or its program with those of `gridglass capture`."""
    try:
        options = shlex.split(line)
    except ValueError as error:
        raise Error(f"cannot read the options: {error}") from None
    # The first line stands for %%gridglass, so that a line has the number that the notebook shows beside it.
    source = {"name": "cell.cu", "text": f"// %%gridglass\n{cell}"}
    server = _server.connection()
    names_launch = any(option.partition("=")[0] in _LAUNCH_OPTIONS for option in options)
    is_program = not names_launch and server.ask("hasMain", source=source).fields["hasMain"]
    with tempfile.TemporaryDirectory() as folder:
        path, trace = Path(folder, source["name"]), Path(folder, "cell.ggtrace")
        path.write_text(source["text"], encoding="utf-8")
        start = ["capture"] if is_program else ["run"] if "--guess" in options else ["run", "--guess"]
        command = _program.command(*start, str(path), f"--output={trace}", "-I", str(Path.cwd()), *options)
        done = subprocess.run(
            command,
            env=_program.environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        if done.returncode not in (_RAN, _FAULTED) or not trace.exists():
            raise Error((done.stderr or done.stdout).replace(f"{folder}/", "").removeprefix("gridglass: ").strip())
        loaded = server.ask("load", path=str(trace), includes=[str(Path.cwd()), *_includes_in(options)]).fields
    run = Run(loaded["run"], loaded["device"])
    sys.stdout.write(run.report["output"])
    return run


def _includes_in(options: list[str]) -> list[str]:
    pairs = zip(options, [*options[1:], ""], strict=False)
    return [str(Path(option[2:] or following).absolute()) for option, following in pairs if option.startswith("-I")]


def load_ipython_extension(shell: Any) -> None:
    """Adds %%gridglass to a notebook. `%load_ext gridglass` calls this, and so does `import gridglass` there."""
    from IPython.core.error import UsageError
    from IPython.core.magic import no_var_expand

    def gridglass(line: str, cell: str) -> Run:
        """Runs the CUDA kernel or program in this cell, with options such as --grid 4 --block 32 --device sim:toy."""
        try:
            return run_cell(line, cell)
        except Error as error:
            raise UsageError(str(error)) from None  # A mistake in the CUDA code needs no traceback of Python's.

    # Braces in the options are those of a struct, and not Python's.
    shell.register_magic_function(no_var_expand(gridglass), "cell")


def load_in_running_shell() -> None:
    if (ipython := sys.modules.get("IPython")) and (shell := ipython.get_ipython()):
        load_ipython_extension(shell)
