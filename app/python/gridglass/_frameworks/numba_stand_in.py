"""Stands in for the GPU that Numba asks for, where there is none. Its device arrays then lie in the host's memory."""

from __future__ import annotations

import ctypes
import sys
import warnings
from contextlib import nullcontext
from types import SimpleNamespace
from typing import Any

import numpy as np
from numba import cuda
from numba.cuda import dispatcher
from numba.cuda.cudadrv import devices, driver

from .. import _memory, _recording, _sources, _unset
from .._errors import Error
from . import numba_builds
from .patching import require, wrap
from .stand_in_streams import Event, Stream

SPEED_WARNINGS = ".*(Grid size .* under-utilization|Host array used in CUDA kernel)"
_RESOURCES = {
    "regs_per_thread": "registers",
    "shared_mem_per_block": "sharedBytes",
    "local_mem_per_thread": "localBytes",
    "const_mem_size": "constantBytes",
}


def install() -> None:
    context = _Context()
    require(devices._runtime, "get_or_create_context", "ensure_context")
    require(driver, "host_to_device", "device_to_host", "device_to_device", "device_memset", "MemoryPointer")
    require(dispatcher._Kernel, "bind", "max_cooperative_grid_blocks", *_RESOURCES)

    devices._runtime.get_or_create_context = lambda _number: context
    devices._runtime.ensure_context = nullcontext
    devices._runtime.reset = lambda: None
    devices._DeviceList.lst = [context.device]
    devices._DeviceList.current = context.device
    # A script that asks is told of a GPU only while it is captured, since only then it has chosen the simulator.
    driver.Driver.is_available = property(lambda _: bool(_recording.runs))
    driver.Driver.get_device = lambda _, devnum=0: context.device
    driver.Driver.get_version = lambda _: (13, 0)

    driver.host_to_device = lambda dst, src, size, stream=0: ctypes.memmove(_target(dst), _address_of(src), size)
    driver.device_to_host = lambda dst, src, size, stream=0: ctypes.memmove(
        _address_of(dst), driver.device_pointer(src), size
    )
    driver.device_to_device = lambda dst, src, size, stream=0: ctypes.memmove(
        _target(dst), driver.device_pointer(src), size
    )
    driver.device_memset = lambda dst, val, size, stream=0: ctypes.memset(_target(dst), val, size)
    driver._to_core_stream = lambda stream: stream
    cuda.event_elapsed_time = Event.elapsed_time
    cuda.profile_start = cuda.profile_stop = lambda: None
    cuda.profiling = nullcontext
    cuda.detect = _detect
    wrap(cuda, "device_array", _allocate_unset)
    wrap(cuda, "device_array_like", _allocate_unset)
    # These would come with nearly every small launch, and are about a GPU that is not there.
    warnings.filterwarnings("ignore", SPEED_WARNINGS)

    dispatcher._Kernel.bind = lambda _: None
    dispatcher._Kernel.max_threads_per_block = property(_largest_block)
    dispatcher._Kernel.max_cooperative_grid_blocks = _blocks_on_gpu
    for name, key in _RESOURCES.items():
        setattr(dispatcher._Kernel, name, property(lambda kernel, key=key: _occupancy(kernel)["resources"][key]))  # type: ignore[misc]
    wrap(dispatcher.ForAll, "_compute_thread_per_block", _block_for_all)


def _detect() -> bool:
    print(f"Found no GPU, and Gridglass stands in with the {_Context.device.name}.")
    return True


def _allocate_unset(allocate: Any, *arguments: Any, **options: Any) -> Any:
    array = allocate(*arguments, **options)
    if array.size and _sources.users_frame() is sys._getframe(2):  # What Numba allocates is not the user's to set.
        start = driver.device_pointer(array)
        _unset.add(range(start, start + array.nbytes), array.gpu_data.owner)
    return array


def _target(device: Any) -> int:
    address = int(driver.device_pointer(device))
    _unset.forget(address)
    return address


def _address_of(host: Any) -> int:
    return int(driver.host_pointer(host, readonly=True))


def _occupancy(kernel: Any, threads: int = 32, shared: int = 0) -> dict[str, Any]:
    return _recording.occupancy(numba_builds.source_of(kernel)["prebuilt"]["ptx"], threads, shared)


def _largest_block(kernel: Any) -> int:
    return next((size for size in range(1024, 32, -32) if _occupancy(kernel, size)["blocksPerSm"] > 0), 32)


def _blocks_on_gpu(kernel: Any, blockdim: Any, dynsmemsize: int = 0) -> int:
    return int(_occupancy(kernel, int(np.prod(blockdim)), dynsmemsize)["blocksPerSm"] * _recording.device()["smCount"])


