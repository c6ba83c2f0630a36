#pragma once

#include "core/launch/texture.h"

/// Which texels a fetch from a texture reads, and how much each counts.
namespace gg::sim {

using TexturePoint = std::array<double, 3>;

/// What one lane asks of a texture.
struct Lookup {
    TexturePoint point{}; ///< For a cubemap, a direction
    std::int64_t layer = 0;
    std::array<std::int64_t, 3> shift{}; ///< In texels
    double level = 0;
};

struct Tap {
    static constexpr std::int64_t border = -1;

    std::int64_t offset = border; ///< In bytes from the first texel
    double weight = 1;
};

/// The texels around a point, on up to two levels. Within a level, x runs fastest.
class Taps {
public:
    /// With `isGather`, they are the four that linear filtering would mix, whatever the texture's own filter is.
    Taps(const TextureLayout& layout, bool isGather) : layout_(layout), isGather_(isGather) {}

    void find(const Lookup& lookup);
    std::span<const Tap> all() const { return std::span(taps_).first(count_); }

private:
    void addLevel(const Lookup& lookup, int level, double share, bool interpolates);

    const TextureLayout& layout_;
    bool isGather_;
    std::int64_t texelBytes_ = layout_.texelBytes();
    std::array<Tap, 16> taps_;
    std::size_t count_ = 0;
};

/// The level whose texels are as large as the longer of the two steps from a point to its neighbours on the screen.
double levelForSteps(const TextureLayout& layout, const TexturePoint& point, std::array<TexturePoint, 2> steps);

/// One channel of a texel, as a kernel gets it.
double channelAt(const char* place, const TextureLayout& layout, int channel);
double borderChannel(const TextureLayout& layout, int channel);

} // namespace gg::sim
