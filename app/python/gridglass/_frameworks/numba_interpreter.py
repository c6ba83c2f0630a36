"""With NUMBA_ENABLE_CUDASIM set, gives Numba's own simulator the kernels that do not compile."""

from typing import Any

from numba.cuda import dispatcher

from . import interpreters
from .patching import kinds_of, replaced, wrap


def install() -> None:
    if interpreters.is_asked_for(interpreters.NUMBA):
        wrap(dispatcher._LaunchConfiguration, "__call__", _launch)


def _launch(launch: Any, configuration: Any, *values: Any) -> None:
    try:
        launch(configuration, *values)
    except Exception as error:
        if not kinds_of(error) & {"NumbaError", "UnsupportedBytecodeError"}:
            raise
        _interpret(configuration, values)


def _interpret(configuration: Any, values: tuple[Any, ...]) -> None:
    from numba.cuda.simulator.kernel import FakeCUDAKernel

    def call(function: Any, *arguments: Any) -> Any:
        return FakeCUDAKernel(function.py_func, device=True)(*arguments)

    interpreters.leave_out(configuration.dispatcher.__name__, interpreters.NUMBA)
    copies = {k: value.copy_to_host() for k, value in enumerate(values) if hasattr(value, "copy_to_host")}
    kernel = FakeCUDAKernel(configuration.dispatcher.py_func, device=False)
    with replaced(dispatcher.CUDADispatcher, "__call__", call):
        configured = kernel[configuration.griddim, configuration.blockdim, 0, configuration.sharedmem]
        configured(*(copies.get(k, value) for k, value in enumerate(values)))
    for k, copy in copies.items():
        values[k].copy_to_device(copy)
