#include "core/sim/memory_uses.h"

#include "core/sim/vector_units.h"

#include <algorithm>

namespace gg::sim {
namespace {

/// Calls `visit` with each region that still exists, and its pages.
void forEachRegion(LedgerPages pages, const GlobalMemory& memory, const auto& visit) {
    const auto windowOf = [](const Ledger::Page* page) { return page->number * Undo::pageBytes >> windowBits; };
    while (!pages.empty()) {
        const auto count = std::ranges::upper_bound(pages, windowOf(pages[0]), {}, windowOf) - pages.begin();
        if (const Region* region = memory.regionAt(pages[0]->number * Undo::pageBytes))
            visit(*region, pages.first(count));
        pages = pages.subspan(count);
    }
}

Ledger::Words writtenIn(const Ledger::Page& page) {
    Ledger::Words words = page.stored;
    if (page.atomics) std::ranges::transform(words, page.atomics->updated, words.begin(), std::bit_or());
    return words;
}

int sectorsAmong(std::uint32_t words) {
    const std::uint32_t used = (((words & 0x7f7f7f7f) + 0x7f7f7f7f) | words) >> 7 & 0x01010101;
    return static_cast<int>(used * 0x01010101 >> 24);
}

/// Adds the bytes that the bits stand for, which are `unit` bytes each.
template <class Bit, std::size_t Count>
void appendRuns(ByteRanges& ranges, const std::array<Bit, Count>& bits, int unit, std::int64_t start,
                std::int64_t end) {
    constexpr int width = 8 * sizeof(Bit);
    Bit inAll = ~Bit{0};
    Bit inAny = 0;
    for (const Bit some : bits) inAll &= some, inAny |= some;
    if (inAny == 0) return;
    if (inAll == ~Bit{0}) return ranges.append({start, std::min<std::int64_t>(start + Undo::pageBytes, end)});
    for (Bit left : bits) {
        while (left != 0) {
            const int first = std::countr_zero(left);
            const int last = first + std::countr_one(static_cast<Bit>(left >> first));
            ranges.append({start + first * unit, std::min(start + last * unit, end)});
            left &= static_cast<Bit>(~lowBits(~Bits{0}, last));
        }
        start += width * unit;
    }
}

} // namespace

Footprint footprintOf(LedgerPages pages, const GlobalMemory& memory, std::int64_t scale) {
    Footprint all;
    forEachRegion(pages, memory, [&](const Region& region, LedgerPages own) {
        const Footprint part = quickly([own] {
            Footprint sum;
            for (const Ledger::Page* page : own) {
                const Ledger::Words written = writtenIn(*page);
                std::array<int, 3> counts{};
                for (Bits line = 0; line < Ledger::pageLines; ++line) {
                    counts[0] += sectorsAmong(page->read[line] | written[line]);
                    counts[1] += sectorsAmong(page->read[line]);
                    counts[2] += sectorsAmong(written[line]);
                }
                sum = {sum.sectors + counts[0], sum.read + counts[1], sum.written + counts[2],
                       std::max(sum.hottestAtomics, page->atomics ? std::ranges::max(page->atomics->turns) : 0)};
            }
            return sum;
        });
        const auto sectors = static_cast<std::int64_t>(region.size / sectorBytes + 1);
        all.sectors += std::min(sectors, scale * part.sectors);
        all.read += std::min(sectors, scale * part.read);
        all.written += std::min(sectors, scale * part.written);
        all.hottestAtomics = std::max(all.hottestAtomics, scale * part.hottestAtomics);
    });
    return all;
}

std::vector<UsedPage> mappedPagesOf(LedgerPages pages, const GlobalMemory& memory) {
    std::vector<UsedPage> mapped;
    forEachRegion(pages, memory, [&](const Region& region, LedgerPages own) {
        if (std::bit_cast<Bits>(region.bytes) != region.address) return;
        for (const Ledger::Page* page : own) {
            const Bits address = page->number * Undo::pageBytes / managedPageBytes * managedPageBytes;
            if (mapped.empty() || mapped.back().address != address) mapped.push_back({address});
            mapped.back().isWritten |= writtenIn(*page) != Ledger::Words();
        }
    });
    return mapped;
}

std::vector<CheckedUse> usesOf(LedgerPages pages, const GlobalMemory& memory) {
    constexpr int wordBytes = 4;
    std::vector<CheckedUse> uses;
    forEachRegion(pages, memory, [&](const Region& region, LedgerPages own) {
        CheckedUse& use = uses.emplace_back(CheckedUse{std::bit_cast<const char*>(region.address)});
        for (const Ledger::Page* page : own) {
            const auto append = [&](ByteRanges& ranges, const auto& bits, int unit) {
                appendRuns(ranges, bits, unit,
                           static_cast<std::int64_t>(page->number * Undo::pageBytes - region.address),
                           static_cast<std::int64_t>(region.size));
            };
            if (page->bytes) {
                append(use.bytes.read, page->bytes->read, 1);
                append(use.bytes.written, page->bytes->stored, 1);
            } else {
                append(use.bytes.read, page->read, wordBytes);
                append(use.bytes.written, page->stored, wordBytes);
            }
            if (page->atomics) append(use.bytes.updated, page->atomics->updated, wordBytes);
            append(use.set, writtenIn(*page), wordBytes);
        }
    });
    return uses;
}

} // namespace gg::sim
