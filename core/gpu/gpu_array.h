#pragma once

#include "core/device/streams.h"

#include <cuda.h>

/// Arrays, whose texels lie in an order that only the GPU knows. The rest of Gridglass takes an array for plain rows in
/// device memory. Here the addresses of those rows stand for the array's texels.
namespace gg {

CUarray_format arrayFormatOf(Element element);

class GpuArray {
public:
    /// `flags` are CUDA_ARRAY3D_…, beside those that follow from the layout.
    GpuArray(const TextureLayout& shape, const char* rows, unsigned flags);

    struct Level {
        CUarray array = nullptr;
        TextureLayout layout;
        const char* rows = nullptr;
    };
    /// The number of the level that holds an address of the rows.
    int levelAt(const char* address) const;

    void queueCopyFromRows(CUstream stream) const;
    void queueCopyToRows(CUstream stream) const;

    const TextureLayout layout;
    std::vector<Level> levels;
    CUmipmappedArray mipmap = nullptr;

private:
    std::shared_ptr<void> owner_;
};

/// For as long as the result lives, copies to and from the rows go to a new array.
std::shared_ptr<void> createGpuArray(const TextureLayout& layout, const char* rows, unsigned flags);
/// The array from `createGpuArray` whose rows hold the address, if any.
std::shared_ptr<const GpuArray> gpuArrayAt(const char* address);

/// Does nothing, and returns false, unless an end of the transfer lies in an array.
bool queueArrayTransfer(const Transfer& transfer, CUstream stream);

} // namespace gg
