#include "core/sim/loaded_module.h"

#include <algorithm>

namespace gg::sim {

Decoded& LoadedModule::prepare(const KernelCall& call, const DeviceInfo& device, GlobalMemory& memory) {
    constexpr std::size_t mostDecoded = 32;
    const std::string name = call.name();
    if (const auto known = std::ranges::find(decoded, name, &Decoded::name); known != decoded.end()) {
        decoded.splice(decoded.begin(), decoded, known);
        known->program.setArguments(call.arguments);
        return *known;
    }
    if (decoded.size() == mostDecoded) decoded.pop_back();
    return decoded.emplace_front(
        Decoded{name, decode(ptx, call.entry, call.shape, device, call.arguments, memory, variables, call.hints)});
}

} // namespace gg::sim
