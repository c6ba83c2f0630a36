#pragma once

#include <QColor>

#include <array>

namespace gg {

struct Theme {
    QColor page, card, tile, border, track;
    QColor ink, muted, accent, selection;
    QColor good, bad, caution;
    /// From Okabe and Ito's palette, whose colours stay apart for colour-blind viewers.
    std::array<QColor, 4> series;

    static const Theme& light();
    static const Theme& dark();
};

/// `share` of `to`, and the rest of `from`.
QColor mixed(const QColor& from, const QColor& to, double share);

/// Dark to bright for 0 to 1, through viridis's hues, so that it reads in grey too.
QColor rampColour(double position);

/// Black or white, whichever reads better on the background.
QColor inkOn(const QColor& background);

} // namespace gg
