"""Causal attention with a softmax that is kept up to date tile by tile, in bfloat16."""

import torch
import triton
import triton.language as tl


@triton.jit
def attention_kernel(Q, K, V, Out, length, scale, HEAD: tl.constexpr, BLOCK: tl.constexpr):
    start = tl.program_id(1) * length * HEAD
    rows, features = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK), tl.arange(0, HEAD)
    q = tl.load(Q + start + rows[:, None] * HEAD + features[None, :])
    largest = tl.full([BLOCK], -float("inf"), tl.float32)
    weight, total = tl.zeros([BLOCK], tl.float32), tl.zeros([BLOCK, HEAD], tl.float32)
    for first in range(0, (tl.program_id(0) + 1) * BLOCK, BLOCK):
        keys = first + tl.arange(0, BLOCK)
        tile = start + keys[:, None] * HEAD + features[None, :]
        scores = tl.dot(q, tl.trans(tl.load(K + tile))) * scale
        scores = tl.where(rows[:, None] >= keys[None, :], scores, -float("inf"))
        new_largest = tl.maximum(largest, tl.max(scores, 1))
        shares, fading = tl.exp(scores - new_largest[:, None]), tl.exp(largest - new_largest)
        weight = weight * fading + tl.sum(shares, 1)
        total = total * fading[:, None] + tl.dot(shares.to(tl.bfloat16), tl.load(V + tile))
        largest = new_largest
    tl.store(Out + start + rows[:, None] * HEAD + features[None, :], total / weight[:, None])


torch.manual_seed(0)
q, k, v = (torch.randn(2, 128, 32, device="cuda", dtype=torch.bfloat16) for _ in range(3))
out = torch.empty_like(q)
attention_kernel[(2, 2)](q, k, v, out, 128, 32**-0.5, HEAD=32, BLOCK=64)
expected = torch.nn.functional.scaled_dot_product_attention(q.float(), k.float(), v.float(), is_causal=True)
torch.testing.assert_close(out.float(), expected, atol=3e-2, rtol=0)
print("passed")
