// Modules, and launches of their kernels.
#include "core/ptx/link.h"
#include "core/ptx/printer.h"
#include "core/runtime/driver_api/forward.h"
#include "core/runtime/images.h"

using namespace gg;
using namespace gg::runtime;

/// PTX that is being linked. What comes of it is PTX again, which the program then loads.
struct CUlinkState_st { // NOLINT(readability-identifier-naming): cuda.h declares it
    std::vector<std::string> units;
    std::string linked;
};

namespace {

cudaLibrary_t asLibrary(CUmodule module) { return reinterpret_cast<cudaLibrary_t>(module); }

cudaError_t loadImage(CUmodule* module, const void* image) {
    return cudaLibraryLoadData(reinterpret_cast<cudaLibrary_t*>(module), image, nullptr, nullptr, 0, nullptr, nullptr,
                               0);
}

/// A program that asks for the compiler's logs prints them, so they must hold text.
void emptyLogs(std::span<CUjit_option> options, void** values) {
    for (size_t k = 0; k < options.size(); ++k)
        if (options[k] == CU_JIT_INFO_LOG_BUFFER || options[k] == CU_JIT_ERROR_LOG_BUFFER)
            result(static_cast<char*>(listOf(values, options.size())[k])) = '\0';
}

void launchForDriver(Runtime& it, LaunchRequest request, void** extra, CUstream stream) {
    std::vector<void*> unpacked;
    if (extra) request.arguments = (unpacked = argumentsInBuffer(extra, it.function(request.kernel))).data();
    it.launch(request, stream);
}

int attributeAmong(const cudaFuncAttributes& all, CUfunction_attribute attribute) {
    const auto narrow = [](size_t bytes) { return static_cast<int>(bytes); };
    const std::array inOrder{all.maxThreadsPerBlock,
                             narrow(all.sharedSizeBytes),
                             narrow(all.constSizeBytes),
                             narrow(all.localSizeBytes),
                             all.numRegs,
                             all.ptxVersion,
                             all.binaryVersion,
                             all.cacheModeCA,
                             all.maxDynamicSharedSizeBytes,
                             all.preferredShmemCarveout,
                             all.clusterDimMustBeSet,
                             all.requiredClusterWidth,
                             all.requiredClusterHeight,
                             all.requiredClusterDepth,
                             all.nonPortableClusterSizeAllowed,
                             all.clusterSchedulingPolicyPreference};
    requireValue(attribute < inOrder.size(), "there is no attribute {}", static_cast<int>(attribute));
    return inOrder[attribute];
}

} // namespace

CUresult cuModuleLoad(CUmodule* module, const char* path) {
    return asDriver([&] {
        return cudaLibraryLoadFromFile(reinterpret_cast<cudaLibrary_t*>(module), path, nullptr, nullptr, 0, nullptr,
                                       nullptr, 0);
    });
}
CUresult cuModuleLoadData(CUmodule* module, const void* image) {
    return asDriver([&] { return loadImage(module, image); });
}
CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
    return asDriver([&] { return loadImage(module, image); });
}
CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* options, void** values) {
    return asDriver([&] {
        const cudaError_t code = callWithoutDevice([&] { emptyLogs(listOf(options, count), values); });
        return code == cudaSuccess ? loadImage(module, image) : code;
    });
}
CUresult cuModuleUnload(CUmodule module) {
    return asDriver([&] { return cudaLibraryUnload(asLibrary(module)); });
}
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
    return asDriver(
        [&] { return cudaLibraryGetKernel(reinterpret_cast<cudaKernel_t*>(function), asLibrary(module), name); });
}
CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule module, const char* name) {
    return asDriver([&] { return cudaLibraryGetGlobal(pointerIn(address), bytes, asLibrary(module), name); });
}

CUresult cuLinkCreate(unsigned count, CUjit_option* options, void** values, CUlinkState* state) {
    return callDriver([&](Runtime&) {
        emptyLogs(listOf(options, count), values);
        CUlinkState& given = result(state);
        given = new CUlinkState_st;
    });
}
CUresult cuLinkAddData(CUlinkState state, CUjitInputType, void* image, size_t bytes, const char*, unsigned,
                       CUjit_option*, void**) {
    return callDriver([&](Runtime&) {
        result(state).units.push_back(ptxIn(std::string(&result(static_cast<const char*>(image)), bytes).c_str()));
    });
}
CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path, unsigned, CUjit_option*, void**) {
    return callDriver([&](Runtime&) {
        // The one library that programs add is the device runtime, which every module gets.
        if (type != CU_JIT_INPUT_LIBRARY) result(state).units.push_back(ptxInFile(path));
    });
}
CUresult cuLinkComplete(CUlinkState state, void** image, size_t* bytes) {
    return callDriver([&](Runtime&) {
        result(state).linked = ptx::print(ptx::link(result(state).units));
        result(image) = state->linked.data();
        if (bytes) *bytes = state->linked.size() + 1;
    });
}
CUresult cuLinkDestroy(CUlinkState state) {
    return callDriver([&](Runtime&) { delete state; });
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned sharedBytes, CUstream stream, void** arguments,
                        void** extra) {
    return callDriver([&](Runtime& it) {
        launchForDriver(it,
                        {function, shapeOf({gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes), arguments},
                        extra, stream);
    });
}
CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                                   unsigned blockY, unsigned blockZ, unsigned sharedBytes, CUstream stream,
                                   void** arguments) {
    return callDriver([&](Runtime& it) {
        it.launch({function, shapeOf({gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes), arguments, true},
                  stream);
    });
}
CUresult cuLaunchKernelEx(const CUlaunchConfig* configuration, CUfunction function, void** arguments, void** extra) {
    return callDriver([&](Runtime& it) {
        auto [gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes, stream, attributes, count] =
            result(configuration);
        const cudaLaunchConfig_t same{{gridX, gridY, gridZ},
                                      {blockX, blockY, blockZ},
                                      sharedBytes,
                                      stream,
                                      reinterpret_cast<cudaLaunchAttribute*>(attributes),
                                      count};
        launchForDriver(it, requestOf(function, same, arguments), extra, stream);
    });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
    return asDriver([&] {
        cudaFuncAttributes all{};
        const cudaError_t code = cudaFuncGetAttributes(&all, function);
        return code == cudaSuccess ? callWithoutDevice([&] { result(value) = attributeAmong(all, attribute); }) : code;
    });
}
CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    return asDriver([&] { return cudaFuncSetAttribute(function, static_cast<cudaFuncAttribute>(attribute), value); });
}
CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache preference) {
    return asDriver([&] { return cudaFuncSetCacheConfig(function, static_cast<cudaFuncCache>(preference)); });
}
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int threads,
                                                     size_t sharedBytes) {
    return asDriver(
        [&] { return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, sharedBytes); });
}
CUresult cuOccupancyMaxPotentialBlockSize(int* grid, int* threads, CUfunction function, CUoccupancyB2DSize sharedOf,
                                          size_t sharedBytes, int limit) {
    return callDriver([&](Runtime& it) {
        const Function& kernel = it.function(function);
        const int most = std::min(kernel.mostThreads(it.device()), limit > 0 ? limit : INT_MAX);
        int best = result(grid) = result(threads) = 0;
        for (int size = most; size > 0; size = (size - 1) / threadsPerWarp * threadsPerWarp) {
            const int blocks = kernel.blocksPerSm(it.device(), size, sharedOf ? sharedOf(size) : sharedBytes);
            if (blocks * size <= best) continue;
            best = blocks * size;
            *threads = size;
            *grid = blocks * it.device().smCount;
        }
    });
}
