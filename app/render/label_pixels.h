#pragma once

#include "app/figures/draw_list.h"

namespace gg {

/// A line of text, ready to be copied.
struct LabelPixels {
    QImage image;
    QSizeF size;    ///< Of the text, in the figure's units
    int margin = 0; ///< In pixels, around the text, for letters that reach out of their boxes
};

/// Shaping a text and drawing its letters cost far more than copying them, and most labels stay the same from frame to
/// frame, so the latest are kept. Any thread may call this.
LabelPixels pixelsOf(const Text& text, double scale);

} // namespace gg
