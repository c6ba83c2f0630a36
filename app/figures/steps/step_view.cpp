#include "app/figures/steps/step_view.h"

namespace gg {

void StepView::moveTo(const steps::Replay& replay, bool isOtherLaunch) {
    block = replay.block.block;
    position = std::min(position, endOf(replay));
    thread = std::min(thread, replay.threadCount() - 1);
    otherThread = -1;
    choose({});
    headline.clear();
    if (isOtherLaunch) cameras = {};
    std::erase_if(breakpoints.writes, [&](const steps::Cell& cell) {
        return cell.array >= replay.looks.size() || cell.index >= replay.looks[cell.array].count;
    });
}

} // namespace gg
