#include "core/sim/ops/sampler.h"

#include "core/base/lanes.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace gg::sim {
namespace {

using Edge = TextureLayout::Edge;

/// A GPU keeps eight bits of each weight.
double roundedAsWeight(double value) { return std::floor(value * 256 + 0.5) / 256; }

/// The texel that an index stands for along one axis, or -1 for the border.
std::int64_t withinEdges(std::int64_t index, std::int64_t size, Edge edge) {
    if (index >= 0 && index < size) return index;
    const std::int64_t twice = (index % (2 * size) + 2 * size) % (2 * size);
    switch (edge) {
    case Edge::Wrap: return twice % size;
    case Edge::Mirror: return twice < size ? twice : 2 * size - 1 - twice;
    case Edge::Clamp: return std::clamp<std::int64_t>(index, 0, size - 1);
    default: return -1;
    }
}

Edge edgeAlong(const TextureLayout& layout, int axis) {
    if (layout.dimensions == 0) return Edge::Border;
    return layout.isCubemap && layout.isSeamless ? Edge::Clamp : layout.edges[axis];
}

/// The directions in which a face's x and y grow, and in which it lies from the cube's centre.
struct CubeFace {
    TexturePoint right, down, out;
};
constexpr std::array<CubeFace, TextureLayout::cubeFaces> cube{{{{0, 0, -1}, {0, -1, 0}, {1, 0, 0}},
                                                               {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}},
                                                               {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
                                                               {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
                                                               {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},
                                                               {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}}};

double lengthAlong(const TexturePoint& vector, const TexturePoint& axis) {
    return vector[0] * axis[0] + vector[1] * axis[1] + vector[2] * axis[2];
}

std::int64_t faceToward(const TexturePoint& direction) {
    std::size_t longest = 0;
    for (std::size_t axis = 1; axis < 3; ++axis)
        if (std::abs(direction[axis]) >= std::abs(direction[longest])) longest = axis;
    return static_cast<std::int64_t>(2 * longest) + (direction[longest] < 0 ? 1 : 0);
}

/// Where a direction meets a face, from 0 to 1.
TexturePoint pointOn(const CubeFace& face, const TexturePoint& direction) {
    const double out = lengthAlong(direction, face.out);
    return {(lengthAlong(direction, face.right) / out + 1) / 2, (lengthAlong(direction, face.down) / out + 1) / 2, 0};
}

/// The texel of the next face that stands in for one just beyond an edge. The z of both counts faces.
Dim3 acrossSeam(const Dim3& texel, std::int64_t width) {
    const std::int64_t own = texel.z % TextureLayout::cubeFaces;
    const auto side = static_cast<double>(width);
    const auto fromCentre = [&](std::int64_t index) { return (2 * static_cast<double>(index) + 1) / side - 1; };
    TexturePoint direction = cube[own].out;
    for (std::size_t axis = 0; axis < 3; ++axis)
        direction[axis] += fromCentre(texel.x) * cube[own].right[axis] + fromCentre(texel.y) * cube[own].down[axis];
    const std::int64_t next = faceToward(direction);
    const TexturePoint point = pointOn(cube[next], direction);
    return {static_cast<std::int64_t>(point[0] * side), static_cast<std::int64_t>(point[1] * side),
            texel.z - own + next};
}

/// Turns a direction into a face and a point on it, and keeps the layer among those that there are.
Lookup withinLayer(const TextureLayout& layout, Lookup lookup) {
    const std::int64_t faces = layout.isCubemap ? TextureLayout::cubeFaces : 1;
    lookup.layer = layout.isLayered ? std::min(lookup.layer, layout.size.z / faces - 1) * faces : 0;
    if (!layout.isCubemap) return lookup;
    const std::int64_t face = faceToward(lookup.point);
    lookup.layer += face;
    lookup.point = pointOn(cube[face], lookup.point);
    return lookup;
}

/// Moves those of the four taps from `first` on that lie beyond their face onto the next one.
void crossSeams(std::span<Tap> taps, const Dim3& first, std::int64_t width, const auto& offsetOf) {
    double missingWeight = 0; // Only three texels meet at a cube's corner, and they share the weight of the fourth.
    for (int corner = 0; Tap& tap : taps) {
        const Dim3 texel{first.x + corner % 2, first.y + corner / 2, first.z};
        const int beyond = int{texel.x < 0 || texel.x >= width} + int{texel.y < 0 || texel.y >= width};
        if (beyond == 1) {
            const Dim3 next = acrossSeam(texel, width);
            tap.offset =
                offsetOf({withinEdges(next.x, width, Edge::Clamp), withinEdges(next.y, width, Edge::Clamp), next.z});
        }
        if (beyond == 2) tap.weight = -(missingWeight = tap.weight) / 3;
        ++corner;
    }
    for (Tap& tap : taps) tap.weight += missingWeight / 3;
}

/// Where it interpolates, a whole number is a texel's centre.
double inTexels(const Lookup& lookup, int axis, std::int64_t scale, bool interpolates) {
    constexpr double farthest = 1e15;
    const double scaled = lookup.point[axis] * static_cast<double>(scale);
    const double at = std::isnan(scaled) ? 0 : std::clamp(scaled, -farthest, farthest);
    return (interpolates ? roundedAsWeight(at - 0.5) : at) + static_cast<double>(lookup.shift[axis]);
}

} // namespace

void Taps::find(const Lookup& lookup) {
    const TextureLayout& layout = layout_;
    count_ = 0;
    Lookup turned;
    const Lookup& flat = layout.isLayered || layout.isCubemap ? turned = withinLayer(layout, lookup) : lookup;
    if (isGather_ || layout.levels == 0) {
        addLevel(flat, 0, 1, isGather_ || layout.interpolates);
        return;
    }
    const LevelChoice& choice = layout.levelChoice;
    const double asked = std::floor((lookup.level + choice.bias) * 256) / 256;
    const double allowed = std::fmin(std::fmax(asked, choice.lowest), choice.highest);
    const double level = std::fmin(std::fmax(allowed, 0), layout.levels - 1);
    const double chosen = choice.blends ? roundedAsWeight(level) : std::floor(level + 0.5);
    const auto larger = static_cast<int>(chosen);
    addLevel(flat, larger, 1 - (chosen - larger), layout.interpolates);
    if (chosen > larger) addLevel(flat, larger + 1, chosen - larger, layout.interpolates);
}

void Taps::addLevel(const Lookup& lookup, int level, double share, bool interpolates) {
    const TextureLayout& layout = layout_;
    const Dim3 size = level == 0 ? layout.size : layout.sizeOfLevel(level);
    const std::int64_t start = level == 0 ? 0 : layout.startOfLevel(level);
    const std::int64_t pitch = layout.pitch > 0 ? layout.pitch : size.x * texelBytes_;
    const std::array strides{texelBytes_, pitch, size.y * pitch};
    const std::array lengths{size.x, size.y, size.z};
    const bool isNormalized = layout.hasNormalizedCoordinates || layout.isCubemap || layout.levels > 0;

    // Each axis along which it interpolates doubles the taps.
    Tap* const added = &taps_[count_];
    std::size_t count = 1;
    std::array<std::int64_t, 3> below{};
    added[0] = {start + (layout.isLayered || layout.isCubemap ? lookup.layer * strides[2] : 0), share};
    for (int axis = 0; axis < std::max(layout.dimensions, 1); ++axis) {
        const double place = inTexels(lookup, axis, isNormalized ? lengths[axis] : 1, interpolates);
        below[axis] = static_cast<std::int64_t>(std::floor(place));
        const auto moved = [&](Tap tap, std::int64_t index, double weight) {
            index = withinEdges(index, lengths[axis], edgeAlong(layout, axis));
            const bool isBorder = index < 0 || tap.offset == Tap::border;
            return Tap{isBorder ? Tap::border : tap.offset + index * strides[axis], tap.weight * weight};
        };
        const double beyond = interpolates ? place - static_cast<double>(below[axis]) : 0;
        const bool doubles = interpolates && layout.dimensions > 0;
        for (std::size_t k = 0; k < count; ++k) {
            if (doubles) added[count + k] = moved(added[k], below[axis] + 1, beyond);
            added[k] = moved(added[k], below[axis], 1 - beyond);
        }
        count *= doubles ? 2 : 1;
    }
    count_ += count;
    if (layout.isCubemap && layout.isSeamless && interpolates)
        crossSeams({added, count}, {below[0], below[1], lookup.layer}, size.x, [&](const Dim3& texel) {
            return start + texel.x * strides[0] + texel.y * strides[1] + texel.z * strides[2];
        });

    // A GPU reads a plain line as a picture of one row at y = 0, which lies halfway to the border above it.
    if (!interpolates || layout.dimensions != 1 || layout.isLayered || layout.edges[1] != Edge::Border) return;
    for (Tap& tap : std::span(added, count)) tap.weight /= 2;
    taps_[count_++] = {Tap::border, share / 2};
}

double levelForSteps(const TextureLayout& layout, const TexturePoint& point, std::array<TexturePoint, 2> steps) {
    for (TexturePoint& step : steps) {
        if (layout.isCubemap) {
            // This is the derivative of pointOn.
            const CubeFace& face = cube[faceToward(point)];
            const double out = lengthAlong(point, face.out);
            const auto change = [&](const TexturePoint& axis) {
                return (lengthAlong(step, axis) * out - lengthAlong(point, axis) * lengthAlong(step, face.out)) /
                       (2 * out * out);
            };
            step = {change(face.right), change(face.down), 0};
        }
        for (std::size_t axis = 0; axis < 3; ++axis) step[axis] *= static_cast<double>(layout.size[axis]);
    }
    // A GPU takes no roots, and also looks along the diagonals. These factors fit an H100's answers in two dimensions.
    const auto roughLength = [&](double ofFirst, double ofSecond) {
        TexturePoint sides{};
        for (std::size_t axis = 0; axis < 3; ++axis)
            sides[axis] = std::abs(ofFirst * steps[0][axis] + ofSecond * steps[1][axis]);
        const double longest = std::ranges::max(sides);
        return longest + (sides[0] + sides[1] + sides[2] - longest) * 11 / 32;
    };
    constexpr double diagonal = 11.0 / 16;
    return std::log2(std::max(
        {roughLength(1, 0), roughLength(0, 1), roughLength(diagonal, diagonal), roughLength(diagonal, -diagonal)}));
}

double channelAt(const char* place, const TextureLayout& layout, int channel) {
    const double stored = withType(layout.element, [&]<class T>(T value) {
        std::memcpy(static_cast<void*>(&value), place, sizeof value);
        if constexpr (std::is_integral_v<T>)
            if (layout.scalesIntegers)
                return std::max(-1.0, static_cast<double>(value) / static_cast<double>(std::numeric_limits<T>::max()));
        return static_cast<double>(value);
    });
    constexpr int alpha = 3;
    if (!layout.isSrgb || channel == alpha) return stored;
    return stored <= 0.04045 ? stored / 12.92 : std::pow((stored + 0.055) / 1.055, 2.4);
}

double borderChannel(const TextureLayout& layout, int channel) {
    const std::uint32_t bits = layout.border[channel];
    if (isReal(layout.element)) return std::bit_cast<float>(bits);
    return withType(layout.element, [&]<class T>(T) -> double {
        if constexpr (std::is_integral_v<T>) {
            if (!layout.scalesIntegers) return static_cast<double>(static_cast<T>(bits));
            return std::fmin(std::fmax(std::bit_cast<float>(bits), std::is_signed_v<T> ? -1 : 0), 1);
        }
        return 0;
    });
}

} // namespace gg::sim
