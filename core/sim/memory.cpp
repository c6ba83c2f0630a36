#include "core/sim/memory.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace gg::sim {

Region& GlobalMemory::allocate(std::uint64_t size) {
    constexpr Bits halfWindow = Bits{1} << (windowBits - 1);
    constexpr std::size_t mostRegions = 1000; // Their windows then end below the host's own addresses.
    const auto index =
        static_cast<std::size_t>(std::ranges::find_if(allocations_, std::logical_not()) - allocations_.begin());
    if (index == mostRegions)
        throw Refusal("the simulator holds at most {} buffers and variables", grouped(mostRegions));
    const std::shared_ptr<void> bytes(size < halfWindow ? std::calloc(size + 1, 1) : nullptr, std::free);
    if (!bytes) throw Refusal("the simulator cannot allocate {}", bytesText(static_cast<std::int64_t>(size)));

    allocations_.resize(std::max(allocations_.size(), index + 1));
    auto& allocation = allocations_[index] = std::make_unique<Allocation>();
    allocation->bytes = bytes;
    allocation->claims.resize(size / 32 + 1);
    return allocation->region = {"", ((firstWindow + index) << windowBits) + halfWindow, size,
                                 static_cast<char*>(bytes.get()), allocation->claims.data()};
}

Footprint GlobalMemory::takeFootprint(std::int64_t scale) {
    Footprint footprint;
    for (const auto& allocation : allocations_) {
        if (!allocation) continue;
        auto& claims = allocation->claims;
        const auto count = [&](auto holds) {
            return std::min(std::ssize(claims), scale * std::ranges::count_if(claims, holds));
        };
        footprint.sectors += count([](std::uint32_t claim) { return claim != 0; });
        footprint.readAndWritten +=
            count([](std::uint32_t claim) { return (claim & 0xff) != 0 && (claim & 0xff00) != 0; });
        std::ranges::fill(claims, 0);
    }
    return footprint;
}

} // namespace gg::sim
