#include "core/sim/program.h"

#include <algorithm>

namespace gg::sim {

bool Program::usesAddressOf(std::uint32_t pc, Effect::Kind kind) const {
    const Effect::Address& own = effectBefore(pc).address;
    return std::ranges::any_of(
        effects, [&](const Effect& other) { return other.kind == kind && other.address.root == own.root; });
}

constexpr int parameterBits = 16;

Bits Program::narrowed(Bits parameter) const {
    const auto found = std::ranges::find(arguments, parameter, [](const auto& region) { return region->address; });
    return static_cast<Bits>(found - arguments.begin() + 1) << parameterBits;
}

Bits Program::widened(Bits address) const {
    const Bits number = (address >> parameterBits) - 1;
    return number < arguments.size() ? arguments[number]->address + lowBits(address, parameterBits) : address;
}

} // namespace gg::sim
