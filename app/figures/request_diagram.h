#pragma once

#include "app/figures/focus.h"

namespace gg {

/// What the pictures of coalescing and of banks share: one request's heading, its 32 lanes, and the curves from them.
class RequestDiagram {
protected:
    /// `request` is a moment of the focused warp.
    RequestDiagram(const Scene& scene, const Focus& focus, const Moment& request);

    void drawHeading();
    /// `colourOf` and `tipOf` are asked about acting lanes.
    void drawLanes(const std::function<QColor(int)>& colourOf, const std::function<QString(int)>& tipOf);
    void join(int lane, QPointF to, const QColor& colour, double width);
    QRectF laneBox(int lane) const;

    const Scene& scene_;
    const Theme& theme_;
    const Focus& focus_;
    const Moment& request_;
    const Event& event_;
    const Site& site_;
    const Lanes<Bits> places_;
    const double width_, height_;
    DrawList list_;
};

} // namespace gg
