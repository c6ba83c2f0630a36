#pragma once

#include "app/figures/draw_list.h"
#include "app/figures/scene.h"

namespace gg {

/// The selected warp at the playhead, which is what the figures of a block's inside show.
struct Focus {
    const Detail& detail;
    const BlockStory& story;
    int warp;
    const Moment& moment;

    const std::vector<Event>& events() const { return story.block.warps[warp].events; }
    const std::vector<WarpStep>& path() const { return story.paths[warp]; }
    const std::vector<Moment>& moments() const { return story.moments[warp]; }
    const WarpStep& step() const { return path()[moment.step]; }

    /// The latest request up to the playhead for which `suits` holds. If there is none, it is the first such request
    /// to come, and if there is none at all, null.
    const Moment* request(const std::function<bool(const Event&)>& suits) const;
    /// "load from a"
    QString describe(const Event& event) const;
    /// "Lane 5, thread (5, 1)"
    QString laneName(const Shape& shape, int lane) const;
};

/// Empty while the trace lacks the shown block's lanes.
std::optional<Focus> focusOf(const Run& run, const ViewState& view);

/// Why `focusOf` is empty.
QString whyNoFocus(const Run& run, const ViewState& view);

/// A few words in the middle of an empty figure.
DrawList noticeFigure(const Theme& theme, QSizeF size, const QString& text);
inline DrawList noticeFigure(const Scene& scene, const QString& text) {
    return noticeFigure(scene.theme, scene.size, text);
}

/// Draws with a `Painter` if there is a focus, and says why not otherwise.
template <class Painter> DrawList drawFocused(const Scene& scene) {
    const auto focus = focusOf(scene.run, scene.view);
    return focus ? Painter(scene, *focus).draw() : noticeFigure(scene, whyNoFocus(scene.run, scene.view));
}

} // namespace gg
