#pragma once

#include "app/figures/draw_list.h"
#include "app/figures/theme.h"

namespace gg {

constexpr double cardGap = 10;

/// The part of a box between two shares of its width and two of its height, with gaps between the parts.
QRectF partOf(const QRectF& box, double left, double right, double top = 0, double bottom = 1);

/// Gathers the draw lists of cards and figures into one page, for the screen or for a file.
class Canvas {
public:
    struct Part {
        QPointF corner;
        DrawList list;
    };

    explicit Canvas(const Theme& colours, bool showsLegends = true) : theme(colours), showsLegends_(showsLegends) {}

    /// Draws a card, and returns the room inside it.
    QRect card(const QRectF& box, const QString& title, const QString& note, const QString& code = {});
    void draw(DrawList list, QPointF corner = {});

    /// Later parts lie on top of earlier ones.
    const std::vector<Part>& parts() const { return parts_; }
    QString tipAt(QPointF point) const;
    TextPlace textAt(QPointF point) const;

    const Theme& theme;

private:
    bool showsLegends_;
    std::vector<Part> parts_;
};

} // namespace gg
