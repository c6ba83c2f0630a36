#include "core/sim/ledger.h"

#include <algorithm>
#include <utility>

namespace gg::sim {
namespace {

void addWords(Ledger::Page::ByteBits& bytes, Bits line, std::uint32_t words) {
    forEachLane(words, [&](int word) { bytes[2 * line + word / 16] |= Bits{0xf} << word % 16 * 4; });
}

void addBits(auto& own, const auto& other) { std::ranges::transform(own, other, own.begin(), std::bit_or()); }

} // namespace

Ledger::Page::Atomics& Ledger::Page::needAtomics() {
    if (!atomics) [[unlikely]]
        atomics = std::make_unique<Atomics>();
    return *atomics;
}

Ledger::Page::Bytes& Ledger::Page::needBytes() {
    if (bytes) return *bytes;
    bytes = std::make_unique<Bytes>();
    for (Bits line = 0; line < pageLines; ++line) {
        addWords(bytes->read, line, read[line]);
        addWords(bytes->stored, line, stored[line]);
    }
    return *bytes;
}

void Ledger::markWords(Page& page, Bits line, std::uint32_t words, Use use) {
    addWords(use == Use::Load ? page.bytes->read : page.bytes->stored, line, words);
}

void Ledger::markBytes(Bits address, int count, Use use) {
    while (count > 0) {
        Page::Bytes& bytes = pageAt(address / Undo::pageBytes).needBytes();
        const int part = std::min(count, static_cast<int>(64 - address % 64));
        (use == Use::Load ? bytes.read : bytes.stored)[address % Undo::pageBytes / 64] |= lowBits(~Bits{0}, part)
                                                                                          << address % 64;
        address += part;
        count -= part;
    }
}

bool Ledger::hasWritten(Bits address, int bytes) const {
    const Page* page = table_[placeOf(address / Undo::pageBytes)].page;
    return page &&
           lowBits(page->written(address / lineBytes % pageLines) >> address % lineBytes / 4, (bytes + 3) / 4) != 0;
}

Ledger::Page& Ledger::addPage(Bits number) {
    Page& page = stores_.front().emplace_back(number);
    enter(page);
    return page;
}

void Ledger::enter(Page& page) {
    if (2 * ++entries_ > table_.size()) {
        shift_ -= 2;
        for (const Entry& entry : std::exchange(table_, std::vector<Entry>(4 * table_.size())))
            if (entry.page) table_[placeOf(entry.number)] = entry;
    }
    table_[placeOf(page.number)] = {page.number, &page};
}

void Ledger::save(const Region& region, Page& page) {
    page.isSaved = true;
    if (undo_) undo_->save(region, page.number);
}

void Ledger::add(Ledger&& other) {
    clashes_ |= other.clashes_;
    for (Page& page : other.stores_.front()) {
        if (Page* own = table_[placeOf(page.number)].page)
            merge(*own, page);
        else
            enter(page);
    }
    stores_.push_back(std::move(std::move(other).stores_.front()));
}

void Ledger::merge(Page& own, Page& other) {
    std::uint32_t clashes = 0;
    for (Bits line = 0; line < pageLines; ++line)
        clashes |= (own.stored[line] & (other.read[line] | other.stored[line])) | (own.read[line] & other.stored[line]);
    haveThreadsMet_ = haveThreadsMet_ || clashes != 0;
    if (own.bytes || other.bytes) {
        addBits(own.needBytes().read, other.needBytes().read);
        addBits(own.bytes->stored, other.bytes->stored);
    }
    addBits(own.read, other.read);
    addBits(own.stored, other.stored);
    if (!other.atomics) return;
    addBits(own.needAtomics().updated, other.atomics->updated);
    std::ranges::transform(own.atomics->turns, other.atomics->turns, own.atomics->turns.begin(), std::plus());
}

bool Ledger::mixesAtomics() const {
    std::uint32_t mixed = 0;
    for (const auto& [number, page] : table_)
        for (Bits line = 0; page && page->atomics && line < pageLines; ++line)
            mixed |= page->atomics->updated[line] & (page->read[line] | page->stored[line]);
    return mixed != 0;
}

std::vector<const Ledger::Page*> Ledger::pages() const {
    std::vector<Entry> entries;
    std::ranges::copy_if(table_, std::back_inserter(entries), [](const Entry& entry) { return entry.page; });
    std::ranges::sort(entries, {}, &Entry::number);
    std::vector<const Page*> sorted;
    for (const Entry& entry : entries) sorted.push_back(entry.page);
    return sorted;
}

} // namespace gg::sim
