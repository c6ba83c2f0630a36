"""Runs a script for `gridglass capture`, as Python itself would."""

import os
import signal
import sys
import types
from pathlib import Path

from . import _api, _recording, _server
from ._errors import without_libraries
from ._run import Run


def main() -> None:
    """The arguments are the folder with the program's pipes, the script, and the script's own."""
    _server.attach(Path(sys.argv[1]))
    sys.argv = sys.argv[2:]
    script = Path(sys.argv[0]).absolute()
    sys.path[0] = str(script.resolve().parent)
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = str(script)
    run = Run(0, _recording.device_named(None))
    try:
        with _api.watched(run):
            exec(compile(script.read_bytes(), script, "exec", dont_inherit=True), vars(module))  # noqa: S102
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.kill(os.getpid(), signal.SIGINT)
    except Exception as error:  # noqa: BLE001 - it is the script's, and is printed as Python would
        _print_without_own_frames(error, str(script))
        sys.exit(1)


def _print_without_own_frames(error: Exception, script: str) -> None:
    told = without_libraries(error)
    files = [frame.filename for frame in told.stack]
    del told.stack[: files.index(script) if script in files else len(files)]
    sys.stderr.writelines(told.format())
