"""A fused softmax whose programs loop over the rows, with a grid that is sized from the compiled kernel."""

import torch
import triton
import triton.language as tl
from triton.runtime import driver


@triton.jit
def softmax_kernel(out, x, x_stride, out_stride, rows, columns, BLOCK: tl.constexpr, STAGES: tl.constexpr):
    for row in tl.range(tl.program_id(0), rows, tl.num_programs(0), num_stages=STAGES):
        offsets = tl.arange(0, BLOCK)
        values = tl.load(x + row * x_stride + offsets, mask=offsets < columns, other=-float("inf"))
        raised = tl.exp(values - tl.max(values, axis=0))
        tl.store(out + row * out_stride + offsets, raised / tl.sum(raised, axis=0), mask=offsets < columns)


gpu = driver.active.utils.get_device_properties(torch.cuda.current_device())
x = torch.randn(301, 800, device="cuda")[:, :781]
out = torch.empty(x.shape, device="cuda")
arguments = (out, x, x.stride(0), out.stride(0), *x.shape)
block = triton.next_power_of_2(x.shape[1])

kernel = softmax_kernel.warmup(*arguments, BLOCK=block, STAGES=2, num_warps=8, grid=(1,))
kernel._init_handles()
per_sm = min(gpu["max_num_regs"] // (kernel.n_regs * 32 * 8), gpu["max_shared_mem"] // kernel.metadata.shared)
kernel[(min(gpu["multiprocessor_count"] * per_sm, 64), 1, 1)](*arguments, block, 2)
torch.testing.assert_close(out, torch.softmax(x, dim=1))
print("passed")
