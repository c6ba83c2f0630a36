#include "core/sim/tracing/writers.h"

namespace gg::sim {

void Writers::note(steps::Index array, std::uint32_t offset, int bytes, Stamp stamp) {
    if (array >= pages_.size()) pages_.resize(array + 1);
    auto& pages = pages_[array];
    if (offset / pageBytes >= pages.size()) pages.resize(offset / pageBytes + 1);
    Page& page = pages[offset / pageBytes];

    const int shift = std::countr_zero(static_cast<unsigned>(bytes));
    if (page.stamps.empty() || shift < page.shift) {
        std::vector<Stamp> finer(pageBytes >> shift);
        for (std::size_t k = 0; k < finer.size() && !page.stamps.empty(); ++k)
            finer[k] = page.stamps[k >> (page.shift - shift)];
        page = {shift, std::move(finer)};
    }
    std::fill_n(&page.stamps[offset % pageBytes >> page.shift], bytes >> page.shift, stamp);
}

const Writers::Page* Writers::pageAt(steps::Index array, std::uint32_t offset) const {
    if (array >= pages_.size() || offset / pageBytes >= pages_[array].size()) return nullptr;
    const Page& page = pages_[array][offset / pageBytes];
    return page.stamps.empty() ? nullptr : &page;
}

std::vector<steps::Stretch> Writers::stretchesOf(steps::Index array) const {
    std::vector<steps::Stretch> stretches;
    const auto add = [&](std::uint32_t offset, int, const Stamp& stamp) {
        if (stamp.block != (stretches.empty() ? steps::none : stretches.back().block))
            stretches.push_back({offset, stamp.block});
    };
    const std::size_t pages = array < pages_.size() ? pages_[array].size() : 0;
    for (std::uint32_t page = 0; page <= pages; ++page) forEachPiece(array, page * pageBytes, pageBytes, add);
    return stretches;
}

} // namespace gg::sim
