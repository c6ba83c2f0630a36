#pragma once

#include "core/steps/steps.h"

namespace gg::sim {

/// Which block last wrote each byte of the arrays that blocks share.
class Writers {
public:
    struct Stamp {
        std::uint32_t block = steps::none;
        std::uint32_t node = steps::none; ///< The store's number times 32 plus its lane, if the block is recorded
    };

    /// `bytes` is a power of two, and the offset a multiple of it.
    void note(steps::Index array, std::uint32_t offset, int bytes, Stamp stamp);

    /// Calls `visit` with the offset, the size and the stamp of each piece of those bytes.
    void forEachPiece(steps::Index array, std::uint32_t offset, int bytes, const auto& visit) const {
        const Page* page = pageAt(array, offset);
        if (!page) return visit(offset, bytes, Stamp());
        const int size = std::min(bytes, 1 << page->shift);
        for (auto at = offset; at < offset + bytes; at += size)
            visit(at, size, page->stamps[at % pageBytes >> page->shift]);
    }

    std::vector<steps::Stretch> stretchesOf(steps::Index array) const;

private:
    static constexpr std::uint32_t pageBytes = 4096;

    /// Its pieces are as small as the narrowest write to it.
    struct Page {
        int shift = 0;
        std::vector<Stamp> stamps;
    };

    const Page* pageAt(steps::Index array, std::uint32_t offset) const;

    std::vector<std::vector<Page>> pages_;
};

} // namespace gg::sim
