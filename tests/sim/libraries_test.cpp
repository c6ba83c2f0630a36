#include "core/analysis/run_findings.h"
#include "core/capture/capture.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"

#include <set>

namespace gg::test {
namespace {

TEST_CASE("Mistakes with cuBLAS are named, and so is a call that the simulator lacks", "[programs]") {
    const Source source{"mistakes.cu", R"(#include <cublas_v2.h>
        #include <nvToolsExt.h>
        #include <stdio.h>
        extern "C" cublasStatus_t cublasSrotg_v2(cublasHandle_t, float*, float*, float*, float*);
        int main() {
            cublasHandle_t blas;
            cudaStream_t other;
            float *a, *seen, *unset, one = 1, host[4] = {};
            cublasCreate(&blas), cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking), nvtxMarkA("ready");
            cudaMalloc(&a, 64), cudaMemset(a, 0, 64), cudaMallocManaged(&seen, 4);
            cudaMalloc(&unset, 16), cublasSaxpy(blas, 4, &one, a, 1, unset, 1);
            printf("%d ", cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 4, 2, 2, &one, a, 2, a, 2, &one, a, 4));
            printf("%d ", cublasSscal(blas, 17, &one, a, 1));
            printf("%d ", cublasSscal(blas, 4, &one, host, 1));
            printf("%d ", cublasSscal(blas, 4, a, a, 1));
            printf("%d %d", cublasSrotg_v2(blas, host, host + 1, host + 2, host + 3), cudaPeekAtLastError());
            cublasScopy(blas, 1, a, 1, seen, 1);
            host[0] = *(volatile float*)seen;
            cudaMemsetAsync(a, 0, 4, other);
            cublasDestroy(blas), cudaFree(a), cudaFree(seen);
        })"};
    Runner runner;
    const Trace trace =
        captureProgram(runner, {.sources = {source}, .input = ""}, {deviceUnderTest(), {.checksHazards = true}});
    CHECK(trace.output == "7 13 13 13 15 0");
    CHECK(trace.program.value().ranges.at(0).name == "ready");
    std::map<int, std::string> told;
    std::set<FindingKind> kinds;
    for (const Finding& finding : allFindingsOf(trace)) {
        told[finding.line] += finding.message;
        kinds.insert(finding.kind);
    }
    CHECK_THAT(told[11], has("reads 'unset', which nothing has set"));
    CHECK_THAT(told[12], has("cublasSgemm failed with CUBLAS_STATUS_INVALID_VALUE: lda is 2, and must be at least 4"));
    CHECK_THAT(told[13], has("x reaches to byte 67 of 'a', which has 64 bytes"));
    CHECK_THAT(told[14], has("x must be device memory"));
    CHECK_THAT(told[15], has("alpha must be on the host"));
    CHECK_THAT(told[16], has("cublasSrotg failed with CUBLAS_STATUS_NOT_SUPPORTED: the simulator does not cover"));
    CHECK_THAT(told[18], has("cublasScopy"));
    CHECK(kinds.contains(FindingKind::MissingSync));
    CHECK(kinds.contains(FindingKind::StreamRace));
}

} // namespace
} // namespace gg::test
