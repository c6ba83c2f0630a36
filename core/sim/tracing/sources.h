#pragma once

#include "core/steps/block_steps.h"

namespace gg::sim {

/// The effects that a register, or a byte of local memory, was computed from in each lane.
struct Sources {
    void clear() {
        links.clear();
        set = verbatim = 0;
    }

    void add(steps::Link link) {
        if (link.lanes == 0) return;
        const auto known = std::ranges::find(links, link.effect, &steps::Link::effect);
        if (known == links.end())
            links.push_back(link);
        else
            known->lanes |= link.lanes;
    }

    void add(const Sources& other, Mask lanes) {
        for (const steps::Link& link : other.links) add({link.effect, link.lanes & lanes});
    }

    /// Makes these lanes the same as the other's, which must not be this one.
    void take(const Sources& other, Mask lanes) {
        forget(lanes);
        add(other, lanes);
        set |= other.set & lanes;
        verbatim |= other.verbatim & lanes;
    }

    /// Makes these lanes hold just what the effect gave them.
    void become(steps::Index effect, Mask lanes) {
        forget(lanes);
        links.push_back({effect, lanes});
        set |= lanes;
        verbatim |= lanes;
    }

    void forget(Mask lanes) {
        for (steps::Link& link : links) link.lanes &= ~lanes;
        std::erase_if(links, [](const steps::Link& link) { return link.lanes == 0; });
        set &= ~lanes;
        verbatim &= ~lanes;
        isNamed = false;
    }

    std::vector<steps::Link> links;
    Mask set = 0;         ///< The lanes in which it has a value at all
    Mask verbatim = 0;    ///< Those in which the value is that of its one link
    bool isNamed = false; ///< Whether a variable has claimed the register since it was last written
};

} // namespace gg::sim
