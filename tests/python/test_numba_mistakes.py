"""The mistakes that beginners make with Numba."""

import warnings

import gridglass as gg
import numpy as np
import pytest
from numba import cuda, float32

SIM = "sim:t4"


@cuda.jit
def count_up(counts):
    cuda.atomic.add(counts, cuda.grid(1) % 4, 1)


@cuda.jit
def number(out):
    column, row = cuda.grid(2)
    if row < out.shape[0] and column < out.shape[1]:
        out[row, column] = 10 * row + column


@cuda.jit
def number_unguarded(out):
    column, row = cuda.grid(2)
    out[row, column] = 10 * row + column


def mistakes_in(run):
    return [it for it in run.findings if it["severity"] != "advice" or it["kind"] == "uninitialized-global"]


@pytest.mark.no_gpu
def test_a_device_array_that_nothing_has_set_is_named():
    (finding,) = mistakes_in(gg.run(count_up, 1, 32, cuda.device_array(4, np.int32)))
    assert (finding["kind"], finding["severity"]) == ("uninitialized-global", "hazard")
    assert "updates counts[0], but nothing has set it" in finding["message"]


@pytest.mark.no_gpu
@pytest.mark.parametrize(
    "clear",
    [
        lambda array: array.copy_to_device(np.zeros(4, np.int32)),
        lambda array: array.copy_to_device(cuda.to_device(np.zeros(4, np.int32))),
        lambda array: array.__setitem__(slice(None), 0),
        lambda array: [array[k : k + 2].copy_to_device(np.zeros(2, np.int32)) for k in (2, 0)],
    ],
)
def test_any_way_to_set_a_device_array_will_do(clear):
    counts = cuda.device_array(4, np.int32)
    clear(counts)
    assert not mistakes_in(gg.run(count_up, 1, 32, counts))


@pytest.mark.no_gpu
def test_a_grid_that_leaves_an_output_unset_gets_advice():
    assert not mistakes_in(gg.run(number, (2, 1), (4, 4), cuda.device_array((3, 6))))
    (finding,) = mistakes_in(gg.run(number, (1, 2), (4, 4), cuda.device_array((3, 6))))
    assert finding["severity"] == "advice"
    assert "leaves 6 of the 18 elements of out unset, and the first of those is out[0, 4]" in finding["message"]


@pytest.mark.no_gpu
def test_numbas_own_arrays_are_not_judged():
    with gg.capture() as run:
        assert cuda.reduce(lambda a, b: a + b)(np.ones(300)) == 300
    assert not mistakes_in(run)


def test_elements_have_an_index_for_each_axis():
    (race,) = mistakes_in(gg.run(number_unguarded, 1, (8, 2), np.zeros((3, 6)), device=SIM))
    assert "out[1, 0]" in race["message"]
    assert "past the end of a row" in race["fix"]
    with pytest.raises(gg.KernelFault, match=r"its shape \(3, 6\).*\n    out\[row, column\] = .*\n.*out.shape\[1\]"):
        gg.run(number_unguarded, 1, (6, 4), np.zeros((3, 6)), device=SIM)


def test_a_transposed_array_is_not_given_the_indices_of_its_memory():
    (race,) = mistakes_in(gg.run(number_unguarded, 1, (2, 6), np.zeros((4, 4)).T, device=SIM))
    assert "out[4]" in race["message"]


def test_a_barrier_without_brackets_is_pointed_out():
    @cuda.jit
    def reverse(x):
        kept = cuda.shared.array(64, float32)
        kept[cuda.threadIdx.x] = x[cuda.threadIdx.x]
        cuda.syncthreads  # noqa: B018
        x[cuda.threadIdx.x] = kept[63 - cuda.threadIdx.x]

    (race,) = mistakes_in(gg.run(reverse, 1, 64, np.ones(64, np.float32), device=SIM))
    assert "cuda.syncthreads has no brackets" in race["fix"]
    assert len(race["lines"]) == 3


@pytest.mark.no_gpu
def test_a_race_outside_a_run_warns_once():
    @cuda.jit
    def count(total):
        total[0] += 1

    with warnings.catch_warnings(record=True) as caught:
        for _ in range(2):
            count[4, 32](np.zeros(1))
            count_up[4, 32](np.zeros(4))
    (warning,) = caught
    assert warning.filename == __file__
    assert "cuda.atomic.add" in str(warning.message)
