#pragma once

#include "app/figures/draw_list.h"

class QPainter;

namespace gg {

/// Draws the whole list with QPainter.
void paint(QPainter& painter, const DrawList& list);

/// Draws all but the quads, for a renderer that has a faster way with those.
void paintMarks(QPainter& painter, const DrawList& list);

} // namespace gg
