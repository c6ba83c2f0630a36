#pragma once

#include "app/page/packs.h"
#include "app/page/storyboard.h"

namespace gg::page {

/// How a storyboard is drawn.
struct Camera {
    const Theme* theme = &Theme::light();
    std::optional<QSize> wideSize; ///< Without it, the cards are laid out for a phone.
    /// With 1, a film takes about a second to draw and a tenth of a megabyte. With 0, it is one frame.
    double effort = 1;

    /// Of so many blocks, every how-manieth can be picked.
    std::int64_t blockStride(std::int64_t blockCount) const;
};

/// Draws as many of the storyboard's moments and selections as the effort allows, the most useful first. The result
/// depends on no clock, so the same trace always gives the same film. Returns its pack.
int addFilm(const Storyboard& board, const Camera& camera, Packs& packs);

} // namespace gg::page
