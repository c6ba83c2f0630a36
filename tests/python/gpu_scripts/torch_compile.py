"""The Triton kernels that torch.compile writes, beside a multiply that is left to cuBLAS."""

import torch


def layer(x, weight):
    hidden = torch.nn.functional.gelu(x @ weight)
    return torch.softmax(hidden * 2, dim=-1).sum(0)


torch.manual_seed(0)
x, weight = torch.randn(300, 64, device="cuda"), torch.randn(64, 200, device="cuda")
compiled = torch.compile(layer)
for _ in range(2):
    torch.testing.assert_close(compiled(x, weight), layer(x, weight), atol=1e-4, rtol=1e-4)
print("passed")
