"""Checks which Numba this is, before anything is imported that only NVIDIA's package has."""

import sys
from typing import Any

from numba import cuda

from .._errors import Error


def install() -> None:
    if "numba.cuda.simulator_init" in sys.modules:
        raise Error("it was imported with NUMBA_ENABLE_CUDASIM set, before Gridglass was; import Gridglass first")
    if getattr(cuda, "implementation", "") != "NVIDIA":
        raise Error("they need NVIDIA's package, which `pip install numba-cuda[cu13]` installs")
    from . import numba_launches

    numba_launches.install()


def run(*launch: Any) -> None:
    from . import numba_launches

    numba_launches.run(*launch)
