"""`gridglass.run` on CUDA C++, and what a run offers."""

import json
import os
import signal
import threading

import gridglass as gg
import numpy as np
import pytest

ADD = """
__global__ void add(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
"""
SIM = "sim:t4"


@pytest.fixture
def arrays():
    a = np.arange(100, dtype=np.float32)
    return a, 2 * a, np.zeros_like(a)


def test_arrays_are_updated_in_place(arrays):
    run = gg.run(ADD, 4, 32, *arrays, 100)
    np.testing.assert_array_equal(arrays[2], 3 * arrays[0])
    (launch,) = run.report["launches"]
    assert (launch["kernel"], launch["grid"], launch["block"]) == ("add", [4, 1, 1], [32, 1, 1])
    assert [buffer["name"] for buffer in launch["buffers"]] == ["a", "b", "c"]
    assert launch["counters"]["globalStoreSectors"] == 13


def test_blocks_come_as_an_array(arrays):
    blocks = gg.run(ADD, 7, 16, *arrays, 100, device="sim:toy").blocks()
    assert len(blocks) == 7
    assert set(blocks["sm"]) == {0, 1}
    assert (blocks["endNs"] > blocks["startNs"]).all()


def test_a_saved_run_gives_the_same_report_and_runs_again(arrays, tmp_path, ask):
    run = gg.run(ADD, 4, 32, *arrays, 100, device=SIM)
    run.save(tmp_path / "a.ggtrace")
    assert ask("report", tmp_path / "a.ggtrace") == run.report
    assert ask("origin", tmp_path / "a.ggtrace", "--element", "c[70]")["value"] == 210


def test_export_takes_the_options_of_the_command_line(arrays, tmp_path):
    run = gg.run(ADD, 4, 32, *arrays, 100, device=SIM)
    run.export(tmp_path / "a.svg", view="timeline", title="-- <mine>", no_legend=True, note=["block 1: here"])
    assert "-- &lt;mine&gt;" in (tmp_path / "a.svg").read_text()
    run.export(tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_text())
    with pytest.raises(gg.Error, match="nowhere"):
        run.export(tmp_path / "b.svg", view="nowhere")
    with pytest.raises(gg.Error, match="ggtrace"):
        run.save(tmp_path / "a.svg")


def test_show_says_when_there_is_no_display(arrays, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(gg.Error, match="no display"):
        gg.run(ADD, 4, 32, *arrays, 100, device=SIM).show()


def test_a_file_finds_its_headers(tmp_path):
    (tmp_path / "value.h").write_text("#define VALUE 7\n")
    (tmp_path / "k.cu").write_text(
        '#include "value.h"\n__global__ void a(int* x) {}\n__global__ void b(int* x) { *x = VALUE; }'
    )
    x = np.zeros(1, np.int32)
    with pytest.raises(gg.Error, match=r"name=.*a, b"):
        gg.run(tmp_path / "k.cu", 1, 1, x)
    gg.run(str(tmp_path / "k.cu"), 1, 1, x, name="b")
    assert x[0] == 7


def test_numbers_records_and_shared_memory_reach_the_kernel(capsys):
    source = """
    struct Pair { int whole; float real; };
    __global__ void k(double* out, float f, unsigned long long big, bool yes, short s, Pair pair, float* none) {
        extern __shared__ double kept[];
        kept[1] = f;
        double all[] = {kept[1], double(big), double(yes), double(s), pair.whole + pair.real, double(none == nullptr)};
        for (int i = 0; i < 6; ++i) out[i] = all[i];
        printf("s is %d\\n", s);
    }"""
    out, pair = np.zeros(6), np.array([(3, 0.5)], "i4, f4")[0]
    gg.run(source, 1, 1, out, -np.inf, 2**63, True, np.int64(-5), pair, None, shared=16)
    assert out.tolist() == [-np.inf, 2**63, 1, -5, 3.5, 1]
    assert capsys.readouterr().out == "s is -5\n"


def test_arguments_that_overlap_share_their_memory():
    source = "__global__ void k(int* low, int* high) { low[5] = 1; high[1] = high[0] + 1; }"
    x = np.zeros(8, np.int32)
    gg.run(source, 1, 1, x, x[5:])
    assert x.tolist() == [0, 0, 0, 0, 0, 1, 2, 0]


def test_a_slice_keeps_its_alignment():
    source = "__global__ void k(float* x) { x[threadIdx.x] = 1; }"
    x = np.zeros(64, np.float32)
    assert gg.run(source, 1, 32, x[1:33], device=SIM).report["launches"][0]["counters"]["globalStoreSectors"] == 5
    assert x.nonzero()[0].tolist() == list(range(1, 33))


def test_the_source_of_a_pytorch_extension_runs_on_tensors():
    import torch

    source = r"""
    #include <torch/extension.h>
    #include <c10/cuda/CUDAException.h>
    #define CHECK_INPUT(x) TORCH_CHECK(x.is_contiguous(), #x " must be contiguous")
    inline unsigned int cdiv(unsigned int a, unsigned int b) { return (a + b - 1) / b; }

    template <typename scalar_t> __global__ void square(const scalar_t* x, scalar_t* out, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) out[i] = x[i] * x[i];
    }

    torch::Tensor forward(torch::Tensor x) {
        CHECK_INPUT(x);
        auto out = torch::empty_like(x);
        AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "square", [&] {
            square<scalar_t><<<cdiv(x.numel(), 64), 64>>>(x.data_ptr<scalar_t>(), out.data_ptr<scalar_t>(), x.numel());
        });
        return out;
    }"""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    for text in (source, source.replace("#include", "//")):  # load_inline adds the headers itself.
        x = torch.arange(70, dtype=torch.float64, device=device).reshape(7, 10)
        out = torch.empty_like(x)
        assert gg.run(text, 2, 64, x, out, 70).report["launches"][0]["kernel"] == "square<double>"
        assert torch.equal(out, x * x)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({0: np.zeros(100)}, "a has the type const float.*holds f64"),
        ({0: [1, 2]}, "argument 0 is a list"),
        ({0: np.zeros(200, np.float32)[::2]}, "strided view"),
        ({0: np.zeros(100, ">f4")}, "astype"),
        ({0: 5}, "give an array"),
        ({2: np.broadcast_to(np.ones(100, np.float32), 100)}, "read-only"),
        ({3: 2.5}, "cannot hold 2.5"),
        ({3: 2**40}, "does not fit"),
        ({3: np.zeros(1, np.int32)}, "n has the type int, but it is given an array"),
        ({4: 0}, r"add\(a, b, c, n\) takes 4 arguments, but it is given 5"),
    ],
)
def test_arguments_that_do_not_fit_are_refused(arrays, change, cause):
    with pytest.raises(gg.Error, match=cause):
        gg.run(ADD, 4, 32, *{**dict(enumerate([*arrays, 100])), **change}.values())
    assert not arrays[2].any()


