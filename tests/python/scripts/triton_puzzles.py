"""Small puzzles: an outer sum, a scan, a sort, a histogram by atomics, and a table of pointers."""

import torch
import triton
import triton.language as tl


@triton.jit
def outer_sum(x, y, z, N0, N1, B0: tl.constexpr, B1: tl.constexpr):
    i, j = tl.program_id(0) * B0 + tl.arange(0, B0), tl.program_id(1) * B1 + tl.arange(0, B1)
    sums = tl.load(x + i, i < N0)[None, :] + tl.load(y + j, j < N1)[:, None]
    tl.store(z + j[:, None] * N0 + i[None, :], tl.maximum(sums, 0), (j[:, None] < N1) & (i[None, :] < N0))


@triton.heuristics({"BLOCK": lambda given: triton.next_power_of_2(given["n"])})
@triton.jit
def scan_and_sort(x, sums, ordered, counts, n, BLOCK: tl.constexpr):
    i = tl.arange(0, BLOCK)
    values = tl.load(x + i, i < n, other=99)
    tl.store(sums + i, tl.cumsum(values, 0), i < n)
    tl.store(ordered + i, tl.sort(values), i < n)
    tl.atomic_add(counts + values, 1, i < n)


@triton.jit
def negate_all(pointers, sizes, BLOCK: tl.constexpr):
    x = tl.load(pointers + tl.program_id(0)).to(tl.pointer_type(tl.float32))
    i = tl.arange(0, BLOCK)
    inside = i < tl.load(sizes + tl.program_id(0))
    tl.store(x + i, -tl.load(x + i, inside), inside)


device = torch.device("cuda:0")
x, y = torch.randn(100, device=device), torch.randn(90, device=device)
z = x.new_empty(90, 100)
outer_sum[(4, 3)](x, y, z, 100, 90, 32, 32)
assert torch.equal(z, (x[None, :] + y[:, None]).relu())

digits = torch.randint(10, (200,), device=device, dtype=torch.int32)
sums, ordered, counts = torch.empty_like(digits), torch.empty_like(digits), digits.new_zeros(10)
scan_and_sort[(1,)](digits, sums, ordered, counts, 200)
assert sums.tolist() == digits.cumsum(0).tolist()
assert ordered.tolist() == sorted(digits.tolist())
assert counts.tolist() == torch.bincount(digits, minlength=10).tolist()

group = [torch.ones(size, device=device) for size in (5, 64, 17)]
pointers = torch.tensor([tensor.data_ptr() for tensor in group], device=device)
negate_all[(3,)](pointers, torch.tensor([5, 64, 17], device=device), BLOCK=64)
assert all((tensor == -1).all() for tensor in group)
print("passed")
