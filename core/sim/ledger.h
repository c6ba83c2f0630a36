#pragma once

#include "core/detail/requests.h"
#include "core/sim/undo.h"

#include <deque>

namespace gg::sim {

enum class Use { Load, Store, Atomic };

/// Which bytes of global memory the blocks of one host thread have used, and how. It grows with what they touch, and
/// not with the size of their buffers.
class Ledger {
public:
    static constexpr Bits pageLines = Undo::pageBytes / lineBytes;
    /// One bit for each word of each line.
    using Words = std::array<std::uint32_t, pageLines>;

    class Page {
    public:
        explicit Page(Bits pageNumber) : number(pageNumber) {}

        struct Atomics {
            Words updated{};
            std::array<std::int64_t, pageLines / 2> turns{}; ///< Two neighbouring lines share a unit.
        };
        /// Words are too coarse for narrower accesses, so a page that has had any also has a bit for each byte.
        using ByteBits = std::array<Bits, Undo::pageBytes / 64>;
        struct Bytes {
            ByteBits read{}, stored{};
        };
        Atomics& needAtomics();
        Bytes& needBytes();
        std::uint32_t written(Bits line) const { return stored[line] | (atomics ? atomics->updated[line] : 0); }

        Bits number;
        std::int64_t block = -1; ///< The latest to use it
        bool isSaved = false;
        std::unique_ptr<Atomics> atomics;
        std::unique_ptr<Bytes> bytes;
        Words read{}, stored{};
        Words usedByOthers{}, storedByOthers{}; ///< Before `block` came
    };

    /// `undo` may be null.
    explicit Ledger(Undo* undo) : undo_(undo) {}

    /// The page of this line, for a request of that block.
    Page& open(const Region& region, Bits line, Use use, std::int64_t block) {
        Page& page = pageAt(line / pageLines);
        if (page.block != block && (use != Use::Load || !region.isReadOnly)) handOver(page, block);
        if (use != Use::Load && !page.isSaved) save(region, page);
        return page;
    }

    /// `isWhole` tells that the request uses all bytes of these words. If not, `markBytes` must say which.
    void mark(Page& page, Bits line, std::uint32_t words, Use use, bool isWhole) {
        const Bits at = line % pageLines;
        std::uint32_t& marked = use == Use::Load    ? page.read[at]
                                : use == Use::Store ? page.stored[at]
                                                    : page.needAtomics().updated[at];
        firstUses += (words & ~marked) != 0 ? 1 : 0;
        marked |= words;
        if (use != Use::Atomic) clashes_ |= words & (use == Use::Load ? page.storedByOthers : page.usedByOthers)[at];
        if (page.bytes && isWhole && use != Use::Atomic) markWords(page, at, words, use);
    }
    /// For at most 64 bytes, and before their words are marked.
    void markBytes(Bits address, int count, Use use);

    /// Whether any word of these bytes, which lie in one line, has been written.
    bool hasWritten(Bits address, int bytes) const;

    /// Takes over what another host thread has used. The two may no longer be in use.
    void add(Ledger&& other);
    /// Whether two host threads have used one word, and one of them has stored to it.
    bool haveThreadsMet() const { return haveThreadsMet_; }
    /// The same for any two blocks. It may also be true if blocks that took turns only used their own words.
    bool haveBlocksMet() const { return clashes_ != 0 || haveThreadsMet_; }
    /// Whether any word has been used both by an atomic and by a plain access.
    bool mixesAtomics() const;

    /// By their addresses.
    std::vector<const Page*> pages() const;

    std::int64_t firstUses = 0; ///< It rises whenever a word is used in a new way.

private:
    struct Entry {
        Bits number = 0;
        Page* page = nullptr;
    };

    std::size_t placeOf(Bits number) const {
        std::size_t place = number * 0x9e3779b97f4a7c15 >> shift_;
        while (table_[place].page && table_[place].number != number) place = (place + 1) & (table_.size() - 1);
        return place;
    }
    Page& pageAt(Bits number) {
        Page* const known = table_[placeOf(number)].page;
        return known ? *known : addPage(number);
    }
    static void handOver(Page& page, std::int64_t block) {
        page.block = block;
        page.storedByOthers = page.stored;
        for (Bits line = 0; line < pageLines; ++line) page.usedByOthers[line] = page.read[line] | page.stored[line];
    }
    [[gnu::noinline]] Page& addPage(Bits number);
    [[gnu::noinline]] void save(const Region& region, Page& page);
    [[gnu::noinline]] static void markWords(Page& page, Bits line, std::uint32_t words, Use use);
    void enter(Page& page);
    void merge(Page& own, Page& other);

    Undo* undo_;
    int shift_ = 58;
    std::vector<Entry> table_ = std::vector<Entry>(std::size_t{1} << (64 - shift_));
    std::size_t entries_ = 0;
    std::deque<std::deque<Page>> stores_ = std::deque<std::deque<Page>>(1); ///< Its own, and then those taken over
    std::uint32_t clashes_ = 0;
    bool haveThreadsMet_ = false;
};

} // namespace gg::sim
