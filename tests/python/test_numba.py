"""Numba's kernels: their arguments, their findings and their steps."""

import inspect
from pathlib import Path

import gridglass as gg
import numpy as np
import pytest
from numba import cuda, float32

SIM = "sim:t4"


def line_of(kernel, text):
    lines, first = inspect.getsourcelines(kernel.py_func)
    (found,) = [first + k for k, line in enumerate(lines) if text in line]
    return found


@cuda.jit
def copy(source, target):
    row, column = cuda.grid(2)
    if row < source.shape[0] and column < source.shape[1]:
        target[row, column] = source[row, column]


@cuda.jit(device=True)
def square(x):
    product = x * x
    return product


@cuda.jit
def sum_of_squares(x, out, n):
    tile = cuda.shared.array((2, 4), float32)
    t = cuda.threadIdx.x
    is_low = t < 4
    tile[t // 4, t % 4] = x[t]
    cuda.syncthreads()
    total = 0
    for k in range(n):
        if k == t:
            continue
        total += square(
            tile[0 if is_low else 1, k],
        )
    out[t] = total


def test_the_report_has_the_names_and_the_lines_of_python():
    source, target = np.arange(12.0).reshape(3, 4), np.zeros((3, 4))
    (launch,) = gg.run(copy, (1, 1), (4, 4), source, target).report["launches"]
    np.testing.assert_array_equal(target, source)
    assert launch["kernel"] == "copy"
    assert [buffer["name"] for buffer in launch["buffers"]] == ["source", "target"]
    assert [row["line"] for row in launch["lines"] if "globalStoreRequests" in row] == [line_of(copy, "target[row")]


@pytest.mark.parametrize("view", [np.s_[::2, 1::3], np.s_[::-1, ::-2], np.s_[2:5], np.s_[:, 3:4], np.s_[:0]])
@pytest.mark.parametrize("is_transposed", [False, True])
def test_strided_views_are_read_and_written_in_place(view, is_transposed):
    source, target, expected = np.arange(80.0).reshape(8, 10), np.full((8, 10), -1.0), np.full((8, 10), -1.0)
    expected[view] = source[view]
    views = [array[view].T if is_transposed else array[view] for array in (source, target)]
    gg.run(copy, 1, (10, 10), *views, device=SIM)
    np.testing.assert_array_equal(target, expected)


def test_two_views_may_lie_in_each_others_gaps():
    @cuda.jit
    def fill(even, odd):
        even[cuda.grid(1)], odd[cuda.grid(1)] = 1, 2

    x = np.zeros(8)
    gg.run(fill, 1, 4, x[::2], x[1::2], device=SIM)
    assert x.tolist() == [1, 2] * 4


def test_tensors_and_device_arrays_stand_for_device_memory():
    import torch

    on_device = cuda.to_device(np.arange(6.0).reshape(2, 3))
    tensor = torch.zeros(3, 2, dtype=torch.float64)
    gg.run(copy, 1, (2, 3), on_device, tensor.T)
    assert tensor.T.tolist() == on_device.copy_to_host().tolist()


def test_every_kind_of_scalar_arrives():
    @cuda.jit
    def keep(out, whole, small, real, flag, pair, z):
        out[0], out[1], out[2], out[3], out[4], out[5] = whole, small, real, flag, pair[0] + pair[1], z.imag

    out = np.zeros(6)
    gg.run(keep, 1, 1, out, -(2**40), np.uint8(200), np.float32(0.5), True, (1, 0.25), 1 + 3j)
    assert out.tolist() == [-(2**40), 200, 0.5, 1, 1.25, 3]


def test_a_kernel_keeps_the_globals_that_it_was_compiled_with():
    value = 1
    with gg.capture(SIM) as run:

        @cuda.jit("void(int64[:])")
        def store(out):
            out[0] = value

        value, out = 2, np.zeros(1, np.int64)
        store[1, 1](out)
    assert out[0] == 1
    assert len(run.report["launches"]) == 1


def test_a_missing_guard_is_named_with_its_line():
    @cuda.jit
    def unguarded(data):
        data[cuda.grid(1)] = 1

    with pytest.raises(gg.KernelFault) as caught:
        gg.run(unguarded, 1, 16, np.zeros(10), device=SIM)
    finding = caught.value.finding
    assert (finding["kind"], finding["file"]) == ("out-of-bounds", Path(__file__).name)
    assert finding["line"] == line_of(unguarded, "data[cuda")
    assert "index 10 of data" in finding["message"]
    assert "if i < n" in finding["fix"]


def test_a_missing_barrier_is_named_in_numbas_words():
    @cuda.jit
    def reverse(x):
        kept = cuda.shared.array(64, float32)
        kept[cuda.threadIdx.x] = x[cuda.threadIdx.x]
        x[cuda.threadIdx.x] = kept[63 - cuda.threadIdx.x]

    finding = gg.run(reverse, 1, 64, np.ones(64, np.float32), device=SIM).findings[0]
    assert finding["kind"] == "shared-race"
    assert finding["lines"] == [line_of(reverse, "] = x["), line_of(reverse, "63")]
    assert "kept[" in finding["message"]
    assert "cuda.syncthreads()" in finding["fix"]


def test_an_exception_of_a_debug_kernel_is_a_fault():
    @cuda.jit(debug=True, opt=False)
    def checked(x):
        if x[0] <= 0:
            raise ValueError("not positive")
        x[0] = 5

    x = np.ones(1)
    gg.run(checked, 1, 1, x, device=SIM)
    assert x[0] == 5
    with pytest.raises(gg.KernelFault, match="raised an exception"):
        gg.run(checked, 1, 1, np.zeros(1), device=SIM)


@pytest.fixture(scope="module")
def squares(tmp_path_factory):
    trace = tmp_path_factory.mktemp("numba") / "squares.ggtrace"
    gg.run(sum_of_squares, 1, 8, np.arange(1, 9, dtype=np.float32), np.zeros(8), 3).save(trace)
    return trace


def test_steps_show_the_variables_as_python_would_have_them(squares, ask):
    seen = ask("inspect", squares, "--line", line_of(sum_of_squares, "total +="), "--pass", 2)
    assert seen["shared"] == {"tile": [1, 2, 3, 4, 5, 6, 7, 8]}
    assert seen["threads"][0]["variables"] == {"n": 3, "t": 0, "is_low": True, "total": 4, "k": 2}
    assert seen["threads"][5]["variables"] == {"n": 3, "t": 5, "is_low": False, "total": 25, "k": 1}

    third = ask("inspect", squares, "--line", line_of(sum_of_squares, "total +="), "--pass", 3)
    assert [thread["reached"] for thread in third["threads"]] == [False] * 3 + [True] * 5
    skipping = ask("inspect", squares, "--line", line_of(sum_of_squares, "continue"))
    assert [thread["reached"] for thread in skipping["threads"]] == [True] * 3 + [False] * 5


def test_a_variable_outlasts_its_last_use(squares, ask):
    seen = ask("inspect", squares, "--line", line_of(sum_of_squares, "out[t]"))
    assert seen["threads"][1]["variables"] == {"n": 3, "t": 1, "is_low": True, "total": 10, "k": 2}


def test_steps_go_into_device_functions(squares, ask):
    seen = ask("inspect", squares, "--line", line_of(square, "return"))
    assert seen["threads"][7]["variables"] == {"x": 5, "product": 25}


def test_steps_name_an_element_by_each_axis(tmp_path):
    gg.run(copy, 1, (3, 4), np.arange(12.0).reshape(3, 4), np.zeros((3, 4))).export(
        tmp_path / "a.svg", view="code", line=line_of(copy, "target[row")
    )
    assert "[0][0]" in (tmp_path / "a.svg").read_text()


def test_an_element_has_its_origin(squares, ask):
    origin = ask("origin", squares, "--element", "out[1]")
    assert (origin["value"], origin["thread"], origin["line"]) == (10, 1, line_of(sum_of_squares, "out[t]"))
    assert origin["inputs"] == [{"buffer": "x", "index": 0}, {"buffer": "x", "index": 2}]


@pytest.mark.no_gpu
def test_numba_is_told_of_a_gpu_only_during_a_capture():
    with gg.capture("sim:t4"):
        assert cuda.is_available()
        assert cuda.get_current_device().compute_capability == (7, 5)
    assert not cuda.is_available()


def test_variables_may_have_any_letters(tmp_path, ask):
    @cuda.jit
    def halve(x, länge):
        x[0] = länge / 2

    gg.run(halve, 1, 1, np.zeros(1), 6).save(tmp_path / "a.ggtrace")
    seen = ask("inspect", tmp_path / "a.ggtrace", "--line", line_of(halve, "x[0]"))
    assert seen["threads"][0]["variables"] == {"länge": 6}


def test_a_kernel_without_a_file_still_has_its_lines():
    typed = {"cuda": cuda}
    exec("def k(x):\n    i = cuda.grid(1)\n    x[i] = 1", typed)  # noqa: S102
    with pytest.raises(gg.KernelFault, match=r"^string\.py:3: On line 3"):
        gg.run(cuda.jit(typed["k"]), 1, 8, np.zeros(4), device=SIM)
