#pragma once

#include "core/launch/element.h"
#include "core/launch/expression.h"
#include "core/launch/shape.h"

namespace gg {

/// How a texture object reads a buffer.
struct TextureLayout {
    enum class Edge { Wrap, Clamp, Mirror, Border }; ///< In the driver's order

    Element element = Element::F32;
    std::int64_t channels = 1;
    int dimensions = 0;     ///< 0 for plain memory, which only tex1Dfetch reads
    Dim3 size;              ///< In texels
    std::int64_t pitch = 0; ///< The bytes from row to row of a 2-D texture that is read in place, or 0 for an array
    std::array<Edge, 3> edges{Edge::Clamp, Edge::Clamp, Edge::Clamp};
    bool interpolates = false;
    bool hasNormalizedCoordinates = false;
    bool scalesIntegers = false; ///< Whether integers are read as floats in [0, 1] or [-1, 1]
    GG_FIELDS(element, channels, dimensions, size, pitch, edges, interpolates, hasNormalizedCoordinates, scalesIntegers)

    std::int64_t texelBytes() const { return channels * sizeOf(element); }
};

/// Reads the settings that follow the buffer in "texture(BUFFER, width=64, linear)". Throws Refusal.
TextureLayout textureOf(Element element, std::int64_t elements, std::span<const std::string> settings,
                        const Scope& scope);

} // namespace gg
