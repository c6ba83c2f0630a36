#include "core/runtime/managed_memory.h"

#include "core/base/i18n.h"
#include "core/runtime/log.h"

namespace gg::runtime {
namespace {

ByteRange addressesOf(std::span<const char> memory) {
    const auto start = std::bit_cast<std::int64_t>(memory.data());
    return {start, start + std::ssize(memory)};
}

void remarkOnLeftOutPages() {
    remark(translated("The program moves more managed memory than a trace holds, so the later moves are left out."));
}

} // namespace

void ManagedMemory::add(const Allocation& allocation, bool isFollowed) {
    constexpr std::size_t mostBuffers = 1000;
    if (buffers_.size() == mostBuffers) return remarkOnLeftOutPages();
    buffers_.push_back({addressesOf(allocation.bytes), allocation.allocatedNs});
    writeToLog(ManagedBuffer{allocation.name, std::ssize(allocation.bytes), allocation.allocatedNs, isFollowed});
}

void ManagedMemory::remove(const Allocation& allocation, std::int64_t nowNs) {
    for (int number = 0; number < std::ssize(buffers_); ++number) {
        Buffer& buffer = buffers_[number];
        if (buffer.addresses != addressesOf(allocation.bytes) || buffer.freedNs <= nowNs) continue;
        buffer.freedNs = nowNs;
        writeToLog(capture::ManagedFreed{number, nowNs});
    }
    for (auto& [hint, addresses] : hints_) set(hint, allocation.bytes, false);
}

void ManagedMemory::noteMoves(const std::vector<PageMove>& moves) {
    constexpr std::int64_t mostMoves = 200'000;
    for (const PageMove& whole : moves) {
        for (int number = 0; number < std::ssize(buffers_); ++number) {
            const auto& [addresses, allocatedNs, freedNs] = buffers_[number];
            const ByteRange shared{std::max(whole.offset, addresses.begin),
                                   std::min(whole.offset + whole.bytes, addresses.end)};
            if (shared.size() <= 0 || whole.endNs() < allocatedNs || whole.startNs > freedNs) continue;
            if (++moves_ > mostMoves) return remarkOnLeftOutPages();
            PageMove move = whole;
            move.buffer = number;
            move.offset = shared.begin - addresses.begin;
            move.bytes = shared.size();
            writeToLog(move);
        }
    }
}

void ManagedMemory::set(Hint hint, std::span<const char> memory, bool holds) {
    const ByteRanges addresses(addressesOf(memory));
    holds ? hints_[hint].add(addresses) : hints_[hint].remove(addresses);
}

bool ManagedMemory::holdsForAll(Hint hint, std::span<const char> memory) {
    return hints_[hint].sharedWith(ByteRanges(addressesOf(memory))).bytes() == std::ssize(memory);
}

} // namespace gg::runtime
