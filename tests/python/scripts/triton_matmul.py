"""A tuned matrix multiply on the tensor cores, with grouped blocks and a transposed operand."""

import torch
import triton
import triton.language as tl


@triton.jit
def leaky(x):
    return tl.where(x >= 0, x, 0.01 * x)


@triton.autotune(
    configs=[
        triton.Config({"BM": 64, "BN": 64, "BK": 32}, num_warps=4, num_stages=3),
        triton.Config({"BM": 32, "BN": 32, "BK": 32}, num_warps=2, num_stages=2),
    ],
    key=["M", "N", "K"],
)
@triton.jit
def matmul_kernel(
    a, b, c, M, N, K, am, ak, bk, bn, cm, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr, LEAKY: tl.constexpr
):
    row, column = tl.swizzle2d(tl.program_id(0), tl.program_id(1), tl.num_programs(0), tl.num_programs(1), 2)
    rows, columns, inner = row * BM + tl.arange(0, BM), column * BN + tl.arange(0, BN), tl.arange(0, BK)
    a_tile = a + (rows % M)[:, None] * am + inner[None, :] * ak
    b_tile = b + inner[:, None] * bk + (columns % N)[None, :] * bn
    total = tl.zeros((BM, BN), dtype=tl.float32)
    for k in range(tl.cdiv(K, BK)):
        left = tl.load(a_tile, mask=inner[None, :] < K - k * BK, other=0.0)
        right = tl.load(b_tile, mask=inner[:, None] < K - k * BK, other=0.0)
        total = tl.dot(left, right, total)
        a_tile += BK * ak
        b_tile += BK * bk
    if LEAKY:
        total = leaky(total)
    tl.store(c + rows[:, None] * cm + columns[None, :], total, mask=(rows[:, None] < M) & (columns[None, :] < N))


def matmul(a, b, is_leaky=False):
    (M, K), N = a.shape, b.shape[1]
    c = torch.empty((M, N), device=a.device, dtype=torch.float32)

    def grid(meta):
        return triton.cdiv(M, meta["BM"]), triton.cdiv(N, meta["BN"])

    matmul_kernel[grid](a, b, c, M, N, K, *a.stride(), *b.stride(), c.stride(0), LEAKY=is_leaky)
    return c


torch.manual_seed(0)
a = torch.randn((128, 96), device="cuda", dtype=torch.float16)
b = torch.randn((80, 96), device="cuda", dtype=torch.float16).T
expected = (a.double() @ b.double()).float()
torch.testing.assert_close(matmul(a, b), expected, atol=1e-2, rtol=0)
torch.testing.assert_close(matmul(a, b, True), torch.nn.functional.leaky_relu(expected), atol=1e-2, rtol=0)
assert matmul_kernel.best_config.kwargs["BK"] == 32
print("passed")
