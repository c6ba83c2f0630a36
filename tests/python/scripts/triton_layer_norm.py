"""A layer with its own backward pass, whose programs add up the weights' gradient under a lock."""

import torch
import triton
import triton.language as tl


@triton.jit
def forward_kernel(X, Y, W, Scale, N, eps, BLOCK: tl.constexpr):
    row, columns = tl.program_id(0), tl.arange(0, BLOCK)
    x = tl.load(X + row * N + columns, mask=columns < N, other=0.0).to(tl.float32)
    scale = tl.rsqrt(tl.sum(x * x) / N + eps)
    tl.store(Scale + row, scale)
    tl.store(Y + row * N + columns, x * scale * tl.load(W + columns, mask=columns < N), mask=columns < N)


@triton.jit
def backward_kernel(DX, DW, DY, X, W, Scale, Lock, N, BLOCK: tl.constexpr):
    row, columns = tl.program_id(0), tl.arange(0, BLOCK)
    inside = columns < N
    scale = tl.load(Scale + row)
    unit = tl.load(X + row * N + columns, mask=inside, other=0.0) * scale
    dy = tl.load(DY + row * N + columns, mask=inside, other=0.0)
    weighted = dy * tl.load(W + columns, mask=inside, other=0.0)
    tl.store(DX + row * N + columns, (weighted - unit * tl.sum(unit * weighted) / N) * scale, mask=inside)
    while tl.atomic_cas(Lock, 0, 1) == 1:
        pass
    tl.store(DW + columns, tl.load(DW + columns, mask=inside) + dy * unit, mask=inside)
    tl.debug_barrier()
    tl.atomic_xchg(Lock, 0)


class Norm(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, weight):
        y, scale = torch.empty_like(x), torch.empty(len(x), device="cuda")
        forward_kernel[(len(x),)](x, y, weight, scale, x.shape[1], 1e-5, BLOCK=256)
        ctx.save_for_backward(x, weight, scale)
        return y

    @staticmethod
    def backward(ctx, dy):
        x, weight, scale = ctx.saved_tensors
        assert dy.is_cuda
        dx, dw, lock = torch.empty_like(x), torch.zeros_like(weight), torch.zeros(1, dtype=torch.int32, device="cuda")
        backward_kernel[(len(x),)](dx, dw, dy.contiguous(), x, weight, scale, lock, x.shape[1], BLOCK=256)
        return dx, dw


torch.manual_seed(0)
x = torch.randn(24, 200, device="cuda", requires_grad=True)
layer = torch.nn.RMSNorm(200, eps=1e-5).cuda()
dy = torch.randn_like(x)
results = []
for forward in (layer, lambda x: Norm.apply(x, layer.weight)):
    x.grad = layer.weight.grad = None
    y = forward(x)
    y.backward(dy)
    results.append((y, x.grad, layer.weight.grad))
torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)
print("passed")
