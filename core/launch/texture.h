#pragma once

#include "core/launch/element.h"
#include "core/launch/expression.h"
#include "core/launch/shape.h"

namespace gg {

/// How a texture chooses among the levels of a mipmap.
struct LevelChoice {
    bool blends = false;        ///< Whether it mixes the two nearest levels
    bool blendsExactly = false; ///< Otherwise a GPU may read one level where the other would count little.
    float bias = 0, lowest = 0, highest = 0;
    int anisotropy = 1;
    GG_FIELDS(blends, blendsExactly, bias, lowest, highest, anisotropy)

    bool operator==(const LevelChoice&) const = default;
};

/// How a texture or surface object sees a buffer. The levels of a mipmap follow each other there, the largest first.
struct TextureLayout {
    enum class Edge { Wrap, Clamp, Mirror, Border }; ///< In the driver's order
    static constexpr std::int64_t cubeFaces = 6;

    Element element = Element::F32;
    std::int64_t channels = 1;
    int dimensions = 0;     ///< 0 for plain memory, which only tex1Dfetch reads
    Dim3 size;              ///< In texels. With layers or a cube's faces, z counts those.
    std::int64_t pitch = 0; ///< The bytes from row to row of a 2-D texture that is read in place, or 0 for an array
    std::array<Edge, 3> edges{Edge::Clamp, Edge::Clamp, Edge::Clamp};
    bool interpolates = false;
    bool hasNormalizedCoordinates = false;
    bool scalesIntegers = false; ///< Whether integers are read as floats in [0, 1] or [-1, 1]
    bool isLayered = false, isCubemap = false;
    int levels = 0; ///< 0 unless it is a mipmap
    bool isSurface = false;
    bool isSrgb = false;
    bool isSeamless = false;               ///< Whether filtering goes on across the edges of a cube
    std::array<std::uint32_t, 4> border{}; ///< The bits of what is read beyond a Border edge
    LevelChoice levelChoice;
    GG_FIELDS(element, channels, dimensions, size, pitch, edges, interpolates, hasNormalizedCoordinates, scalesIntegers,
              isLayered, isCubemap, levels, isSurface, isSrgb, isSeamless, border, levelChoice)

    bool operator==(const TextureLayout&) const = default;
    std::int64_t texelBytes() const { return channels * sizeOf(element); }
    std::int64_t rowBytes() const { return size.x * texelBytes(); }
    bool isArray() const { return dimensions > 0 && pitch == 0; }
    bool hasSlices() const { return dimensions == 3 || isLayered || isCubemap; }
    bool isReadAsFloats() const { return isReal(element) || scalesIntegers; }

    Dim3 sizeOfLevel(int level) const;
    /// In bytes. With the number of levels, it gives their end.
    std::int64_t startOfLevel(int level) const;
    /// One level of a mipmap, as an array of its own.
    TextureLayout ofLevel(int level) const;
    /// From the first texel to the end of the last.
    std::int64_t bytes() const;
};

/// In the order of CUDA's formats for a view of an array, where each comes with 1, 2 and 4 channels.
inline constexpr std::array viewedElements{Element::U8,  Element::I8,  Element::U16, Element::I16,
                                           Element::U32, Element::I32, Element::F16, Element::F32};

/// Reads the settings that follow the buffer in "texture(BUFFER, width=64, linear)". Throws Refusal.
TextureLayout textureOf(Element element, std::int64_t elements, std::span<const std::string> settings,
                        const Scope& scope);
/// The same for "surface(BUFFER, width=64)".
TextureLayout surfaceOf(Element element, std::int64_t elements, std::span<const std::string> settings,
                        const Scope& scope);

/// Whether a layout that has come from a file makes sense, and lies within a buffer of so many bytes.
bool isWithin(const TextureLayout& layout, std::int64_t bytes);

} // namespace gg
