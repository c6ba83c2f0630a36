#pragma once

#include "app/figures/scene.h"

/// Where the playhead goes.
namespace gg {

/// The playhead's next stop, or its previous one if `direction` is negative.
double nextStop(const Run& run, const ViewState& view, Stride stride, int direction);

/// The playheads of an animation, from the start to the end of the launch or of the shown warp.
std::vector<double> framesOf(const Run& run, ViewState view, Stride stride);

/// Moves the selection's warp and the playhead to where the shown block best shows a finding.
void seekEvidence(const Run& run, const Finding& finding, ViewState& view);

} // namespace gg
