#pragma once

#include "app/figures/grid_layout.h"

namespace gg {

/// "47,25"
QString bareIndex(std::int64_t linear, const Dim3& size);

/// Draws a block that is large enough to show its warps and threads, with their indices where those fit.
void drawThreads(DrawList& list, const Scene& scene, const GridLayout& layout, BlockId block, const QColor& colour);

/// How one thread finds its place in the data and in its warp, a line at a time.
QStringList indexArithmetic(const Shape& shape, BlockId block, std::int64_t thread);

/// Marks the thread under the pointer, if there is one, and shows its arithmetic.
void drawPointedThread(DrawList& list, const Scene& scene, const GridLayout& layout);

} // namespace gg
