#include "core/sim/program.h"

#include <algorithm>

namespace gg::sim {

bool Program::usesAddressOf(std::uint32_t pc, Effect::Kind kind) const {
    const Effect::Address& own = effectBefore(pc).address;
    return std::ranges::any_of(
        effects, [&](const Effect& other) { return other.kind == kind && other.address.root == own.root; });
}

void Program::setArguments(const std::vector<std::string>& bytes) const {
    for (std::size_t k = 0; k < arguments.size(); ++k) std::ranges::copy(bytes.at(k), arguments[k]->bytes);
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
