#pragma once

#include "app/handout/sight.h"

namespace gg::page {

/// One card of a view.
struct Panel {
    std::function<void(Canvas&, const QRectF&, const ViewState&)> draw;
    int narrowHeight = 480;      ///< On a phone, the cards stand one under another.
    QRectF share{0, 0, 1, 1};    ///< Of a wide screen
    bool hasStillBlocks = false; ///< Whether each block has one place, whatever the playhead

    QRectF boxIn(const QRectF& screen) const {
        return partOf(screen, share.left(), share.right(), share.top(), share.bottom());
    }
};

/// What goes with a frame outside its picture.
struct Caption {
    QString moment;                ///< Says where the playhead is
    int line = 0;                  ///< Of the source, to be shaded
    std::map<int, QString> values; ///< Of the followed thread, by line
};

/// Says how to draw one view of a page, and which moments and selections of it are worth drawing.
struct Storyboard {
    /// What the playhead runs through. Views with the same clock share it.
    enum class Clock { Launch, Warp, Steps };
    /// What the `block` of a hit stands for.
    enum class Picks { Nothing, Blocks, Launches };

    QString id, title;
    std::vector<Panel> panels;
    ViewState start;
    Clock clock = Clock::Launch;
    Picks picks = Picks::Nothing;
    /// If set, the figures draw no selection, and the player marks any block in them.
    SharedRun marked;
    std::vector<Callout> callouts;

    /// Without it, the view is a still picture.
    std::function<std::vector<double>(const ViewState&)> playheads;
    std::function<Caption(const ViewState&)> caption;
    /// Names the selection in a menu, which offers `start` and `others`.
    std::function<QString(const ViewState&)> nameOf;
    std::vector<ViewState> others;
    /// Whether a selection that a click leads to should be drawn. Without it, none is.
    std::function<bool(const ViewState&)> admits;
    /// Gets what a selection needs before it is drawn, and returns whether it could.
    std::function<bool(const ViewState&)> prepare;
};

/// A figure alone, two runs side by side, or the figures of the schedule together.
Storyboard storyboardOf(const RunSight& sight, Stepper& stepper);
Storyboard storyboardOf(const ValuesSight& sight, const LaunchSpec& spec);
/// A click opens one of these launches.
Storyboard storyboardOf(const ProgramSight& sight, const std::set<std::size_t>& launches = {});
Storyboard storyboardOf(const std::shared_ptr<const Sweep>& sweep);

/// A figure and its share of a wide screen.
using PlacedFigure = std::pair<const FigureKind*, QRectF>;
/// Several figures that follow the playhead and the selection of the first.
Storyboard groupedStoryboard(const QString& id, const QString& title, const RunSight& first,
                             const std::vector<PlacedFigure>& figures, Stepper& stepper);

} // namespace gg::page
