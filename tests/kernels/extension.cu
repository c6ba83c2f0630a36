// In the style of a PyTorch extension, whose headers are not installed.
#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

namespace {

constexpr int step = 3;
using Options = torch::TensorOptions;

template <class scalar_t> __global__ void scaled(scalar_t* data, int64_t n) {
    if (threadIdx.x < n) data[threadIdx.x] *= step;
}

} // namespace

torch::Tensor forward(torch::Tensor input) {
    AT_DISPATCH_FLOATING_TYPES(input.scalar_type(), "forward",
                               [&] { scaled<<<1, 32>>>(input.data_ptr<scalar_t>(), input.numel()); });
    return input;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("forward", &forward); }
