"""CuPy's raw kernels, which need a GPU."""

import gridglass as gg
import pytest

pytestmark = pytest.mark.gpu


def test_a_raw_kernel_runs_and_cupys_own_are_named():
    cupy = pytest.importorskip("cupy")
    fill = cupy.RawKernel('extern "C" __global__ void fill(int* x, int value) { x[threadIdx.x] = value; }', "fill")
    with gg.capture() as whole:
        x = cupy.arange(32, dtype=cupy.int32)
        run = gg.run(fill, 1, 32, x, 7)
    assert x.tolist() == [7] * 32
    assert run.report["origin"] == "measured"
    assert [buffer["name"] for buffer in run.report["launches"][0]["buffers"]] == ["x"]
    assert [kernel["name"][:11] for kernel in whole.report["program"]["leftOut"]] == ["cupy_arange"]


def test_a_kernel_whose_variables_are_set_elsewhere_is_left_out():
    cupy = pytest.importorskip("cupy")
    module = cupy.RawModule(code='__constant__ int c; extern "C" __global__ void k(int* x) { *x = c; }')
    cupy.ndarray(1, cupy.int32, module.get_global("c"))[:] = 5
    x = cupy.zeros(1, cupy.int32)
    with gg.capture() as run:
        module.get_function("k")((1,), (1,), (x,))
    assert x[0] == 5
    assert run.report["launches"] == []
    assert "variable c" in run.report["program"]["leftOut"][0]["why"]
