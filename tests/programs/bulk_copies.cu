// TMA: boxes of tensors in 1 to 5 dimensions, stretches of bytes, reductions, multicast, and maps that a kernel makes.
#include "check.h"

#include <cuda.h>
#include <cudaTypedefs.h>
#include <stdint.h>

#if __CUDA_ARCH__ >= 900
#define ON_HOPPER(...) __VA_ARGS__
#else
#define ON_HOPPER(...)
#endif
#define PTX(...) ON_HOPPER(asm volatile(__VA_ARGS__ : "memory"))

constexpr int tileWords = 1024, tensorWords = 4096, untouched = -1;

struct Corner {
    int at[5];
};

__device__ uint32_t shared(const void* pointer) { return __cvta_generic_to_shared(pointer); }

/// The block's first thread makes a barrier that waits for so many bytes.
__device__ void expectBytes(uint64_t& barrier, int bytes) {
    if (threadIdx.x == 0) {
        PTX("mbarrier.init.shared::cta.b64 [%0], 1; fence.mbarrier_init.release.cluster;"
            "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared(&barrier)),
            "r"(bytes));
    }
    PTX("fence.proxy.async;" ::);
    __syncthreads();
}

__device__ void await(uint64_t& barrier) {
    PTX("{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], 0; @!done bra again; }" ::"r"(
        shared(&barrier)));
}

#define LOAD_BOX(rank, corner)                                                                                         \
    case rank:                                                                                                         \
        PTX("cp.async.bulk.tensor." #rank "d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, " corner   \
            "], [%2];" ::"r"(shared(tile)),                                                                            \
            "l"(map), "r"(shared(&barrier)), "r"(at[0]), "r"(at[1]), "r"(at[2]), "r"(at[3]), "r"(at[4]));              \
        break

__device__ void loadBox(const CUtensorMap* map, int rank, const int* at, int bytes, int* out) {
    __shared__ alignas(1024) int tile[tileWords];
    __shared__ uint64_t barrier;
    for (int k = threadIdx.x; k < tileWords; k += blockDim.x) tile[k] = untouched;
    expectBytes(barrier, bytes);
    switch (threadIdx.x == 0 ? rank : 0) {
        LOAD_BOX(1, "{%3}");
        LOAD_BOX(2, "{%3, %4}");
        LOAD_BOX(3, "{%3, %4, %5}");
        LOAD_BOX(4, "{%3, %4, %5, %6}");
        LOAD_BOX(5, "{%3, %4, %5, %6, %7}");
    }
    await(barrier);
    for (int k = threadIdx.x; k < tileWords; k += blockDim.x) out[k] = tile[k];
}

__global__ void loadByParameter(const __grid_constant__ CUtensorMap map, int rank, Corner corner, int bytes, int* out) {
    PTX("prefetch.tensormap [%0];" ::"l"(&map));
    loadBox(&map, rank, corner.at, bytes, out);
}

__global__ void loadByPointer(const CUtensorMap* map, Corner corner, int bytes, int* out) {
    PTX("fence.proxy.tensormap::generic.acquire.sys [%0], 128;" ::"l"(map));
    PTX("cp.async.bulk.prefetch.tensor.2d.L2.global [%0, {0, 0}];" ::"l"(map));
    loadBox(map, 2, corner.at, bytes, out);
}

/// Gives a map another address and fewer rows, and clears `isLeft` if it can.
__global__ void changeMap(const __grid_constant__ CUtensorMap from, CUtensorMap* to, const int* tensor, int rows,
                          int* isLeft) {
    __shared__ CUtensorMap map;
    if (threadIdx.x == 0) {
        map = from;
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
        PTX("tensormap.replace.tile.global_address.shared::cta.b1024.b64 [%0], %1;"
            "tensormap.replace.tile.global_dim.shared::cta.b1024.b32 [%0], 1, %2;" ::"r"(shared(&map)),
            "l"(tensor), "r"(rows));
        *isLeft = 0;
#endif
    }
    __syncwarp();
    PTX("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;" ::"l"(
            to),
        "r"(shared(&map)));
}

/// One thread fills the tile, stores it, adds it once more, and then overwrites it. It needs no barrier for that.
__global__ void storeBox(const __grid_constant__ CUtensorMap map, int x, int y) {
    __shared__ alignas(1024) volatile int tile[tileWords];
    for (int k = 0; k < tileWords; ++k) tile[k] = k;
    PTX("fence.proxy.async; cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
        "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"
        "cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.tile.bulk_group [%0, {%1, %2}], [%3];"
        "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::"l"(&map),
        "r"(x), "r"(y), "r"(shared((int*)tile)));
    for (int k = 0; k < tileWords; ++k) tile[k] = 0;
}

