#include "core/sim/undo.h"

#include <algorithm>
#include <cstring>

namespace gg::sim {

void Undo::save(const Region& region, Bits number) {
    static constexpr std::array<char, pageBytes> zeros{};
    Shard& shard = shards_[number % shards_.size()];
    const std::scoped_lock lock(shard.mutex);
    const auto [entry, isFirst] = shard.pages.try_emplace(number);
    if (!isFirst) return;
    const Bits offset = number * pageBytes - region.address;
    auto& [place, bytes] = entry->second;
    place = {region.bytes + offset, std::min(pageBytes, region.size - offset)};
    if (std::memcmp(place.data(), zeros.data(), place.size()) != 0) bytes.assign(place.data(), place.size());
}

void Undo::restore() const {
    for (const Shard& shard : shards_) {
        for (const auto& [number, saved] : shard.pages) {
            if (saved.bytes.empty())
                std::ranges::fill(saved.place, 0);
            else
                std::ranges::copy(saved.bytes, saved.place.begin());
        }
    }
}

} // namespace gg::sim
