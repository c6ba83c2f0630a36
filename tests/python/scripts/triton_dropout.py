"""Dropout from a seed, a mask of bools, and a function from libdevice."""

import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice


@triton.jit
def dropout_kernel(x, out, kept, n, share, seed, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = offsets < n
    keeps = tl.rand(seed, offsets) > share
    value = libdevice.asin(tl.load(x + offsets, mask=inside))
    tl.store(out + offsets, tl.where(keeps, value / (1 - share), 0.0), mask=inside)
    tl.store(kept + offsets, keeps, mask=inside)


def dropout(x, seed):
    out, kept = torch.empty_like(x), torch.empty_like(x, dtype=torch.bool)
    dropout_kernel[(triton.cdiv(len(x), 256),)](x, out, kept, len(x), 0.25, seed, BLOCK=256)
    return out, kept


x = torch.rand(5000).to("cuda")
out, kept = dropout(x, 123)
torch.testing.assert_close(out, kept * torch.asin(x) / 0.75)
assert 0.72 < kept.float().mean().item() < 0.78
assert torch.equal(dropout(x, 123)[1], kept)
assert not torch.equal(dropout(x, 512)[1], kept)
print("passed")
