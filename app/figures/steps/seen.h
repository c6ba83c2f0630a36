#pragma once

#include "app/figures/steps/step_scene.h"

namespace gg {

/// An element as the stepped block sees it.
struct Seen {
    enum class By {
        Nobody,    ///< It is unwritten, and what it holds does not matter to the block.
        Launch,    ///< It is as it was before the launch.
        Block,     ///< The block has written it, or has read what another wrote.
        OtherBlock ///< A block before this one wrote it.
    };

    By by = By::Nobody;
    steps::Value value; ///< Of its first part
};

Seen seenAt(const Stepped& stepped, const steps::Cell& cell, const steps::Part& part, steps::Time time);

} // namespace gg
