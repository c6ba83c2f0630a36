"""The first Triton program, with a grid function and a benchmark."""

import torch
import triton
import triton.language as tl

DEVICE = triton.runtime.driver.active.get_active_torch_device()


@triton.jit
def add_kernel(x_ptr, y_ptr, out_ptr, n, BLOCK: tl.constexpr):
    offsets = tl.program_id(axis=0) * BLOCK + tl.arange(0, BLOCK)
    inside = offsets < n
    x = tl.load(x_ptr + offsets, mask=inside)
    y = tl.load(y_ptr + offsets, mask=inside)
    tl.store(out_ptr + offsets, x + y, mask=inside)


def add(x, y):
    out = torch.empty_like(x)
    assert x.is_cuda
    assert x.device == DEVICE
    assert out.device == DEVICE
    add_kernel[lambda meta: (triton.cdiv(out.numel(), meta["BLOCK"]),)](x, y, out, out.numel(), BLOCK=1024)
    return out


torch.manual_seed(0)
for size in (1, 4096, 98_431):
    x, y = torch.rand(size, device=DEVICE), torch.rand(size, device=DEVICE)
    assert torch.equal(add(x, y), x + y)
assert torch.equal(add(x[3:], y[:-3]), x[3:] + y[:-3])

median, fastest, slowest = triton.testing.do_bench(lambda: add(x, y), quantiles=[0.5, 0.2, 0.8])
assert 0 < fastest <= median <= slowest
print("passed")
