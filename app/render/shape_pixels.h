#pragma once

#include "app/figures/draw_list.h"

/// These set the pixels of the commonest shapes in an opaque image, with smooth edges. They are several times as fast
/// as QPainter, which takes each for a general path. `scale` leads from a list's units to pixels, and `clip` is in
/// pixels.
namespace gg {

void fillQuads(QImage& image, std::span<const Quad> quads, double scale, QRect clip);

/// Whether an outline is one smooth curve, in a thin solid line.
bool isThinCurve(const Outline& outline);
void strokeThinCurve(QImage& image, const Outline& curve, double scale, QRect clip);

} // namespace gg
