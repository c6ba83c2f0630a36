#pragma once

#include "app/figures/draw_list.h"
#include "app/figures/theme.h"

class QCPPainter;
class QCustomPlot;

namespace gg {

/// Puts cards, figures and charts on one page, on the screen or in a file.
class Canvas {
public:
    Canvas(QCPPainter& painter, const Theme& colours, bool showsLegends = true)
        : theme(colours), painter_(painter), showsLegends_(showsLegends) {}

    /// Returns the room inside it.
    QRect card(const QRectF& box, const QString& title, const QString& note, const QString& code = {});
    void draw(DrawList list, QPointF corner = {});
    void plot(QCustomPlot& chart, const QRect& box);

    const Theme& theme;
    std::vector<std::pair<QPointF, DrawList>> drawn; ///< With their corners, for whoever answers the pointer

private:
    QCPPainter& painter_;
    bool showsLegends_;
};

} // namespace gg
