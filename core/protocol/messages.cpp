#include "core/protocol/messages.h"

#include "core/protocol/frames.h"

namespace gg::protocol {

std::string greetingOf(const Path& worker) {
    std::uint64_t hash = 0xcbf29ce484222325; // FNV-1a, which every build computes alike
    for (const unsigned char byte : readFile(worker)) hash = (hash ^ byte) * 0x100000001b3;
    return fmt::format("{}{:016x}\n", greetingStart, hash);
}

template bool send(const Descriptor&, const Request&);
template bool send(const Descriptor&, const Reply&);
template bool receive(const Descriptor&, Request&);
template bool receive(const Descriptor&, Reply&);
template void decode(std::string_view, Request&);
template void decode(std::string_view, Reply&);

} // namespace gg::protocol
