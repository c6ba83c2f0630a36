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

/// The same as one number for each element, and quick enough for the many that a heat map asks for.
class Magnitudes {
public:
    Magnitudes(const Stepped& stepped, steps::Index array, steps::Time time);

    /// The number means nothing if nobody has written the element.
    std::pair<Seen::By, double> at(std::int64_t index) const;

private:
    const Stepped& stepped_;
    steps::Index array_;
    steps::Time time_;
    steps::Part part_;
    Element element_;
    bool isOutput_;
    /// Outside these, an element of a buffer is as the launch or another block left it.
    std::int64_t firstChanged_ = 0, lastChanged_ = std::numeric_limits<std::int64_t>::max();
};

} // namespace gg
