#pragma once

#include "app/figures/steps/step_scene.h"

namespace gg {

/// A moment and a value within a block, as a lesson or the command line names them.
struct StepPlace {
    int line = 0; ///< The moment is once this has run. With 0, it is the end of the block.
    std::int64_t pass = 1;
    std::optional<int> thread;
    std::string element; ///< To pick, such as "s[5]"
    bool zooms = false;  ///< Whether matrices are to show only the block's part
};

/// Throws a Refusal if the block has no such place.
void goToPlace(const steps::Replay& replay, const StepPlace& place, StepView& view);

/// Picks an element, and goes to where the block last wrote it, if it did.
void goToLastWrite(const steps::Replay& replay, const steps::Cell& cell, StepView& view);

/// Whether the history tells more of this block than its arrays do, as it does for a scan or a reduction.
bool suitsHistory(const SteppedBlock& block);

} // namespace gg