def _block_for_all(_ask_driver: Any, launch: Any, specialized: Any) -> int:
    """As the driver does, takes the largest block among those that fill an SM best."""
    kernel = next(iter(specialized.overloads.values()))
    sizes = range(1024, 0, -128)
    return int(
        launch.thread_per_block or max(sizes, key=lambda n: n * _occupancy(kernel, n, launch.sharedmem)["blocksPerSm"])
    )


class _Device:
    id = 0
    uuid = "simulated"
    supports_float16 = True

    @property
    def name(self) -> str:
        return f"{_recording.device()['name']} (simulated)"

    @property
    def compute_capability(self) -> tuple[int, int]:
        return divmod(_recording.architecture(), 10)

    @property
    def supports_bfloat16(self) -> bool:
        return _recording.architecture() >= 80

    @property
    def supports_fp8(self) -> bool:
        return _recording.architecture() >= 89

    def __getattr__(self, attribute: str) -> int:
        gpu = _recording.device()
        known = {
            "WARP_SIZE": 32,
            "MAX_THREADS_PER_BLOCK": 1024,
            "MAX_BLOCK_DIM_X": 1024,
            "MAX_BLOCK_DIM_Y": 1024,
            "MAX_BLOCK_DIM_Z": 64,
            "MAX_GRID_DIM_X": 2**31 - 1,
            "MAX_GRID_DIM_Y": 65535,
            "MAX_GRID_DIM_Z": 65535,
            "MAX_SHARED_MEMORY_PER_BLOCK": 48 << 10,
            "MAX_SHARED_MEMORY_PER_BLOCK_OPTIN": gpu["sharedPerBlock"],
            "MAX_SHARED_MEMORY_PER_MULTIPROCESSOR": gpu["sharedPerSm"],
            "MAX_REGISTERS_PER_BLOCK": gpu["registersPerSm"],
            "MAX_REGISTERS_PER_MULTIPROCESSOR": gpu["registersPerSm"],
            "MAX_THREADS_PER_MULTIPROCESSOR": gpu["threadsPerSm"],
            "MAX_THREADS_PER_MULTI_PROCESSOR": gpu["threadsPerSm"],
            "MAX_BLOCKS_PER_MULTIPROCESSOR": gpu["blocksPerSm"],
            "MULTIPROCESSOR_COUNT": gpu["smCount"],
            "COMPUTE_CAPABILITY_MAJOR": gpu["major"],
            "COMPUTE_CAPABILITY_MINOR": gpu["minor"],
            "TOTAL_CONSTANT_MEMORY": gpu["constantBytes"],
            "L2_CACHE_SIZE": gpu["l2Bytes"],
            "CLOCK_RATE": 1000 * gpu["clockMhz"],
            "GLOBAL_MEMORY_BUS_WIDTH": gpu["memoryBusBits"],
            "ASYNC_ENGINE_COUNT": gpu["copyEngines"],
            **dict.fromkeys(["COOPERATIVE_LAUNCH", "CAN_MAP_HOST_MEMORY", "MANAGED_MEMORY", "UNIFIED_ADDRESSING"], 1),
            "KERNEL_EXEC_TIMEOUT": 0,
        }
        if attribute not in known:
            raise AttributeError(f"the simulated GPU has no {attribute}")
        return int(known[attribute])

    def reset(self) -> None: ...
    def __enter__(self) -> None: ...
    def __exit__(self, *_: object) -> None: ...

    def __repr__(self) -> str:
        return f"<CUDA device 0 '{self.name}'>"


class _HostMemory(bytearray):
    """Pinned and managed memory is a buffer to NumPy, and a device pointer to Numba."""

    pointer: Any
    __cuda_memory__ = True

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__dict__["pointer"], name)


class _Context:
    device = _Device()
    deallocations = SimpleNamespace(clear=lambda: None)
    defer_cleanup = staticmethod(nullcontext)
    create_event = Event
    create_stream = create_external_stream = Stream
    get_default_stream = get_legacy_default_stream = get_per_thread_default_stream = Stream

    def memalloc(self, size: int) -> Any:
        if size > _recording.device()["memoryBytes"]:
            raise Error(f"an array of {size:,} bytes does not fit the memory of the {self.device.name}")
        memory = np.zeros(size, np.uint8)
        _memory.remember(memory)
        return self.mempin(memory, memory.ctypes.data, size)

    def mempin(self, owner: Any, pointer: int, size: int, mapped: bool = False) -> Any:
        return driver.MemoryPointer(self, driver.binding.CUdeviceptr(pointer), size, owner=owner)

    def memhostalloc(self, size: int, **_: Any) -> _HostMemory:
        memory = _HostMemory(size)
        whole = np.frombuffer(memory, np.uint8)
        memory.pointer = self.mempin(whole, whole.ctypes.data, size)
        return memory

    memallocmanaged = memhostalloc

    def get_memory_info(self) -> Any:
        return driver.MemoryInfo(free=_recording.device()["memoryBytes"], total=_recording.device()["memoryBytes"])

    def synchronize(self) -> None: ...
    def reset(self) -> None: ...
