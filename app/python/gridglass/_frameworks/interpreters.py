"""Numba and Triton each have a variable that makes them run kernels as Python. Gridglass takes the place of that."""

import os

from .. import _unseen

NUMBA, TRITON = "NUMBA_ENABLE_CUDASIM", "TRITON_INTERPRET"

_SWITCHES = {"numba": NUMBA, "numba.cuda": NUMBA, "triton": TRITON}  # By the module that reads each
_hidden: dict[str, str] = {}


def hide_switch_of(module: str) -> None:
    """Is called before the module is imported."""
    if (switch := _SWITCHES.get(module)) and switch in os.environ:
        _hidden[switch] = os.environ.pop(switch)


def show_switch_of(module: str) -> None:
    """Scripts look at Triton's themselves. Numba's stays hidden, since Numba reads it again whenever it compiles."""
    if module == "triton" and TRITON in _hidden:
        os.environ[TRITON] = _hidden.pop(TRITON)


def is_asked_for(switch: str) -> bool:
    return os.environ.get(switch, _hidden.get(switch, "0")).lower() in ("1", "true", "on", "yes")


def leave_out(kernel: str, switch: str) -> None:
    _unseen.count(kernel, f"they do not compile, and {switch} had them run as Python")
