#include "core/capture/capture.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"

namespace gg::test {
namespace {

TEST_CASE("A program's trace keeps its last query, and takes no small number for a texture", "[programs]") {
    const Source source{"scaled.cu", R"(
        __global__ void scale(cudaTextureObject_t texture, size_t factor, int* out) {
            *out = (tex1Dfetch<int>(texture, 0) + 7) * factor;
        }
        int main() {
            int *texels, *out;
            cudaMalloc(&texels, 4), cudaMemset(texels, 0, 4), cudaMalloc(&out, 4);
            cudaResourceDesc resource = {cudaResourceTypeLinear};
            resource.res.linear = {texels, cudaCreateChannelDesc<int>(), 4};
            const cudaTextureDesc reading = {};
            cudaTextureObject_t texture;
            cudaCreateTextureObject(&texture, &resource, &reading, nullptr);
            scale<<<1, 1>>>(texture, 1, out);
            cudaDeviceSynchronize();
            return cudaStreamQuery(0);
        })"};
    Runner runner;
    const Trace trace =
        captureProgram(runner, {.sources = {source}, .input = ""}, {deviceUnderTest(), {.detail = DetailOptions()}});
    CHECK(trace.program.value().calls.back().name == "cudaStreamQuery");
    checkResult(launchOf(trace, 0).spec, "out", "7");
}

} // namespace
} // namespace gg::test
