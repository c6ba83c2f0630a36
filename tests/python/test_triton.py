"""Triton's kernels, and the tensors that stand for a GPU's."""

import inspect

import gridglass as gg
import numpy as np
import pytest
import torch
import triton
import triton.language as tl

SIM = "sim:a100"


@triton.jit
def scale(x, out, n, stride, factor, BLOCK: tl.constexpr, MASKS: tl.constexpr = True):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = i < n if MASKS else i >= 0
    tl.store(out + i * stride, factor * tl.load(x + i * stride, inside), inside)


STORE = inspect.getsourcelines(scale.fn)[1] + 4


@pytest.mark.parametrize("device", [None, "sim:t4", "sim:h200", "sim:rtx5090"])
def test_a_kernel_runs_on_tensors_of_the_cpu(device):
    x, out = torch.arange(300.0), torch.zeros(300)
    run = gg.run(
        scale, lambda meta: (triton.cdiv(300, meta["BLOCK"]),), 64, x, out, 300, 1, 0.5, BLOCK=128, device=device
    )
    assert torch.equal(out, x / 2)
    (launch,) = run.report["launches"]
    assert (launch["kernel"], launch["grid"], launch["block"]) == ("scale", [3, 1, 1], [64, 1, 1])
    assert [buffer["name"] for buffer in launch["buffers"]] == ["x", "out"]
    assert [row["line"] for row in launch["lines"] if "globalStoreRequests" in row] == [STORE]


def test_a_kernel_runs_on_strided_views_of_numpy():
    x, out = np.arange(40, dtype=np.int32), np.zeros(40, np.int32)
    gg.run(scale, 1, None, x[1::4], out[2::4], 10, 4, 3, 16)
    assert out.reshape(10, 4).T.tolist() == [[0] * 10, [0] * 10, (3 * x[1::4]).tolist(), [0] * 10]


def test_a_missing_mask_is_named():
    with pytest.raises(gg.KernelFault, match=rf"test_triton.py:{STORE}:(?s:.*)mask="):
        gg.run(scale, 1, None, torch.ones(100), torch.ones(100), 100, 1, 2.0, 128, False, device=SIM)


def test_a_view_may_be_only_a_place_to_start():
    x, out = torch.arange(256.0).reshape(4, 64), torch.zeros(4, 64)
    run = gg.run(scale, 1, None, x[1], out[1], 128, 1, 2.0, 128, device=SIM)
    assert torch.equal(out, 2 * x * torch.tensor([[0], [1], [1], [0]]))
    assert "reaches beyond a view" in " ".join(run.report["launches"][0]["notes"])


def test_spare_threads_are_no_hazard_but_programs_that_collide_are():
    x = torch.ones(16)
    assert {finding["severity"] for finding in gg.run(scale, 1, None, x, x, 16, 1, 2.0, 16, device=SIM).findings} <= {
        "advice"
    }
    assert (x == 2).all()

    @triton.jit
    def count(total):
        tl.store(total, tl.load(total) + 1)

    finding = gg.run(count, 4, None, torch.zeros(1), device=SIM).findings[0]
    assert (finding["kind"], finding["severity"]) == ("global-race", "hazard")
    assert "tl.atomic_add" in finding["fix"]


def test_autotuning_records_the_chosen_launch_alone():
    @triton.autotune([triton.Config({"BLOCK": size}) for size in (128, 4096)], key=[], reset_to_zero=["total"])
    @triton.jit
    def add_up(x, total, n, BLOCK: tl.constexpr):
        i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
        tl.atomic_add(total, tl.sum(tl.load(x + i, i < n, other=0)))

    with gg.capture() as run:
        total = torch.zeros(1, device="cuda")
        add_up[lambda meta: (triton.cdiv(9000, meta["BLOCK"]),)](torch.ones(9000, device="cuda"), total, 9000)
    assert total.item() == 9000
    assert [launch["grid"][0] for launch in run.report["launches"]] == [
        triton.cdiv(9000, add_up.best_config.kwargs["BLOCK"])
    ]
    assert {"name": "add_up", "why": "they only tried configurations for autotuning", "count": 2} in run.report[
        "program"
    ]["leftOut"]


