#pragma once

#include "app/figures/canvas.h"

class QPainter;

namespace gg {

/// Draws the whole list with QPainter.
void paint(QPainter& painter, const DrawList& list);
void paint(QPainter& painter, const Canvas& canvas);

/// The same picture for the screen, made in a faster way. Any thread may call this.
QImage imageOf(const DrawList& list, QSize size, double pixelRatio, const QColor& background);

} // namespace gg
