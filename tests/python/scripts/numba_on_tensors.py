"""Numba on PyTorch's tensors, as in lectures that go from Python to CUDA. One kernel is in half precision."""

import torch
from numba import cuda


@cuda.jit
def to_grey(picture, grey):
    x, y = cuda.grid(2)
    if y < grey.shape[0] and x < grey.shape[1]:
        grey[y, x] = 0.3 * picture[0, y, x] + 0.6 * picture[1, y, x] + 0.1 * picture[2, y, x]


@cuda.jit
def square(x):
    i = cuda.grid(1)
    x[i] = cuda.fp16.hmul(x[i], x[i])


torch.manual_seed(0)
picture = torch.rand(3, 30, 40).cuda()
grey = torch.empty(30, 40, device=picture.device)
to_grey[(3, 2), (16, 16)](cuda.as_cuda_array(picture), cuda.as_cuda_array(grey))
torch.testing.assert_close(grey, 0.3 * picture[0] + 0.6 * picture[1] + 0.1 * picture[2])

halves = torch.arange(32, device="cuda", dtype=torch.float16)
before = halves.cpu()
square[1, 32](cuda.as_cuda_array(halves))
torch.testing.assert_close(halves.cpu(), before * before)
print("passed")
