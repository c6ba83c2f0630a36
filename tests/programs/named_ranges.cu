// NVTX through its headers for C and for C++.
#include "check.h"

#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvtx3.hpp>

struct Physics {
    static constexpr const char* name = "physics";
};

__global__ void step(int* count) { ++*count; }

static void advance(int* count) {
    NVTX3_FUNC_RANGE_IN(Physics);
    step<<<1, 1>>>(count);
}

int main() {
    nvtxRangePushA("all");
    const nvtxRangeId_t setUp = nvtxRangeStartW(L"größer");
    int* count = onDevice<int>(1);
    {
        const nvtx3::scoped_range range{"steps"};
        nvtxRangeEnd(setUp);
        advance(count);
        nvtxMarkA("halfway");
        advance(count);
    }
    EXPECT(fetched(count) == 2);
    nvtxRangePop();
    EXPECT(nvtxRangePop() < 0);
    return verdict();
}
