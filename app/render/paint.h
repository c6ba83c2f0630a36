#pragma once

#include "app/figures/canvas.h"

class QPainter;

namespace gg {

/// Draws the whole list with QPainter.
void paint(QPainter& painter, const DrawList& list);
void paint(QPainter& painter, const Canvas& canvas);

/// Draws all but the quads, for a renderer that has a faster way with those.
void paintMarks(QPainter& painter, const DrawList& list);

} // namespace gg
