// tex, on texture objects.
#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/sim/access.h"
#include "core/sim/tracing/block_tracer.h"

#include <cmath>
#include <ranges>

namespace gg::sim {
namespace {

/// The texel that an index stands for along one axis, or -1 for the border.
std::int64_t withinEdges(std::int64_t index, std::int64_t size, TextureLayout::Edge edge) {
    const std::int64_t twice = (index % (2 * size) + 2 * size) % (2 * size);
    switch (edge) {
    case TextureLayout::Edge::Wrap: return twice % size;
    case TextureLayout::Edge::Mirror: return twice < size ? twice : 2 * size - 1 - twice;
    case TextureLayout::Edge::Clamp: return std::clamp<std::int64_t>(index, 0, size - 1);
    default: return index >= 0 && index < size ? index : -1;
    }
}

double channelAt(const char* place, const TextureLayout& layout) {
    return withType(layout.element, [&]<class T>(T value) {
        std::memcpy(static_cast<void*>(&value), place, sizeof value);
        if constexpr (std::is_integral_v<T>)
            if (layout.scalesIntegers)
                return std::max(-1.0, static_cast<double>(value) / static_cast<double>(std::numeric_limits<T>::max()));
        return static_cast<double>(value);
    });
}

/// One of the up to eight texels around a point.
struct Corner {
    std::int64_t texel = 0;
    double weight = 1;
};

Corner cornerAt(const TextureLayout& layout, const std::array<double, 3>& point, unsigned corner) {
    Corner found;
    for (int axis = std::max(layout.dimensions, 1) - 1; axis >= 0; --axis) {
        double at = std::isnan(point[axis])
                        ? 0
                        : std::clamp(point[axis] *
                                         (layout.hasNormalizedCoordinates ? static_cast<double>(layout.size[axis]) : 1),
                                     -1e15, 1e15);
        if (layout.interpolates) at = std::floor((at - 0.5) * 256 + 0.5) / 256; // The weights have eight bits.
        const double below = std::floor(at);
        const bool isAbove = hasLane(corner, axis);
        const auto index = withinEdges(static_cast<std::int64_t>(below) + (isAbove ? 1 : 0), layout.size[axis],
                                       layout.dimensions > 0 ? layout.edges[axis] : TextureLayout::Edge::Border);
        if (index < 0) return {0, 0};
        found.texel = found.texel * (layout.pitch > 0 ? layout.pitch / layout.texelBytes() : layout.size[axis]) + index;
        if (layout.interpolates) found.weight *= isAbove ? at - below : 1 - (at - below);
    }
    return found;
}

struct Fetch {
    Slot handle;
    std::array<Slot, 3> coordinates;
    std::array<Slot, 4> results;
    bool hasRealCoordinates;
    std::size_t number;

    void operator()(Warp& warp, Mask lanes) const {
        while (lanes != 0) {
            const Bits object = warp.get(handle, firstLane(lanes));
            const Mask same = lanesWhere(lanes, [&](int lane) { return warp.get(handle, lane) == object; });
            const auto texture = warp.block.memory.textures.find(object);
            if (texture == warp.block.memory.textures.end())
                warp.fault(FindingKind::OutOfBounds, firstLane(lanes),
                           translated("read through a handle that is not a texture object's"));
            read(warp, same, texture->second);
            lanes &= ~same;
        }
    }

    void read(Warp& warp, Mask lanes, const BoundTexture& texture) const {
        const TextureLayout& layout = texture.layout;
        const auto size = static_cast<int>(sizeOf(layout.element));
        Lanes<std::array<double, 4>> sums{};
        Lanes<Bits> addresses{};
        forEachLane(lanes, [&](int lane) {
            std::array<double, 3> point{};
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const Bits bits = warp.get(coordinates[axis], lane);
                point[axis] = hasRealCoordinates ? static_cast<double>(realOf(bits, f32))
                                                 : static_cast<double>(signExtended(bits, 32));
            }
            for (unsigned corner = layout.interpolates ? 1U << layout.dimensions : 1; corner-- > 0;) {
                const auto [texel, weight] = cornerAt(layout, point, corner);
                addresses[lane] = texture.address + texel * layout.texelBytes();
                for (int channel = 0; channel < layout.channels && weight > 0; ++channel) {
                    const Bits address = addresses[lane] + channel * size;
                    const char* place = locateGeneric(warp, lane, address, size, size, forTranslation("read"));
                    sums[lane][channel] += weight * channelAt(place, layout);
                    if (warp.block.tracer) warp.block.tracer->noteTexel(lane, corner, channel, {address, place, size});
                }
            }
            for (std::size_t k = 0; k < results.size(); ++k)
                warp.set(results[k], lane,
                         isReal(layout.element) || layout.scalesIntegers ? bitsOf(sums[lane][k], f32)
                                                                         : static_cast<std::int64_t>(sums[lane][k]));
        });
        const Requests requests{number, 4, Use::Load};
        Pattern& pattern = warp.block.traffic.patternOf(requests);
        pattern.follow(addresses, lanes);
        if (const Region* region = warp.block.memory.regionAt(texture.address))
            warp.block.traffic.global(warp.block.tally, requests, *region, pattern, addresses[firstLane(lanes)]);
    }
};

} // namespace

Action decodeTexture(Form& form) {
    if (!form.is("tex")) return nullptr;
    const int axes = form.takeOneOf({".1d", ".2d", ".3d"}) + 1;
    const auto& source = form.operand(1).parts;
    if (axes == 0 || !form.take(".v4") || form.type().bits != 32 || source.size() != 2) return nullptr;
    form.cost = {2, 60, 1};
    Fetch fetch{form.in(source[0], u64), {}, {}, form.type(1).isReal(), form.symbols.program.memoryInstructions++};
    std::ranges::copy(form.inAll(source[1], form.type(1)) | std::views::take(axes), fetch.coordinates.begin());
    std::ranges::copy(form.outAll(form.operand(0)) | std::views::take(4), fetch.results.begin());
    return fetch;
}

} // namespace gg::sim