/// Each block takes its stretch of `in`, copies it to `out`, and combines it into `sums` and `most`.
__global__ void moveStretches(const float* in, float* out, float* sums, int* most) {
    __shared__ alignas(16) float stretch[64];
    __shared__ uint64_t barrier;
    expectBytes(barrier, sizeof stretch);
    if (threadIdx.x > 0) return;
    PTX("cp.async.bulk.prefetch.L2.global [%1], 256;"
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 256, [%2];" ::"r"(
            shared(stretch)),
        "l"(in + 64 * blockIdx.x), "r"(shared(&barrier)));
    await(barrier);
    PTX("cp.async.bulk.global.shared::cta.bulk_group [%1], [%0], 256;"
        "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%2], [%0], 256;"
        "cp.reduce.async.bulk.global.shared::cta.bulk_group.max.s32 [%3], [%0], 256;"
        "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"r"(shared(stretch)),
        "l"(out + 64 * blockIdx.x), "l"(sums), "l"(most));
}

/// Each of two blocks loads half of a stretch for both. The first then sends all of it to the second once more, and
/// stays until the second has arrived at one of its barriers.
__global__ void ON_HOPPER(__cluster_dims__(2)) shareStretch(const int* in, int* out) {
    __shared__ alignas(16) int stretch[64], again[64];
    __shared__ uint64_t loaded, sent, answered;
    const int rank = blockIdx.x;
    if (threadIdx.x == 0) PTX("mbarrier.init.shared::cta.b64 [%0], 64;" ::"r"(shared(&answered)));
    expectBytes(loaded, sizeof stretch);
    expectBytes(sent, rank * sizeof again);
    PTX("barrier.cluster.arrive; barrier.cluster.wait;" ::);
    if (threadIdx.x == 0)
        PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], 128, "
            "[%2], %3;" ::"r"(shared(&stretch[32 * rank])),
            "l"(in + 32 * rank), "r"(shared(&loaded)), "h"(uint16_t(3)));
    await(loaded);
    if (rank == 0) {
        out[threadIdx.x] = stretch[threadIdx.x];
        if (threadIdx.x == 0)
            PTX("{ .reg .b32 to, barrier; mapa.shared::cluster.u32 to, %0, 1; mapa.shared::cluster.u32 barrier, %2, 1;"
                "cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [to], [%1], 256, [barrier]; "
                "}" ::"r"(shared(again)),
                "r"(shared(stretch)), "r"(shared(&sent)));
        await(answered);
    } else {
        await(sent);
        out[64 + threadIdx.x] = stretch[threadIdx.x] + again[threadIdx.x];
        PTX("{ .reg .b32 barrier; mapa.shared::cluster.u32 barrier, %0, 0;"
            "mbarrier.arrive.release.cluster.shared::cluster.b64 _, [barrier]; }" ::"r"(shared(&answered)));
    }
}

/// Each of two blocks stores to the other, and adds up there, in a way that tells the other's barrier.
__global__ void ON_HOPPER(__cluster_dims__(2)) storeToPeer(int* out) {
    __shared__ alignas(8) int pairs[32][2];
    __shared__ int sum;
    __shared__ uint64_t barrier;
    if (threadIdx.x == 0) sum = 0;
    expectBytes(barrier, 32 * 12);
    PTX("barrier.cluster.arrive; barrier.cluster.wait; { .reg .b32 pair, sum, barrier;"
        "mapa.shared::cluster.u32 pair, %0, %3; mapa.shared::cluster.u32 sum, %1, %3; mapa.shared::cluster.u32 "
        "barrier, %2, %3;"
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2.b32 [pair], {%3, %4}, [barrier];"
        "red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32 [sum], %4, [barrier]; }" ::"r"(
            shared(pairs[threadIdx.x])),
        "r"(shared(&sum)), "r"(shared(&barrier)), "r"(1 - blockIdx.x), "r"(threadIdx.x));
    await(barrier);
    out[32 * blockIdx.x + threadIdx.x] = 32 * pairs[threadIdx.x][0] + pairs[threadIdx.x][1] + sum;
}

/// A tensor of ints, and a box of it.
struct Box {
    unsigned rank;
    cuuint64_t sizes[5], strides[4];
    cuuint32_t box[5], steps[5];
    int swizzle;
    Corner corner;
    CUtensorMapDataType type = CU_TENSOR_MAP_DATA_TYPE_INT32;
    CUtensorMapFloatOOBfill fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE;

