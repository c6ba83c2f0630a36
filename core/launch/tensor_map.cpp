#include "core/launch/tensor_map.h"

#include "core/base/i18n.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace gg {
namespace {

constexpr std::uint64_t mostTensorSize = std::uint64_t{1} << 32, mostTensorStride = (std::uint64_t{1} << 40) - 1;

/// Each word but the address has high bits that no address has, so that it is never taken for a pointer.
struct PackedTensorMap {
    static constexpr std::uint64_t mark = 0xa5;
    static constexpr std::array<char, 32> ownSignature{"A tensor map of Gridglass, no 1"};
    struct Axis {
        std::uint64_t size : 40, box : 16, firstMark : 8;
        std::uint64_t stride : 48, step : 8, secondMark : 8;
    };

    std::uint64_t address;
    std::array<Axis, TensorMap::mostAxes> axes;
    std::uint8_t type, rank, interleave, swizzle, promotion, fill, unused, lastMark;
    std::array<char, 32> signature;
};
static_assert(sizeof(PackedTensorMap) == TensorMap::byteCount);

std::string misfitOfAxis(const TensorMap& map, std::uint32_t number, std::uint64_t multiple) {
    const auto& [size, stride, box, step] = map.axes[number];
    if (size < 1 || size > mostTensorSize) return i18n("globalDim[{}] is {}, and must be from 1 to 2^32", number, size);
    if (number > 0 && (stride % multiple != 0 || stride > mostTensorStride))
        return i18n("globalStrides[{}] is {}, and must be a multiple of {} bytes below 2^40", number - 1, stride,
                    multiple);
    if (box < 1 || box > 256) return i18n("boxDim[{}] is {}, and must be from 1 to 256", number, box);
    if (step < 1 || step > 8) return i18n("elementStrides[{}] is {}, and must be from 1 to 8", number, step);
    return "";
}

std::string misfitOfChoices(const TensorMap& map) {
    using enum TensorMap::Type;
    if (map.type < U8 || map.type > FlushedTF32)
        return i18n("the data type {} is none that Hopper has", static_cast<int>(map.type));
    if (map.rank < 1 || map.rank > TensorMap::mostAxes)
        return i18n("the rank is {}, and must be from 1 to 5", map.rank);
    if (map.interleave > 2) return i18n("{} is not a CUtensorMapInterleave", map.interleave);
    if (map.swizzle > 3) return i18n("the swizzle {} is none that Hopper has", map.swizzle);
    if (map.promotion > 3) return i18n("{} is not a CUtensorMapL2promotion", map.promotion);
    if (map.fill > 1) return i18n("{} is not a CUtensorMapFloatOOBfill", map.fill);
    if (map.fill == 1 && map.type < F16) return translated("only a tensor of reals can be filled with NaN");
    if (map.interleave > 0 && map.rank < 3) return translated("an interleaved tensor needs a rank of at least 3");
    return "";
}

} // namespace

std::optional<TensorMap> TensorMap::in(std::string_view bytes) {
    PackedTensorMap packed{};
    if (bytes.size() < sizeof packed) return std::nullopt;
    std::memcpy(&packed, bytes.data(), sizeof packed);
    if (packed.signature != PackedTensorMap::ownSignature) return std::nullopt;
    TensorMap map{packed.address,    static_cast<Type>(packed.type),
                  packed.rank,       {},
                  packed.interleave, packed.swizzle,
                  packed.promotion,  packed.fill};
    std::ranges::transform(packed.axes, map.axes.begin(), [](const PackedTensorMap::Axis& axis) {
        return Axis{axis.size, axis.stride, static_cast<std::uint32_t>(axis.box),
                    static_cast<std::uint32_t>(axis.step)};
    });
    return map;
}

std::string TensorMap::bytes() const {
    // A value that is too large stays too large.
    const auto within = [](std::uint64_t value, int bits) { return std::min(value, (std::uint64_t{1} << bits) - 1); };
    const auto narrow = [&](auto value) { return static_cast<std::uint8_t>(within(static_cast<unsigned>(value), 8)); };
    constexpr auto mark = PackedTensorMap::mark;
    PackedTensorMap packed{address,
                           {},
                           narrow(type),
                           narrow(rank),
                           narrow(interleave),
                           narrow(swizzle),
                           narrow(promotion),
                           narrow(fill),
                           0,
                           mark,
                           PackedTensorMap::ownSignature};
    std::ranges::transform(axes, packed.axes.begin(), [&](const Axis& axis) {
        return PackedTensorMap::Axis{within(axis.size, 40),   within(axis.box, 16), mark,
                                     within(axis.stride, 48), within(axis.step, 8), mark};
    });
    return {reinterpret_cast<const char*>(&packed), sizeof packed};
}

std::string TensorMap::misfit() const {
    if (auto why = misfitOfChoices(*this); !why.empty()) return why;
    const std::uint64_t multiple = interleave == 2 ? 32 : 16;
    if (address % multiple != 0) return i18n("the tensor's address is not a multiple of {} bytes", multiple);
    for (std::uint32_t number = 0; number < rank; ++number)
        if (auto why = misfitOfAxis(*this, number, multiple); !why.empty()) return why;
    const int rowBytes = static_cast<int>(axes[0].box) * elementBytes();
    if (interleave == 0 && rowBytes % 16 != 0)
        return i18n("a row of the box has {} bytes, and must have a multiple of 16", rowBytes);
    if (interleave == 0 && swizzle > 0 && rowBytes > swizzleBytes())
        return i18n("a row of the box has {} bytes, and its swizzle allows at most {}", rowBytes, swizzleBytes());
    return "";
}

int TensorMap::elementBytes() const {
    return std::array{1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4}.at(static_cast<std::size_t>(type));
}

} // namespace gg
