#pragma once

#include "app/figures/focus.h"

namespace gg {

/// One access of the selected thread, warp or block to one element.
struct ElementUse {
    enum Flag : std::uint8_t { Read = 1, Written = 2, Past = 4, Now = 8 };
    std::int64_t index;
    std::uint8_t flags;
};

/// The colour for a combination of ElementUse's flags.
QColor useColour(const Theme& theme, unsigned flags);

/// "c[1234] = 7, read 2 times and written 1 time"
QString elementText(const BufferMap& map, std::int64_t index);

/// Draws a close-up of a buffer. If that cannot hold all of it, a small picture of the whole stands beside it.
/// `anchor` is an element to keep in sight. Returns a function that finds the element under the pointer.
std::function<Hit(QPointF)> drawBuffer(DrawList& list, const Scene& scene, const QRectF& box, int buffer,
                                       std::span<const ElementUse> uses, std::int64_t anchor);

} // namespace gg
