#pragma once

#include "core/steps/steps.h"
#include "core/trace/container.h"

/// A launch's steps are a STAG section, perhaps an OUTC section, and a STEP section for each block.
namespace gg {

void addSteps(std::vector<Section>& sections, const steps::Steps& steps);

using SectionPlace = std::vector<Section>::const_iterator;

/// Reads those that stand at `next`, if any do, and moves it on. Throws Refusal.
steps::Steps takeSteps(SectionPlace& next, SectionPlace end, const Shape& shape);

} // namespace gg
