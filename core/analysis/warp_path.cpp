#include "core/analysis/warp_path.h"

#include <ranges>

namespace gg {

std::vector<WarpStep> pathOf(const Detail& detail, const WarpDetail& warp) {
    std::vector<WarpStep> steps;
    int lastStepSite = -1;
    Mask leftByBranch = 0;
    for (int number = 0; number < std::ssize(warp.events); ++number) {
        const Event& event = warp.events[number];
        const Site& site = detail.sites[event.site];
        const bool isStep = site.kind == Site::Kind::Step;
        if (isStep && (site.exits || site.instructions == 0) && !steps.empty()) continue;

        // On a GPU the parts of a split warp may take turns in the middle of a line.
        const bool continues = !steps.empty() && steps.back().active == event.active &&
                               (!isStep || (steps.back().line == site.line && event.site > lastStepSite &&
                                            !steps.back().isBarrier && steps.back().taken == 0));
        if (!continues) {
            const Mask before = steps.empty() ? 0 : steps.back().active;
            steps.push_back({.line = site.line,
                             .active = event.active,
                             .live = ~leftByBranch,
                             .firstEvent = number,
                             .rejoins = (event.active & before) != 0 && (event.active & ~before) != 0});
        }
        WarpStep& step = steps.back();
        step.endEvent = number + 1;
        step.instructions += site.instructions;
        if (isStep) lastStepSite = event.site;
        if (site.kind == Site::Kind::Barrier) step.isBarrier = true;
        if (site.kind == Site::Kind::Branch && event.acting != event.active) step.taken = event.acting;
        if (site.kind == Site::Kind::Branch && site.exits) leftByBranch |= event.acting;
    }
    // A lane has exited once it never runs again.
    Mask later = warp.omitted > 0 && !steps.empty() ? steps[0].active : 0;
    for (auto& step : steps | std::views::reverse) step.live = (step.live & (later |= step.active)) | step.active;
    return steps;
}

} // namespace gg