    CUresult encode(CUtensorMap& map, int* tensor) const {
        void* found;
        OK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &found, 12000, cudaEnableDefault));
        return reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(found)(
            &map, type, rank, tensor, sizes, strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
            CUtensorMapSwizzle(swizzle), CU_TENSOR_MAP_L2_PROMOTION_NONE, fill);
    }

    int along(int axis) const { return (box[axis] + steps[axis] - 1) / steps[axis]; }
    int words() const {
        int count = 1;
        for (unsigned axis = 0; axis < rank; ++axis) count *= along(axis);
        return count;
    }

    /// Where a word of the box lies in the tile. A swizzled row takes the swizzle's whole span.
    int inTile(int word) const {
        if (swizzle == 0) return word;
        const int plain = word / along(0) * (4 << swizzle) + word % along(0);
        return plain ^ plain / 32 % (1 << swizzle) * 4;
    }

    /// The same in the tensor, or -1 outside it.
    int inTensor(int word) const {
        int index = 0;
        for (unsigned axis = 0; axis < rank; word /= along(axis++)) {
            const int at = corner.at[axis] + word % along(axis) * steps[axis];
            if (at < 0 || at >= int(sizes[axis])) return -1;
            index += at * (axis == 0 ? 1 : strides[axis - 1] / 4);
        }
        return index;
    }
};

/// Each element of the tensors that are loaded holds its index plus `first`.
void checkLoad(const Box& box, const int* out, int first) {
    OK(cudaDeviceSynchronize());
    FOR_ALL(k, box.words(), out[box.inTile(k)] == (box.inTensor(k) < 0 ? 0 : first + box.inTensor(k)));
    int touched = 0;
    for (int k = 0; k < tileWords; ++k) touched += out[k] != untouched;
    EXPECT(touched == box.words());
}

const Box matrix{2, {38, 20}, {160}, {32, 8}, {1, 1}, CU_TENSOR_MAP_SWIZZLE_128B, {8, 14}};

void checkLoads(int* tensor, int* out) {
    const Box boxes[] = {
        matrix,
        {1, {50}, {}, {64}, {1}, 0, {-4}},
        {2, {40, 20}, {160}, {16, 12}, {1, 1}, CU_TENSOR_MAP_SWIZZLE_64B, {-8, -3}},
        {2, {40, 20}, {160}, {8, 16}, {1, 1}, CU_TENSOR_MAP_SWIZZLE_128B, {4, 1}},
        {3, {12, 9, 5}, {48, 432}, {8, 7, 4}, {1, 2, 1}, CU_TENSOR_MAP_SWIZZLE_32B, {4, 3, 2}},
        {4, {4, 3, 3, 3}, {32, 96, 288}, {4, 2, 2, 3}, {1, 1, 1, 2}, 0, {0, 2, -1, 0}},
        {5, {9, 3, 3, 3, 3}, {48, 144, 432, 1296}, {12, 2, 2, 2, 2}, {1, 1, 1, 1, 1}, 0, {0, 1, 2, 0, 1}}};
    CUtensorMap map;
    for (const Box& box : boxes) {
        EXPECT(box.encode(map, tensor) == CUDA_SUCCESS);
        loadByParameter<<<1, 64>>>(map, box.rank, box.corner, 4 * box.words(), out);
        checkLoad(box, out, 1);
    }

    matrix.encode(map, tensor);
    EXPECT(cuTensorMapReplaceAddress(&map, tensor + 100) == CUDA_SUCCESS);
    CUtensorMap* inMemory = onDevice(1, &map);
    loadByPointer<<<1, 64>>>(inMemory, matrix.corner, 4 * matrix.words(), out);
    checkLoad(matrix, out, 101);

    Box fewer = matrix;
    fewer.sizes[1] = 16;
    changeMap<<<1, 32>>>(map, inMemory, tensor + 200, 16, out);
    OK(cudaDeviceSynchronize());
    if (out[0] == 0) {
        loadByPointer<<<1, 64>>>(inMemory, matrix.corner, 4 * matrix.words(), out);
        checkLoad(fewer, out, 201);
    } else {
        puts("Changing a map in a kernel needs the target sm_90a, so that was not checked.");
    }
    OK(cudaFree(inMemory));
}

