"""A matrix multiply through tensor descriptors, which are TMA's tensor maps from Hopper on. No size fits the tiles."""

import torch
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor

M, N, K, BM, BN, BK = 200, 136, 176, 128, 64, 64


@triton.jit
def multiply(a, b, c, K, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    row, column = tl.program_id(0) * BM, tl.program_id(1) * BN
    total = tl.zeros((BM, BN), dtype=tl.float32)
    for k in range(0, K, BK):
        total = tl.dot(a.load([row, k]), b.load([column, k]).T, total)
    c.store([row, column], total.to(tl.float16))


@triton.jit
def multiply_with_own_descriptors(a, b, c, M, N, K, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    of_a = tl.make_tensor_descriptor(a, [M, K], [K, 1], [BM, BK])
    of_b = tl.make_tensor_descriptor(b, [N, K], [K, 1], [BN, BK])
    multiply(of_a, of_b, tl.make_tensor_descriptor(c, [M, N], [N, 1], [BM, BN]), K, BM, BN, BK)


triton.set_allocator(lambda size, _alignment, _stream: torch.empty(size, device="cuda", dtype=torch.int8))
torch.manual_seed(0)
a, b = (torch.randint(-3, 4, (rows, K), device="cuda").half() for rows in (M, N))
expected = (a.double() @ b.double().T).half()
grid = triton.cdiv(M, BM), triton.cdiv(N, BN)

c = torch.zeros_like(expected)
boxes = (a, [BM, BK]), (b, [BN, BK]), (c, [BM, BN])
multiply[grid](*(TensorDescriptor.from_tensor(*box) for box in boxes), K, BM, BN, BK, num_stages=2)
assert torch.equal(c, expected)

c = torch.zeros_like(expected)
multiply_with_own_descriptors[grid](a, b, c, M, N, K, BM, BN, BK, num_stages=2)
assert torch.equal(c, expected)
print("passed")
