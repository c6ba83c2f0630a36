#pragma once

#include "core/runtime/runtime.h"

/// Turns the ways in which calls describe copies and fills into one. All throw Failure.
namespace gg::runtime {

inline Rows rowsAt(const void* first, std::size_t pitch = 0, std::size_t slice = 0) {
    return {static_cast<char*>(const_cast<void*>(first)), pitch, slice};
}
Rows inSymbol(Runtime& it, const void* symbol, std::size_t offset, std::size_t bytes);
Rows inPitched(const cudaPitchedPtr& memory, cudaPos place = {});
/// The start of a box that must lie within an array. Its x and its width are in bytes.
Rows inArray(Runtime& it, cudaArray_const_t handle, cudaPos place, cudaExtent extent);

Transfer transferOf(Runtime& it, const cudaMemcpy3DParms& parameters);
Transfer fillOf(const cudaMemsetParams& parameters);

} // namespace gg::runtime
