#include "core/sim/repeats.h"

#include <algorithm>
#include <cstring>

namespace gg::sim {
namespace {

constexpr std::int64_t mostRepeatedBytes = 1 << 30;
constexpr std::size_t mostRepeatedCalls = 4096;

std::optional<ByteRanges> unsetOf(const Region& region) {
    if (!region.checked) return std::nullopt;
    return region.checked->unset ? *region.checked->unset : ByteRanges();
}

std::string gathered(const Region& region, const ByteRanges& ranges) {
    std::string bytes;
    bytes.reserve(ranges.bytes());
    for (const ByteRange range : ranges.all()) bytes.append(region.bytes + range.begin, range.size());
    return bytes;
}

void scatterInto(const Region& region, const ByteRanges& ranges, std::string_view bytes) {
    for (const ByteRange range : ranges.all())
        bytes.remove_prefix(bytes.copy(region.bytes + range.begin, range.size()));
}

} // namespace

bool Repeats::Part::holds(const GlobalMemory& memory) const {
    const Region* region = memory.regionAt(address);
    if (!region || region->size != size || unsetOf(*region) != unset) return false;
    const char* next = before.data();
    return std::ranges::all_of(read.all(), [&](ByteRange range) {
        return std::memcmp(region->bytes + range.begin, std::exchange(next, next + range.size()), range.size()) == 0;
    });
}

std::shared_ptr<const Outcome> Repeats::replay(const std::string& call, GlobalMemory& memory) {
    if (calls_.size() >= mostRepeatedCalls && !calls_.contains(call)) *this = {};
    Call& known = calls_[call];
    ++known.launches;
    known.latest = ++launches_;
    for (const auto& [outcome, parts, bytes] : known.kept) {
        if (!outcome || !std::ranges::all_of(parts, [&](const Part& part) { return part.holds(memory); })) continue;
        for (const Part& part : parts) scatterInto(*memory.regionAt(part.address), part.written, part.after);
        return outcome;
    }
    return nullptr;
}

bool Repeats::triesToKeep(const std::string& call) {
    Call& known = calls_.at(call);
    if (known.launches < known.nextKept) return false;
    known.nextKept = known.launches + ((known.launches - 1) | 1);
    return true;
}

void Repeats::keep(const std::string& call, std::shared_ptr<const Outcome> outcome, std::set<Bits> constants,
                   GlobalMemory& memory, const Undo& undo) {
    Call& known = calls_.at(call);
    constants.insert(outcome->execution.readUnlisted.begin(), outcome->execution.readUnlisted.end());
    std::vector<Part> parts;
    const auto addPart = [&](Bits address) -> Part& {
        const Region& region = *memory.regionAt(address);
        return parts.emplace_back(Part{address, region.size, unsetOf(region)});
    };
    for (const Bits address : constants) {
        Part& part = addPart(address);
        part.read.append({0, static_cast<std::int64_t>(part.size)});
    }
    for (const CheckedUse& use : outcome->execution.uses) {
        Part& part = addPart(std::bit_cast<Bits>(use.memory));
        part.read = use.bytes.read;
        part.written = use.bytes.written;
        for (ByteRanges* ranges : {&part.read, &part.written}) ranges->add(use.bytes.updated);
    }
    auto bytes = static_cast<std::int64_t>(outcome->blocks.size() * (sizeof(BlockRecord) + sizeof(BlockCost)));
    for (const Part& part : parts)
        for (const ByteRanges* ranges : {&part.read, &part.written})
            bytes += ranges->bytes() + 3 * std::ssize(ranges->all()) * std::int64_t{sizeof(ByteRange)};
    if (bytes > mostRepeatedBytes) return;
    const auto drop = [&](Kept& kept) { bytes_ -= std::exchange(kept, {}).bytes; };
    std::swap(known.kept[0], known.kept[1]);
    drop(known.kept[0]);
    while (bytes_ + bytes > mostRepeatedBytes) {
        const auto ageOf = [](const auto& entry) {
            return entry.second.kept[0].outcome || entry.second.kept[1].outcome ? entry.second.latest : INT64_MAX;
        };
        std::ranges::for_each(std::ranges::min_element(calls_, {}, ageOf)->second.kept, drop);
    }

    for (Part& part : parts) part.after = gathered(*memory.regionAt(part.address), part.written);
    undo.restore();
    for (Part& part : parts) part.before = gathered(*memory.regionAt(part.address), part.read);
    for (const Part& part : parts) scatterInto(*memory.regionAt(part.address), part.written, part.after);
    // The small parts are compared first, since a difference there is found soonest.
    std::ranges::sort(parts, {}, [](const Part& part) { return part.before.size(); });
    known.kept[0] = {std::move(outcome), std::move(parts), bytes};
    bytes_ += bytes;
}

} // namespace gg::sim
