#include "core/runtime/transfers.h"

namespace gg::runtime {
namespace {

const TextureLayout& layoutOf(Runtime& it, cudaArray_const_t array) { return it.textures.arrayOf(array).layout; }

} // namespace

Rows inSymbol(Runtime& it, const void* symbol, size_t offset, size_t bytes) {
    const auto variable = it.variable(symbol);
    if (offset > variable.size() || bytes > variable.size() - offset)
        throw Failure{
            cudaErrorInvalidValue,
            i18n("it needs {} bytes from byte {} on, and the variable has {}", bytes, offset, variable.size()),
            translated("Declare the variable large enough for the data, or copy no more than its sizeof.")};
    return rowsAt(variable.data() + offset);
}

Rows inPitched(const cudaPitchedPtr& memory, cudaPos place) {
    const Rows whole = rowsAt(memory.ptr, memory.pitch, memory.pitch * memory.ysize);
    return rowsAt(whole.at(place.y, place.z) + place.x, whole.pitch, whole.slice);
}

Rows inArray(Runtime& it, cudaArray_const_t handle, cudaPos place, cudaExtent extent) {
    const Array& array = it.textures.arrayOf(handle);
    const auto pitch = static_cast<size_t>(array.layout.rowBytes());
    const auto requireWithin = [](size_t first, size_t count, size_t size, const char* what) {
        requireValue(first <= size && count <= size - first, "it needs {} {} from number {} on, and the array has {}",
                     count, what, first, size);
    };
    requireWithin(place.x, extent.width, pitch, translated("bytes of each row"));
    requireWithin(place.y, extent.height, array.layout.size.y, translated("rows"));
    requireWithin(place.z, extent.depth, array.layout.size.z, translated("layers"));
    const Rows whole = rowsAt(array.rows, pitch, pitch * array.layout.size.y);
    return rowsAt(whole.at(place.y, place.z) + place.x, whole.pitch, whole.slice);
}

/// If either end is an array, the width and the array's position count elements, not bytes.
Transfer transferOf(Runtime& it, const cudaMemcpy3DParms& parameters) {
    auto [fromArray, fromPlace, from, toArray, toPlace, to, extent, kind] = parameters;
    requireValue(!fromArray != !from.ptr && !toArray != !to.ptr, "each end must be either an array or a pointer");
    const size_t element = fromArray || toArray ? layoutOf(it, fromArray ? fromArray : toArray).texelBytes() : 1;
    requireValue(!fromArray || !toArray || std::cmp_equal(layoutOf(it, toArray).texelBytes(), element),
                 "the two arrays have texels of different sizes");
    const cudaExtent box{extent.width * element, extent.height, extent.depth};
    const auto end = [&](cudaArray_t array, const cudaPitchedPtr& memory, cudaPos place) {
        return array ? inArray(it, array, {place.x * element, place.y, place.z}, box) : inPitched(memory, place);
    };
    return {end(toArray, to, toPlace), end(fromArray, from, fromPlace), box.width, box.height, box.depth,
            Direction::HostToHost};
}

Transfer fillOf(const cudaMemsetParams& parameters) {
    const auto& [to, pitch, value, valueBytes, count, height] = parameters;
    requireValue(valueBytes == 1 || valueBytes == 2 || valueBytes == 4,
                 "an element has {} bytes, and must have 1, 2 or 4", valueBytes);
    return {.to = rowsAt(to, pitch),
            .width = count * valueBytes,
            .height = height,
            .value = valueBytes == 4 ? value : value & ((1U << 8 * valueBytes) - 1),
            .valueBytes = static_cast<int>(valueBytes)};
}

} // namespace gg::runtime
