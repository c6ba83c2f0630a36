"""CuPy's raw kernels, beside operations of CuPy's own."""

import cupy as cp

saxpy = cp.RawKernel(
    r"""
extern "C" __global__ void saxpy(float a, const float* x, float* y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += SIGN * a * x[i];
}""",
    "saxpy",
    options=("-DSIGN=-1",),
)
module = cp.RawModule(
    code=r"""
template <class T> __global__ void reverse(T* x) {
    extern __shared__ char bytes[];
    T* kept = (T*)bytes;
    kept[threadIdx.x] = x[threadIdx.x];
    __syncthreads();
    x[threadIdx.x] = kept[blockDim.x - 1 - threadIdx.x];
}""",
    name_expressions=["reverse<double>"],
)

x, y = cp.arange(1000, dtype=cp.float32), cp.zeros(1000, cp.float32)
saxpy((4,), (256,), (cp.float32(2), x, y, 1000))
cp.testing.assert_array_equal(y, -2 * x)

z = cp.arange(64.0)
module.get_function("reverse<double>")((1,), (64,), (z,), shared_mem=64 * 8)
cp.testing.assert_array_equal(z, cp.arange(64.0)[::-1])
print("passed")
