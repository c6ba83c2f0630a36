#pragma once

#include "core/detail/detail.h"

namespace gg {

/// One warp running a stretch of one source line with one set of lanes.
struct WarpStep {
    int line = 0;
    Mask active = 0;
    Mask live = 0; ///< The lanes that have not exited
    int instructions = 0;
    int firstEvent = 0, endEvent = 0;
    Mask taken = 0; ///< If the warp splits at its end: the lanes that take the branch
    bool rejoins = false;
    bool isBarrier = false;
};

/// A warp's events as the steps that a reader of the source would count.
std::vector<WarpStep> pathOf(const Detail& detail, const WarpDetail& warp);

} // namespace gg
