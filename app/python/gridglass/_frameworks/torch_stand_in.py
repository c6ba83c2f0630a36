"""Answers for `torch.cuda` during a capture on a computer with no GPU."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from types import SimpleNamespace
from typing import Any

import torch

from .. import _recording
from .._errors import Error
from .patching import replaced, wrapped
from .stand_in_streams import Event, Stream
from .torch_tensors import TensorMode, in_mode, is_gpu, is_script

_is_active = False


def is_active() -> bool:
    return _is_active


@contextmanager
def standing_in() -> Iterator[None]:
    global _is_active
    with ExitStack() as stack:
        for name, stand_in in _cuda_functions().items():
            stack.enter_context(replaced(torch.cuda, name, _for_scripts(getattr(torch.cuda, name), stand_in)))
        stack.enter_context(replaced(torch.cuda, "Event", Event))
        stack.enter_context(replaced(torch.cuda, "Stream", Stream))
        stack.enter_context(replaced(torch.cuda, "graph", _refuse_graphs))
        stack.enter_context(replaced(torch.cuda, "CUDAGraph", _refuse_graphs))
        stack.enter_context(replaced(torch, "Generator", _Generator))
        backward = wrapped(torch.autograd.function.BackwardCFunction.apply, in_mode)
        stack.enter_context(replaced(torch.autograd.function.BackwardCFunction, "apply", backward))
        stack.enter_context(TensorMode())
        _is_active = True
        try:
            yield
        finally:
            _is_active = False


def _for_scripts(original: Any, stand_in: Callable[..., Any]) -> Any:
    def call(*arguments: Any, **options: Any) -> Any:
        return stand_in() if is_script(1) else original(*arguments, **options)

    if not isinstance(original, type):
        return call
    # PyTorch derives classes from this one, and asks whether things are of it.
    return type(
        original.__name__,
        (original,),
        {"__new__": lambda own, *_, **__: stand_in() if is_script(1) else object.__new__(own)},
    )


def _cuda_functions() -> dict[str, Callable[[], Any]]:
    def properties() -> Any:
        gpu = _recording.device()
        return SimpleNamespace(
            name=f"{gpu['name']} (simulated)",
            major=_recording.tensor_architecture() // 10,
            minor=_recording.tensor_architecture() % 10,
            total_memory=gpu["memoryBytes"],
            multi_processor_count=gpu["smCount"],
            max_threads_per_multi_processor=gpu["threadsPerSm"],
            regs_per_multiprocessor=gpu["registersPerSm"],
            shared_memory_per_block=48 << 10,
            shared_memory_per_block_optin=gpu["sharedPerBlock"],
            shared_memory_per_multiprocessor=gpu["sharedPerSm"],
            L2_cache_size=gpu["l2Bytes"],
            warp_size=32,
        )

    return {
        "is_available": lambda: True,
        "is_bf16_supported": lambda: _recording.architecture() >= 80,
        "device_count": lambda: 1,
        "current_device": lambda: 0,
        "get_device_properties": properties,
        "get_device_name": lambda: properties().name,
        "get_device_capability": lambda: (properties().major, properties().minor),
        "mem_get_info": lambda: (properties().total_memory,) * 2,
        **dict.fromkeys(["current_stream", "default_stream"], Stream),
        **dict.fromkeys(["stream", "device"], nullcontext),
        **dict.fromkeys(["synchronize", "init", "set_device", "set_stream", "reset_peak_memory_stats"], lambda: None),
    }


class _AnyGenerator(type(torch.Generator)):  # type: ignore[misc]
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, torch._C.Generator)


class _Generator(metaclass=_AnyGenerator):
    def __new__(cls, device: Any = "cpu") -> Any:
        return torch._C.Generator("cpu" if is_gpu(device) else device)


def _refuse_graphs(*_: Any, **__: Any) -> None:
    raise Error("CUDA graphs need a real GPU")
