"""The driver that Triton gets where it finds none of its own. It compiles for the simulated GPU, and loads nothing."""

from __future__ import annotations

import sys
from types import SimpleNamespace
from typing import Any

import triton
from triton.backends import backends
from triton.backends.compiler import GPUTarget
from triton.compiler.compiler import CompiledKernel

from .. import _driver, _recording
from .patching import wrap
from .stand_in_streams import Event, Stream

_devices: list[str] = []  # Triton keeps compiled kernels by the number of a device, so each simulated GPU has one.


def install() -> None:
    wrap(sys.modules["triton.runtime.driver"], "_create_driver", _create)
    wrap(CompiledKernel, "_init_handles", _load)


def is_active() -> bool:
    return isinstance(triton.runtime.driver.active, _Driver)


def target() -> GPUTarget:
    """What Triton is to compile for, so that the device that is recording can run it."""
    return GPUTarget("cuda", _recording.tensor_architecture(), 32)


def _create(create: Any) -> Any:
    return create() if _driver.has_gpu() and any(it.driver.is_active() for it in backends.values()) else _Driver()


def _load(load: Any, kernel: Any) -> None:
    """Scripts size their grids by a kernel's registers, which the program knows."""
    is_new = kernel.module is None
    load(kernel)
    if is_new and is_active():
        resources = _recording.occupancy(kernel.asm["ptx"])["resources"]
        kernel.n_regs, kernel.n_spills = resources["registers"], resources["spillBytes"] // 4


class Launcher:
    """Its launches are all taken by triton_launches.py."""

    def __init__(self, *_: Any) -> None: ...
    def __call__(self, *_: Any) -> None: ...


class _Utilities:
    def load_binary(self, name: str, cubin: bytes, shared: int, device: int) -> tuple[Any, ...]:
        """Gives the module, the function, its registers and spills, and the most threads that its block may have."""
        return name, name, 0, 0, 1024

    def unload_module(self, _module: object) -> None: ...

    def get_device_properties(self, _device: int | None = None) -> dict[str, int]:
        gpu = _recording.device()
        bus = gpu["memoryBusBits"]
        return {
            "max_shared_mem": gpu["sharedPerBlock"],
            "max_num_regs": gpu["registersPerSm"],
            "multiprocessor_count": gpu["smCount"],
            "warpSize": 32,
            "sm_clock_rate": 1000 * gpu["clockMhz"],
            "mem_clock_rate": round(gpu["memoryGbPerSecond"] * 4e6 / bus) if bus else 0,
            "mem_bus_width": bus,
        }


class _Driver:
    utils = _Utilities()
    launcher_cls = Launcher

    def get_current_device(self) -> int:
        if _recording.device()["id"] not in _devices:
            _devices.append(_recording.device()["id"])
        return _devices.index(_recording.device()["id"])

    def set_current_device(self, _device: int) -> None: ...

    def get_current_stream(self, _device: int | None = None) -> int:
        return 0

    def get_current_target(self) -> GPUTarget:
        return target()

    def get_device_capability(self, _device: int | None = None) -> tuple[int, int]:
        return divmod(_recording.tensor_architecture(), 10)

    def get_active_torch_device(self) -> Any:
        import torch

        from . import torch_stand_in

        return torch.device("cuda", 0) if torch_stand_in.is_active() else torch.device("cpu")

    def get_device_interface(self) -> Any:
        return SimpleNamespace(Event=Event, Stream=Stream, synchronize=lambda: None)

    def get_benchmarker(self) -> Any:
        return triton.testing.do_bench
