#include "core/launch/texture.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/launch/spec.h"

#include <algorithm>

namespace gg {
namespace {

void checkTexture(const TextureLayout& layout, std::int64_t elements) {
    if (sizeOf(layout.element) > 4 || layout.element == Element::BF16)
        throw Refusal("a texture cannot hold {}", nameOf(layout.element));
    if (layout.size.volume() * layout.channels != elements)
        throw Refusal("a texture of {} with {} needs {}, and the buffer has {}", sizeText(layout.size),
                      counted(layout.channels, "channel"), counted(layout.size.volume() * layout.channels, "element"),
                      grouped(elements));
    if (layout.scalesIntegers && (isReal(layout.element) || sizeOf(layout.element) > 2))
        throw Refusal("only 8-bit and 16-bit integers can be scaled");
    if (layout.interpolates && !isReal(layout.element) && !layout.scalesIntegers)
        throw Refusal("linear filtering needs floats, or scaled integers");
    const bool repeats = layout.edges[0] == TextureLayout::Edge::Wrap || layout.edges[0] == TextureLayout::Edge::Mirror;
    if (repeats && !layout.hasNormalizedCoordinates) throw Refusal("wrap and mirror need normalized coordinates");
    if (layout.dimensions == 0 && (layout.interpolates || layout.hasNormalizedCoordinates))
        throw Refusal("a texture that is filtered or normalized needs a width");
    if (layout.isLayered && (layout.dimensions == 0 || layout.dimensions == 3))
        throw Refusal("a layered texture has a width and may have a height, but no depth");
    if (layout.isCubemap && (layout.dimensions != 2 || layout.size.x != layout.size.y))
        throw Refusal("a cubemap's faces have a width and the same height");
}

} // namespace

Dim3 TextureLayout::sizeOfLevel(int level) const {
    const auto along = [&](int axis) {
        return axis < dimensions ? std::max<std::int64_t>(size[axis] >> level, 1) : size[axis];
    };
    return {along(0), along(1), along(2)};
}

std::int64_t TextureLayout::startOfLevel(int level) const {
    std::int64_t texels = 0;
    for (int larger = 0; larger < level; ++larger) texels += sizeOfLevel(larger).volume();
    return texels * texelBytes();
}

TextureLayout TextureLayout::ofLevel(int level) const {
    TextureLayout one = *this;
    one.size = sizeOfLevel(level);
    one.levels = 0;
    return one;
}

std::int64_t TextureLayout::bytes() const {
    return pitch > 0 ? (size.y - 1) * pitch + rowBytes() : startOfLevel(std::max(levels, 1));
}

TextureLayout textureOf(Element element, std::int64_t elements, std::span<const std::string> settings,
                        const Scope& scope) {
    TextureLayout layout{element};
    const std::map<std::string, bool*> flags{{"linear", &layout.interpolates},
                                             {"normalized", &layout.hasNormalizedCoordinates},
                                             {"scaled", &layout.scalesIntegers},
                                             {"cubemap", &layout.isCubemap}};
    std::int64_t layers = 0;
    const std::map<std::string, std::pair<std::int64_t*, int>> numbers{{"channels", {&layout.channels, 0}},
                                                                       {"width", {&layout.size.x, 1}},
                                                                       {"height", {&layout.size.y, 2}},
                                                                       {"depth", {&layout.size.z, 3}},
                                                                       {"layers", {&layers, 0}}};
    constexpr std::array<std::string_view, 4> edges{"wrap", "clamp", "mirror", "border"};
    for (const auto& setting : settings) {
        const auto [name, value, isGuessed, isFromSource] = parseArgument(setting);
        if (const auto number = numbers.find(name); number != numbers.end()) {
            const auto [target, dimensions] = number->second;
            *target = Expression(value, scope).wholeValue(name);
            if (*target < 1 || *target > 65536)
                throw Refusal("{} is {}, and must be from 1 to 65,536", name, grouped(*target));
            layout.dimensions = std::max(layout.dimensions, dimensions);
        } else if (flags.contains(setting)) {
            *flags.at(setting) = true;
        } else if (const auto* edge = std::ranges::find(edges, setting); edge != edges.end()) {
            layout.edges.fill(static_cast<TextureLayout::Edge>(edge - edges.begin()));
        } else {
            throw Refusal("a texture has no setting '{}'; use width=, height=, depth=, layers=, cubemap, channels=, "
                          "linear, normalized, "
                          "scaled, clamp, wrap, mirror or border",
                          setting);
        }
    }
    if (layout.channels == 3 || layout.channels > 4)
        throw Refusal("a texture has 1, 2 or 4 channels, not {}", layout.channels);
    layout.isLayered = layers > 0;
    if (layout.dimensions < 3)
        layout.size.z = std::max<std::int64_t>(layers, 1) * (layout.isCubemap ? TextureLayout::cubeFaces : 1);
    if (layout.dimensions == 0) layout.size.x = elements / layout.channels;
    checkTexture(layout, elements);
    return layout;
}

TextureLayout surfaceOf(Element element, std::int64_t elements, std::span<const std::string> settings,
                        const Scope& scope) {
    TextureLayout layout = textureOf(element, elements, settings, scope);
    if (layout.dimensions == 0) throw Refusal("a surface needs a width, as in surface(f32[64]:0, width=64)");
    layout.isSurface = true;
    return layout;
}

bool isWithin(const TextureLayout& layout, std::int64_t bytes) {
    constexpr int mostLevels = 32;
    const auto isUpTo = [](std::int64_t value, std::int64_t most) { return value >= 1 && value <= most; };
    const auto isKnown = [](TextureLayout::Edge edge) {
        return edge >= TextureLayout::Edge::Wrap && edge <= TextureLayout::Edge::Border;
    };
    const auto& [x, y, z] = layout.size;
    const bool hasTexels = layout.element <= Element::F32 && sizeOf(layout.element) <= 4 &&
                           layout.element != Element::BF16 && isUpTo(layout.channels, 4);
    const bool hasShape = layout.dimensions >= 0 && layout.dimensions <= 3 && isUpTo(x, bytes) &&
                          isUpTo(y, bytes / x) && isUpTo(z, bytes / x / y) && layout.levels >= 0 &&
                          layout.levels <= mostLevels && std::ranges::all_of(layout.edges, isKnown);
    if (!hasTexels || !hasShape) return false;
    if (layout.isCubemap && (layout.dimensions != 2 || x != y || z % TextureLayout::cubeFaces != 0)) return false;
    const bool hasRows = layout.pitch >= layout.rowBytes() && layout.pitch <= 1 << 30 && z == 1 && layout.levels == 0;
    return (layout.pitch == 0 || hasRows) && (layout.isArray() || !layout.isSurface) && layout.bytes() <= bytes;
}

} // namespace gg
