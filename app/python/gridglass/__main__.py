"""The `gridglass` command of a wheel, and `python -m gridglass`."""

import os
import signal
import sys

from . import _program


def main() -> None:
    """Becomes the program, so that signals and the exit code need no passing on."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    command = _program.command(*sys.argv[1:])
    try:
        os.execve(command[0], command, _program.environment())
    except OSError as error:
        sys.exit(f"gridglass: cannot start {command[0]}: {error}")


if __name__ == "__main__":
    main()