/// A load rounds to tf32, with a tie to even, and may fill with NaN.
void checkReals(int* out) {
    const unsigned given[] = {0x3f800fff, 0x3f801000, 0x3f801001, 0x3f803000,
                              0x7f7fffff, 0x00001800, 0xff800000, 0xffc00001};
    const unsigned loaded[] = {0x3f800000, 0x3f800000, 0x3f802000, 0x3f804000,
                               0x7f800000, 0x00002000, 0xff800000, 0x7fffe000};
    int* tensor = onDevice(8, reinterpret_cast<const int*>(given));
    const Box box{1,
                  {8},
                  {},
                  {12},
                  {1},
                  0,
                  {0},
                  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
                  CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA};
    CUtensorMap map;
    EXPECT(box.encode(map, tensor) == CUDA_SUCCESS);
    loadByParameter<<<1, 64>>>(map, 1, box.corner, 48, out);
    OK(cudaDeviceSynchronize());
    FOR_ALL(k, 12, unsigned(out[k]) == (k < 8 ? loaded[k] : 0x7ff77ff7));
    OK(cudaFree(tensor));
}

void checkStore(int* tensor) {
    static int expected[tensorWords];
    for (int k = 0; k < tensorWords; ++k) expected[k] = tensor[k];
    for (int k = 0; k < matrix.words(); ++k) // A piece of 16 bytes is stored whole if it starts inside the tensor.
        if (const int piece = matrix.inTensor(k - k % 4); piece >= 0) expected[piece + k % 4] = 2 * matrix.inTile(k);
    CUtensorMap map;
    matrix.encode(map, tensor);
    storeBox<<<1, 1>>>(map, matrix.corner.at[0], matrix.corner.at[1]);
    OK(cudaDeviceSynchronize());
    FOR_ALL(k, tensorWords, tensor[k] == expected[k]);
}

void checkStretches(const int* tensor, int* out) {
    shareStretch<<<2, 64>>>(tensor, out);
    OK(cudaDeviceSynchronize());
    FOR_ALL(k, 128, out[k] == (k / 64 + 1) * (k % 64 + 1));
    storeToPeer<<<2, 32>>>(out);
    OK(cudaDeviceSynchronize());
    FOR_ALL(k, 64, out[k] == k + 496);

    float* reals = managed<float>(512);
    for (int k = 0; k < 512; ++k) reals[k] = k < 192 ? k : 0;
    moveStretches<<<3, 32>>>(reals, reals + 192, reals + 384, reinterpret_cast<int*>(reals + 448));
    OK(cudaDeviceSynchronize());
    FOR_ALL(k, 192, reals[192 + k] == k);
    FOR_ALL(k, 64, reals[384 + k] == 3 * k + 192 && reals[448 + k] == 128 + k);
    OK(cudaFree(reals));
}

void checkRefusals(int* tensor) {
    const auto isRefused = [&](auto spoil, int* start) {
        Box box = matrix;
        spoil(box);
        CUtensorMap map;
        return box.encode(map, start) == CUDA_ERROR_INVALID_VALUE;
    };
    EXPECT(isRefused([](Box&) {}, tensor + 1));
    EXPECT(isRefused([](Box& box) { box.rank = 0; }, tensor));
    EXPECT(isRefused([](Box& box) { box.sizes[1] = 0; }, tensor));
    EXPECT(isRefused([](Box& box) { box.strides[0] = 152; }, tensor));
    EXPECT(isRefused([](Box& box) { box.box[0] = 6; }, tensor));
    EXPECT(isRefused([](Box& box) { box.box[0] = 64; }, tensor));
    EXPECT(isRefused([](Box& box) { box.box[1] = 257; }, tensor));
    EXPECT(isRefused([](Box& box) { box.steps[1] = 9; }, tensor));
    OK(cudaGetLastError()); // The driver's errors are not the runtime's.

    void* found = &found;
    cudaDriverEntryPointQueryResult status;
    OK(cudaGetDriverEntryPointByVersion("cuNothing", &found, 12000, cudaEnableDefault, &status));
    EXPECT(found == nullptr && status == cudaDriverEntryPointSymbolNotFound);
    FAILS_WITH(cudaGetDriverEntryPointByVersion("cuInit", &found, 99000, cudaEnableDefault), cudaErrorInvalidValue);
}

int main() {
    int major = 0;
    OK(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0));
    if (major < 9) {
        puts("TMA needs compute capability 9.0, so nothing was checked.");
        return verdict();
    }
    int* tensor = managed<int>(tensorWords);
    int* out = managed<int>(tileWords);
    for (int k = 0; k < tensorWords; ++k) tensor[k] = k + 1;
    checkLoads(tensor, out);
    checkReals(out);
    checkStretches(tensor, out);
    checkStore(tensor);
    checkRefusals(tensor);
    OK(cudaFree(tensor));
    OK(cudaFree(out));
    return verdict();
}
