#pragma once

#include "core/sim/form.h"
#include "core/sim/vector_units.h"

#include <utility>

/// Two ways to turn one lane's arithmetic into a warp's action: `vectorized` for what kernels spend their time in,
/// and `laneByLane`, which takes any type, for the rest.
namespace gg::sim {

/// `function` runs for inactive lanes too, so it must be safe for any values. The slots must be as wide as the types.
template <class Result, class... Sources>
Action vectorized(Slot target, std::array<Slot, sizeof...(Sources)> sources, auto function) {
    return [&]<std::size_t... K>(std::index_sequence<K...>) {
        return withBestInstructions([=](Warp& warp, Mask lanes) {
            const std::tuple values{warp.read<Sources>(sources[K]).data()...};
            warp.write<Result>(target, lanes, [=](int lane) { return function(std::get<K>(values)[lane]...); });
        });
    }(std::index_sequence_for<Sources...>());
}

using Operands = std::array<Bits, 4>;
using LaneFunction = std::function<Bits(const Operands&)>;

Action laneByLane(Slot target, std::array<Slot, 4> sources, auto function) {
    return [=, function = std::move(function)](Warp& warp, Mask lanes) {
        forEachLane(lanes, [&](int lane) {
            warp.set(target, lane,
                     static_cast<Bits>(function(Operands{warp.get(sources[0], lane), warp.get(sources[1], lane),
                                                         warp.get(sources[2], lane), warp.get(sources[3], lane)})));
        });
    };
}

/// For an instruction with `count` sources that all have its type.
Action laneByLane(Form& form, std::size_t count, auto function) {
    std::array<Slot, 4> sources;
    for (std::size_t k = 0; k < count; ++k) sources[k] = form.in(k + 1);
    return laneByLane(form.out(), sources, std::move(function));
}

/// Gives an integer of any width and sign its value in a wider type, in a way that can be vectorized.
template <class T> class Extension {
public:
    explicit Extension(const Type& type)
        : kept_(static_cast<T>(lowBits(~Bits{0}, type.bits))),
          sign_(static_cast<T>(type.isSigned() ? Bits{1} << (type.bits - 1) : 0)) {}
    T operator()(T bits) const { return ((bits & kept_) ^ sign_) - sign_; }

private:
    T kept_, sign_;
};

/// Sets the destination to the source plus `offset`. That may be a register, a constant or a variable's address.
Action moveWithOffset(Form& form, Bits offset);

/// Calls `make` with a zero of the C++ type for a 32-bit or 64-bit integer type.
Action withWholeType(const Type& type, const auto& make) {
    if (type.bits == 64) return type.isSigned() ? make(std::int64_t{}) : make(std::uint64_t{});
    return type.isSigned() ? make(std::int32_t{}) : make(std::uint32_t{});
}

Action withUnsignedType(const Type& type, const auto& make) {
    return type.width() == 64 ? make(std::uint64_t{}) : make(std::uint32_t{});
}

Action withRealType(const Type& type, const auto& make) { return type.bits == 64 ? make(double{}) : make(float{}); }

} // namespace gg::sim
