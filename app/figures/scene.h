#pragma once

#include "app/figures/draw_list.h"
#include "app/figures/theme.h"

#include <memory>

namespace gg {

/// One launch of a trace, analysed.
struct Run {
    /// Throws Refusal when the launch faulted, and so has no blocks to draw.
    explicit Run(Trace recorded, std::size_t launchIndex = 0);
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;

    const Trace trace;
    const Launch& launch;
    const Schedule schedule;
};

enum class Colouring { Wave, Sm, Start, Duration, State };

struct Selection {
    std::optional<BlockId> block;
    std::optional<int> sm; ///< The block's, when there is one
};

/// The part of the grid in sight.
struct GridCamera {
    double zoom = 1;
    QPointF centre{0.5, 0.5}; ///< As shares of the whole grid's width and height
};

/// The part of the timeline in sight.
struct TimelineCamera {
    double from = 0, to = 1; ///< As shares of the launch's duration
    int firstRow = 0;
    int rows = 0; ///< How many SMs; 0 for as many as can show their slots clearly
};

/// How a run is looked at. All views share one.
struct ViewState {
    double playheadNs = 0;
    Selection selection;
    Colouring colouring = Colouring::Wave;
    GridCamera grid;
    TimelineCamera timeline;
};

/// All that a figure is a function of.
struct Scene {
    const Run& run;
    const ViewState& view;
    const Theme& theme;
    QSizeF size;
    std::optional<QPointF> pointer;
};

Selection selectionOf(const Run& run, BlockId block);

/// A block near the middle of those that run at this time, to show the link from grid to SM before any click.
BlockId typicalBlock(const Run& run, double timeNs);

/// "Block (47, 25) · SM 40 · 27.2 µs to 75.5 µs"
QString blockSummary(const Run& run, BlockId block);

/// A block or an SM under the pointer, with its tooltip.
Hit blockHit(const Run& run, BlockId block);
Hit smHit(const Run& run, int sm, double timeNs);

/// "Measured" or "Simulated"
QString originText(const Trace& trace);

} // namespace gg
