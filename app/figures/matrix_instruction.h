#pragma once

#include "app/figures/focus.h"
#include "core/detail/fragments.h"

namespace gg {

/// An instruction of the tensor cores that a warp has run.
struct MatrixInstruction {
    int line = 0;
    int order = 0; ///< Negative if it lies before the playhead's step, and positive if after it
    QString name;  ///< With its modifiers
    QString deed;
    std::vector<Fragment> fragments; ///< Empty if their layout is not known
};

/// That of the playhead's step, or else the latest before it, or else the first to come.
std::optional<MatrixInstruction> matrixInstructionAt(const Focus& focus);

/// Moves the playhead to the selected warp's first product, if it has one.
void seekProduct(const Run& run, ViewState& view);

bool hasMatrixInstructions(const Detail& detail);

} // namespace gg