def test_pytorchs_own_kernels_run_and_are_named():
    with gg.capture() as run:
        assert torch.cumsum(torch.ones(500, device="cuda"), 0)[-1] == 500
    assert run.report["launches"] == []
    assert any(
        word in kernel["name"].lower() for kernel in run.report["program"]["leftOut"] for word in ("cumsum", "scan")
    )
    assert any(note.startswith("Left out") for note in run.report["program"]["notes"])


@pytest.mark.parametrize(
    "move", [lambda it: it.cuda(), lambda it: it.to(0), lambda it: torch.as_tensor(it.numpy(), device="cuda")]
)
def test_a_tensor_and_its_copy_on_the_gpu_are_apart(move):
    with gg.capture():
        host = torch.ones(16)
        on_gpu = move(host)
        before = on_gpu.cpu()
        scale[(1,)](on_gpu, on_gpu.to("cuda"), 16, 1, 3.0, 16)
        assert (host.device.type, on_gpu.device.type, (on_gpu + 1).is_cuda, before.is_cuda) == (
            "cpu",
            "cuda",
            True,
            False,
        )
    assert [tensor[0].item() for tensor in (host, before, on_gpu)] == [1, 1, 3]


@pytest.mark.no_gpu
def test_times_without_a_gpu_say_that_they_are_modelled():
    x = torch.ones(16)
    with gg.capture() as run:
        milliseconds = triton.testing.do_bench(lambda: scale[(1,)](x, x, 16, 1, 3.0, 16))
    assert milliseconds == pytest.approx(run.report["launches"][0]["durationNs"] / 1e6, abs=0.002)
    assert any("modelled" in note for note in run.report["program"]["notes"])
    assert not torch.cuda.is_available()


@pytest.mark.gpu
def test_a_graph_is_built_as_usual():
    x, graph = torch.ones(16, device="cuda"), torch.cuda.CUDAGraph()
    with gg.capture() as run:
        scale[(1,)](x, x, 16, 1, 2.0, 16)
        with torch.cuda.graph(graph):
            scale[(1,)](x, x, 16, 1, 2.0, 16)
        graph.replay()
    assert x[0] == 4
    assert len(run.report["launches"]) == 1
    assert "a CUDA graph" in [kernel["name"] for kernel in run.report["program"]["leftOut"]]


@pytest.mark.gpu
def test_tensors_of_a_gpu_can_be_recorded_on_the_simulator():
    x = torch.ones(64, device="cuda")
    run = gg.run(scale, 1, 32, x, x, 64, 1, 2.0, 64, device="sim:t4")
    assert (run.report["origin"], x[63].item()) == ("simulated", 2)


def test_other_ways_to_ask_for_the_gpu():
    with gg.capture():
        with torch.device("cuda"):
            assert torch.ones(2).is_cuda
        torch.set_default_device("cuda")
        try:
            generator = torch.Generator(device="cuda").manual_seed(1)
            assert isinstance(generator, torch.Generator)
            assert torch.rand(2, generator=generator).is_cuda
        finally:
            torch.set_default_device(None)
        assert not torch.ones(2).is_cuda


def test_pytorch_adds_up_halves_as_exactly_as_on_a_gpu():
    with gg.capture():
        x = torch.randn(4096, 8, device="cuda", dtype=torch.float16)
        bias = torch.zeros(8, device="cuda", dtype=torch.float16, requires_grad=True)
        torch.nn.functional.layer_norm(x, (8,), torch.ones_like(bias), bias).backward(x)
        torch.testing.assert_close(bias.grad, x.double().sum(0).half())
