"""Lets a script use `device="cuda"` on a computer with no GPU. Such a tensor lies on the CPU, and carries a mark."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from types import SimpleNamespace
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils import _device

from .. import _memory, _recording, _sources, _unseen
from .._errors import Error
from . import stand_in_streams
from .patching import replaced, wrapped
from .stand_in_streams import Event, Stream

_ON_CPU = "they are PyTorch's own operations, which ran on the CPU"
_GPU = torch.device("cuda", 0)
_MARK = "stands_for_gpu_memory"
_ADDING_UP = {"matmul", "__matmul__", "mm", "bmm", "addmm", "linear", "layer_norm", "rms_norm", "group_norm"}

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
        backward = wrapped(torch.autograd.function.BackwardCFunction.apply, _in_mode)
        stack.enter_context(replaced(torch.autograd.function.BackwardCFunction, "apply", backward))
        stack.enter_context(_Mode())
        _is_active = True
        try:
            yield
        finally:
            _is_active = False


def _in_mode(function: Any, *arguments: Any) -> Any:
    """PyTorch leaves a mode while it runs `backward`, in which the script's own code may run again."""
    with _Mode():
        for gradient in _tensors_in(arguments):
            _mark(gradient)
        return function(*arguments)


def _is_script(depth: int) -> bool:
    """Whether the caller is not PyTorch itself, which must go on seeing the CPU."""
    frame = sys._getframe(depth + 1)
    while frame.f_code.co_name == "__torch_function__" and frame.f_back:  # Another mode has passed the call on.
        frame = frame.f_back
    return _sources.package_of(frame) != "torch"


def _for_scripts(original: Any, stand_in: Callable[..., Any]) -> Any:
    def call(*arguments: Any, **options: Any) -> Any:
        return stand_in() if _is_script(1) else original(*arguments, **options)

    if not isinstance(original, type):
        return call
    # PyTorch derives classes from this one, and asks whether things are of it.
    return type(
        original.__name__,
        (original,),
        {"__new__": lambda own, *_, **__: stand_in() if _is_script(1) else object.__new__(own)},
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


def _tensors_in(values: Any) -> list[Any]:
    if isinstance(values, torch.Tensor):
        return [values] if values.layout == torch.strided else []
    return [tensor for value in values for tensor in _tensors_in(value)] if isinstance(values, list | tuple) else []


def _is_marked(tensor: Any) -> bool:
    return tensor.layout == torch.strided and hasattr(tensor.untyped_storage(), _MARK)


def _mark(tensor: Any) -> None:
    setattr(tensor.untyped_storage(), _MARK, True)


def _is_gpu(device: Any) -> bool:
    return isinstance(device, int) or (isinstance(device, str | torch.device) and torch.device(device).type == "cuda")


def _moved(tensor: Any, convert: Callable[[], Any], *, to_gpu: bool) -> Any:
    """A move between the host and a GPU makes a copy, which later writes to either side do not reach."""
    result = convert()
    if _is_marked(tensor) != to_gpu and result.untyped_storage() is tensor.untyped_storage():
        result = result.clone()
    if to_gpu:
        _mark(result)
    return result


def _to(tensor: Any, *arguments: Any, **options: Any) -> Any:
    first = arguments[0] if arguments else options.get("device")
    if isinstance(first, torch.Tensor):
        return _moved(tensor, lambda: tensor.to(*arguments, **options), to_gpu=_is_marked(first))
    if not isinstance(first, int | str | torch.device):
        return _moved(tensor, lambda: tensor.to(*arguments, **options), to_gpu=_is_marked(tensor))
    options.pop("device", None)
    return _moved(
        tensor, lambda: tensor.to("cpu" if _is_gpu(first) else first, *arguments[1:], **options), to_gpu=_is_gpu(first)
    )


def _cuda_array_interface(tensor: Any) -> dict[str, Any]:
    return {**tensor.detach().numpy().__array_interface__, "version": 2}


def _in_float32(function: Any, arguments: Any, options: dict[str, Any]) -> Any:
    """A GPU adds up reals of 16 bits in 32. The CPU may not, and its error would be blamed on the script's kernel."""
    narrow = {tensor.dtype for tensor in _tensors_in([arguments, list(options.values())])}
    if narrow not in ({torch.float16}, {torch.bfloat16}):
        return function(*arguments, **options)

    def widened(value: Any) -> Any:
        return value.float() if isinstance(value, torch.Tensor) else value

    return function(*map(widened, arguments), **{key: widened(it) for key, it in options.items()}).to(narrow.pop())


class _AnyGenerator(type(torch.Generator)):  # type: ignore[misc]
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, torch._C.Generator)


class _Generator(metaclass=_AnyGenerator):
    def __new__(cls, device: Any = "cpu") -> Any:
        return torch._C.Generator("cpu" if _is_gpu(device) else device)


def _refuse_graphs(*_: Any, **__: Any) -> None:
    raise Error("CUDA graphs need a real GPU")


_METHODS: dict[Any, Callable[..., Any]] = {
    torch.Tensor.to: _to,
    torch.Tensor.cuda: lambda tensor, *_, **__: _to(tensor, _GPU),
    torch.Tensor.cpu: lambda tensor, **_: _to(tensor, "cpu"),
    torch.Tensor.pin_memory: lambda tensor, *_: tensor.clone(),
}
# What a script is told of a tensor that has the mark
_PROPERTIES: dict[Any, Callable[[Any], Any]] = {
    torch.Tensor.device.__get__: lambda _: _GPU,
    torch.Tensor.is_cuda.__get__: lambda _: True,
    torch.Tensor.is_cpu.__get__: lambda _: False,
    torch.Tensor.get_device: lambda _: 0,
}


class _Mode(TorchFunctionMode):  # type: ignore[misc]
    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        options = dict(kwargs or {})
        if function in _METHODS:
            return _METHODS[function](*args, **options)
        if function in _PROPERTIES:
            return _PROPERTIES[function](args[0]) if _is_marked(args[0]) and _is_script(1) else function(*args)
        if function == torch.Tensor.__cuda_array_interface__.__get__:
            return _cuda_array_interface(args[0])
        if function is torch.Tensor.data_ptr:
            _memory.remember(args[0])

        given = _tensors_in([args, list(options.values())])
        device = options.get("device")
        if device is None and function in _device._device_constructors():
            device = _device.CURRENT_DEVICE  # From set_default_device, or from `with torch.device(...)`
        is_on_gpu = any(map(_is_marked, given)) if device is None else _is_gpu(device)
        if _is_gpu(device):
            options["device"] = "cpu"
        options.pop("pin_memory", None)
        start = time.perf_counter_ns()
        name = getattr(function, "__name__", "")
        is_widened = is_on_gpu and name in _ADDING_UP and "out" not in options and "dtype" not in options
        result = _in_float32(function, args, options) if is_widened else function(*args, **options)
        storages = [tensor.untyped_storage() for tensor in given]
        new = [it for it in _tensors_in(result) if not any(it.untyped_storage() is old for old in storages)]
        is_in_place = name.endswith("_") and not name.endswith(("__", "grad_"))
        if (new or is_in_place) and name != "__get__" and "empty" not in name and not _recording.is_trial():
            stand_in_streams.host_ns += time.perf_counter_ns() - start
            _unseen.count(name.strip("_"), _ON_CPU)
        for tensor in new if is_on_gpu else ():
            _mark(tensor)
        return result
