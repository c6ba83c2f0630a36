#pragma once

#include "app/figures/draw_list.h"
#include "app/figures/theme.h"

namespace gg {

/// Sets words and clickable values one after another, and wraps them.
class Prose {
public:
    /// The first `skipped` rows lie above the top.
    Prose(DrawList& list, const Theme& theme, QSizeF size, int skipped);

    void words(const QString& text, const QColor& colour, bool isBold = false);
    void code(const QString& text, const QColor& colour);
    /// A value on a plate.
    void chip(const QString& text, Hit hit, bool isMain = false);
    /// Words that do something.
    void link(const QString& text, Hit hit);
    /// What follows starts a row, and wraps to this indent.
    void endRow(double indent = 0);

    /// How many rows do not fit.
    int overflow() const;

private:
    static constexpr double rowHeight = 22;

    /// Empty if it is out of sight.
    QRectF take(double width);

    DrawList& list_;
    const Theme& theme_;
    QSizeF size_;
    int skipped_, row_ = 0;
    double indent_ = 0, x_ = 0;
};

} // namespace gg
