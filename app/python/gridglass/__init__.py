"""Gridglass shows how CUDA runs. This module records kernels of CUDA C++, Numba, Triton and CuPy.

import gridglass as gg

run = gg.run(kernel, grid, block, a, b)
with gg.capture() as run:
    kernel[grid, block](a, b)
run.export("timeline.svg", view="timeline")
"""

import _gridglass_cuda12  # noqa: F401 - Python has not read the .pth file if the wheel came after its start

from . import _frameworks
from ._api import capture, run
from ._errors import Error, KernelFault
from ._notebook.magic import load_in_running_shell, load_ipython_extension
from ._run import Run

__all__ = ["Error", "KernelFault", "Run", "capture", "load_ipython_extension", "run"]

_frameworks.hook_on_import()
load_in_running_shell()
