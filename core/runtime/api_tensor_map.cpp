// Tensor maps, which only the driver API makes.
#include "core/gpu/driver.h"
#include "core/gpu/gpu_tensor_map.h"
#include "core/runtime/driver_api/forward.h"
#include "core/runtime/tensor_maps.h"

namespace gg::runtime {
namespace {

/// What the maps say that a GPU's driver has encoded, by their bytes.
std::map<std::string, TensorMap, std::less<>>& mapsOnGpu() {
    static auto& maps = *new std::map<std::string, TensorMap, std::less<>>; // It outlives the program's static objects.
    return maps;
}

CUresult callAboutTensorMap(const CUtensorMap* map, const std::function<void(Runtime&)>& body,
                            const char* name = __builtin_FUNCTION()) {
    return callDriver(
        [&](Runtime& it) {
            require(it.device().architecture() >= 90, cudaErrorNotSupported,
                    "tensor maps need compute capability 9.0, and the {} has {}.{}", it.device().name,
                    it.device().major, it.device().minor);
            requireValue(map != nullptr, "the place for the tensor map is a null pointer");
            requireValue(std::bit_cast<std::uintptr_t>(map) % TensorMap::alignment == 0,
                         "the CUtensorMap does not lie at a multiple of 64 bytes");
            body(it);
        },
        name);
}

/// On a GPU the driver decides, since later GPUs allow more, and our checks only give its reason.
void encodeTensorMap(const Runtime& runtime, const TensorMap& map, CUtensorMap& target) {
    const std::string why = map.misfit();
    std::string bytes;
    if (runtime.device().isPreset()) {
        if (!why.empty()) throw Failure{cudaErrorInvalidValue, why};
        bytes = map.bytes();
    } else {
        try {
            bytes = encodedForGpu(map);
        } catch (const DriverError& error) {
            throw Failure{static_cast<cudaError_t>(error.result), why};
        }
        mapsOnGpu()[bytes] = map;
    }
    std::memcpy(&target, bytes.data(), sizeof target);
}

} // namespace

void makeTensorMapsPortable(std::string& bytes) {
    const auto& maps = mapsOnGpu();
    for (std::size_t at = 0; !maps.empty() && at + TensorMap::byteCount <= bytes.size(); at += TensorMap::alignment)
        if (const auto found = maps.find(std::string_view(bytes).substr(at, TensorMap::byteCount)); found != maps.end())
            bytes.replace(at, TensorMap::byteCount, found->second.bytes());
}

} // namespace gg::runtime

using namespace gg;
using namespace gg::runtime;

CUresult cuTensorMapEncodeTiled(CUtensorMap* tensorMap, CUtensorMapDataType tensorDataType, cuuint32_t tensorRank,
                                void* globalAddress, const cuuint64_t* globalDim, const cuuint64_t* globalStrides,
                                const cuuint32_t* boxDim, const cuuint32_t* elementStrides,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion l2Promotion, CUtensorMapFloatOOBfill oobFill) {
    return callAboutTensorMap(tensorMap, [&](Runtime& it) {
        requireValue(globalDim && globalStrides && boxDim && elementStrides,
                     "one of its four arrays is a null pointer, which even a tensor of rank 1 may not have");
        TensorMap map{std::bit_cast<std::uint64_t>(globalAddress),
                      static_cast<TensorMap::Type>(tensorDataType),
                      tensorRank,
                      {},
                      interleave,
                      swizzle,
                      l2Promotion,
                      oobFill};
        for (std::size_t k = 0; k < tensorRank && tensorRank <= map.axes.size(); ++k)
            map.axes[k] = {globalDim[k], k > 0 ? globalStrides[k - 1] : 0, boxDim[k], elementStrides[k]};
        encodeTensorMap(it, map, *tensorMap);
    });
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* tensorMap, void* globalAddress) {
    return callAboutTensorMap(tensorMap, [&](Runtime& it) {
        std::string bytes(reinterpret_cast<const char*>(tensorMap), sizeof *tensorMap);
        makeTensorMapsPortable(bytes);
        auto map = TensorMap::in(bytes);
        if (!map && !it.device().isPreset()) return GG_CUDA(cuTensorMapReplaceAddress, tensorMap, globalAddress);
        if (!map) throw Failure{cudaErrorInvalidValue, translated("cuTensorMapEncodeTiled has not made this map")};
        map->address = std::bit_cast<std::uint64_t>(globalAddress);
        encodeTensorMap(it, *map, *tensorMap);
    });
}

CUresult cuTensorMapEncodeIm2col(CUtensorMap* tensorMap, CUtensorMapDataType tensorDataType, cuuint32_t tensorRank,
                                 void* globalAddress, const cuuint64_t* globalDim, const cuuint64_t* globalStrides,
                                 const int* pixelBoxLowerCorner, const int* pixelBoxUpperCorner,
                                 cuuint32_t channelsPerPixel, cuuint32_t pixelsPerColumn,
                                 const cuuint32_t* elementStrides, CUtensorMapInterleave interleave,
                                 CUtensorMapSwizzle swizzle, CUtensorMapL2promotion l2Promotion,
                                 CUtensorMapFloatOOBfill oobFill) {
    return callAboutTensorMap(tensorMap, [&](Runtime& it) {
        require(!it.device().isPreset(), cudaErrorNotSupported, "the simulator has only tiled tensor maps");
        GG_CUDA(cuTensorMapEncodeIm2col, tensorMap, tensorDataType, tensorRank, globalAddress, globalDim, globalStrides,
                pixelBoxLowerCorner, pixelBoxUpperCorner, channelsPerPixel, pixelsPerColumn, elementStrides, interleave,
                swizzle, l2Promotion, oobFill);
    });
}
