"""What Triton makes of a matrix multiply for Hopper: wgmma, tensor maps, producer warps and clusters."""

import gridglass as gg
import pytest
import torch
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor

SIDE, DEPTH, STEP = 128, 256, 64


@triton.jit
def multiply(a, b, c, DEPTH: tl.constexpr, SIDE: tl.constexpr, STEP: tl.constexpr, SPECIALIZES: tl.constexpr):
    if SPECIALIZES:  # Triton shares out among warpgroups only the descriptors that the kernel makes.
        a = tl.make_tensor_descriptor(a, [SIDE, DEPTH], [DEPTH, 1], [SIDE, STEP])
        b = tl.make_tensor_descriptor(b, [SIDE, DEPTH], [DEPTH, 1], [SIDE, STEP])
        c = tl.make_tensor_descriptor(c, [SIDE, SIDE], [SIDE, 1], [SIDE, SIDE])
    row, column = tl.program_id(0) * SIDE, tl.program_id(1) * SIDE
    total = tl.zeros((SIDE, SIDE), dtype=tl.float32)
    for k in tl.range(0, DEPTH, STEP, warp_specialize=SPECIALIZES):
        total = tl.dot(a.load([row, k]), b.load([column, k]).T, total)
    c.store([row, column], total)


def run_multiply(device="sim:h100", dtype=torch.float16, *, specializes=False, **options):
    a, b = (torch.randint(-3, 4, (SIDE, DEPTH)).float() for _ in range(2))
    c = torch.zeros(SIDE, SIDE)
    boxes = (a.to(dtype), [SIDE, STEP]), (b.to(dtype), [SIDE, STEP]), (c, [SIDE, SIDE])
    descriptors = [box[0] if specializes else TensorDescriptor.from_tensor(*box) for box in boxes]
    options = {"num_stages": 2, **options}
    run = gg.run(multiply, 1, None, *descriptors, DEPTH, SIDE, STEP, specializes, device=device, **options)
    assert torch.equal(c, a @ b.T)
    assert {finding["severity"] for finding in run.findings} <= {"advice"}
    (launch,) = run.report["launches"]
    assert launch["counters"]["tensorFlops"] == 2 * SIDE * SIDE * DEPTH
    return launch


@pytest.mark.parametrize("dtype", [torch.float16, torch.float8_e4m3fn, torch.float32])
def test_hopper_multiplies_with_wgmma_what_tma_has_loaded(dtype):
    launch = run_multiply(dtype=dtype)
    notes = " ".join(launch["notes"])
    assert "The addresses of wgmma" in notes
    assert "The addresses of cp.async.bulk" in notes


def test_warps_may_be_specialized():
    assert run_multiply(specializes=True)["block"][0] > 128


def test_a_program_may_be_a_cluster():
    assert run_multiply(num_ctas=2)["grid"] == [2, 1, 1]


@pytest.mark.parametrize(("device", "falls_back"), [("sim:a100", False), ("sim:rtx5090", False), ("sim:b200", True)])
def test_only_a_b200_gets_the_code_of_an_older_gpu(device, falls_back):
    assert ("compiled this kernel for sm_80" in " ".join(run_multiply(device)["notes"])) == falls_back