@pytest.mark.parametrize(
    ("kernel", "grid", "block", "device", "cause"),
    [
        (ADD, 100 / 32, 32, SIM, "divide with //"),
        (ADD, 0, 32, SIM, "grid"),
        (ADD, 1, 2048, SIM, "1,024"),
        (ADD, (1, 1, 1, 1), 1, SIM, "three axes"),
        (ADD, 1, 1, "sim:t5", "sim:t4"),
        (ADD.replace("n) c", "n) d"), 1, 1, SIM, r'kernel.cu\(4\).*"d" is undefined'),
        ("missing.cu", 1, 1, SIM, "cannot read missing.cu"),
        (print, 1, 1, SIM, "no kernel"),
    ],
)
def test_launches_that_cannot_be_are_refused(arrays, kernel, grid, block, device, cause):
    with pytest.raises(gg.Error, match=cause):
        gg.run(kernel, grid, block, *arrays, 100, device=device)


def test_a_fault_names_its_line_and_leaves_the_arrays(arrays):
    with pytest.raises(gg.KernelFault, match=r"kernel.cu:4.*index 100 of") as caught:
        gg.run(ADD, 4, 32, *arrays, 128, device=SIM)
    assert caught.value.finding["kind"] == caught.value.run.findings[0]["kind"] == "out-of-bounds"
    assert not arrays[2].any()


def test_ctrl_c_stops_a_run_and_the_next_one_works(arrays):
    endless = "__global__ void k(volatile long long* x) { while (++*x) {} }"
    threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        gg.run(endless, 1, 1, np.zeros(1, np.int64))
    gg.run(ADD, 4, 32, *arrays, 100)
    assert arrays[2][1] == 3


def test_captures_nest(arrays):
    with gg.capture(SIM) as outer:
        first = gg.run(ADD, 4, 32, *arrays, 100)
        assert len(outer.report["launches"]) == 1
        with gg.capture() as inner:
            gg.run(ADD, 2, 64, *arrays, 100)
        gg.run(ADD, 2, 64, *arrays, 100, device="sim:toy")
    assert [len(run.report["launches"]) for run in (first, inner, outer)] == [1, 1, 2]
    assert outer.report["program"]["leftOut"] == [{"name": "add", "why": "it ran on sim:toy", "count": 1}]
    earlier, later = outer.report["launches"]
    assert later["startNs"] == earlier["durationNs"]


@pytest.mark.gpu
def test_a_gpu_that_has_printed_can_be_used_again_after_the_simulator(capsys):
    for device in ("gpu", SIM, "gpu"):
        gg.run('__global__ void k() { printf("hi "); }', 1, 1, device=device)
    assert capsys.readouterr().out == "hi hi hi "


def test_a_timeout_stops_a_launch():
    with pytest.raises(gg.KernelFault) as caught:
        gg.run("__global__ void k(volatile long long* x) { while (++*x) {} }", 1, 1, np.zeros(1, np.int64), timeout=0.3)
    assert caught.value.finding["kind"] == "timeout"


def test_a_launch_may_have_clusters():
    source = "__global__ void k(int* ranks) { ranks[blockIdx.x] = __clusterRelativeBlockRank(); }"
    ranks = np.zeros(8, np.int32)
    run = gg.run(source, 8, 1, ranks, cluster=4, device="sim:h100")
    assert list(ranks) == [0, 1, 2, 3] * 2
    assert run.report["launches"][0]["cluster"] == [4, 1, 1]
    with pytest.raises(gg.Error, match="whole clusters"):
        gg.run(source, 8, 1, ranks, cluster=3, device="sim:h100")
