"""With no GPU, a tensor on "cuda" lies on the CPU, and carries a mark."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils import _device

from .. import _memory, _recording, _sources, _unseen
from . import stand_in_streams

_ON_CPU = "they are PyTorch's own operations, which ran on the CPU"
_GPU = torch.device("cuda", 0)
_MARK = "stands_for_gpu_memory"
_ADDING_UP = {"matmul", "__matmul__", "mm", "bmm", "addmm", "linear", "layer_norm", "rms_norm", "group_norm"}


def in_mode(function: Any, *arguments: Any) -> Any:
    """PyTorch leaves a mode while it runs `backward`, in which the script's own code may run again."""
    with TensorMode():
        for gradient in _tensors_in(arguments):
            _mark(gradient)
        return function(*arguments)


def is_script(depth: int) -> bool:
    """Whether the caller is not PyTorch itself, which must go on seeing the CPU."""
    frame = sys._getframe(depth + 1)
    while frame.f_code.co_name == "__torch_function__" and frame.f_back:  # Another mode has passed the call on.
        frame = frame.f_back
    return _sources.package_of(frame) != "torch"


def _tensors_in(values: Any) -> list[Any]:
    if isinstance(values, torch.Tensor):
        return [values] if values.layout == torch.strided else []
    return [tensor for value in values for tensor in _tensors_in(value)] if isinstance(values, list | tuple) else []


def _is_marked(tensor: Any) -> bool:
    return tensor.layout == torch.strided and hasattr(tensor.untyped_storage(), _MARK)


def _mark(tensor: Any) -> None:
    setattr(tensor.untyped_storage(), _MARK, True)


def is_gpu(device: Any) -> bool:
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
        tensor, lambda: tensor.to("cpu" if is_gpu(first) else first, *arguments[1:], **options), to_gpu=is_gpu(first)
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


class TensorMode(TorchFunctionMode):  # type: ignore[misc]
    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        options = dict(kwargs or {})
        if function in _METHODS:
            return _METHODS[function](*args, **options)
        if function in _PROPERTIES:
            return _PROPERTIES[function](args[0]) if _is_marked(args[0]) and is_script(1) else function(*args)
        if function == torch.Tensor.__cuda_array_interface__.__get__:
            return _cuda_array_interface(args[0])
        if function is torch.Tensor.data_ptr:
            _memory.remember(args[0])

        given = _tensors_in([args, list(options.values())])
        device = options.get("device")
        if device is None and function in _device._device_constructors():
            device = _device.CURRENT_DEVICE  # From set_default_device, or from `with torch.device(...)`
        is_on_gpu = any(map(_is_marked, given)) if device is None else is_gpu(device)
        if is_gpu(device):
            options["device"] = "cpu"
        options.pop("pin_memory", None)
        start = time.perf_counter_ns()
        name = getattr(function, "__name__", "")
        is_widened = is_on_gpu and name in _ADDING_UP and "out" not in options and "dtype" not in options
        if name in ("as_tensor", "asarray") and is_gpu(device) and not any(map(_is_marked, given)):
            return _to(function(*args, **options), _GPU)  # It would share the host's memory.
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
