#pragma once

#include "app/figures/canvas.h"
#include "app/figures/figures.h"
#include "app/figures/notes_figure.h"
#include "app/figures/program/program_figure.h"
#include "core/run/sweep.h"

namespace gg {

/// A page of figures with its caption: what is exported, presented or compared. It keeps what it shows alive.
struct Sheet {
    QString id;
    QSize size;      ///< The size that suits it
    QSize leastSize; ///< The least size at which all of it is still clear
    QString launch;  ///< What ran
    QString origin;  ///< Where, and whether it was measured
    QString remarks;
    double playheadNs = 0;
    std::vector<double> frames; ///< The playheads of its animation; empty if it does not follow the playhead
    bool goesByEvents = false;  ///< Whether the frames are a warp's stops, each of which is shown for longer
    std::function<void(Canvas&, const QRectF&, double playheadNs)> draw;
    QString title; ///< This and the callouts are the teacher's.
    std::vector<Callout> callouts;

    /// Takes the title and the notes of the launch that the sheet shows.
    void annotate(const LaunchSpec& spec) {
        title = qt(spec.annotations.title);
        callouts = calloutsOf(spec);
    }
};

using SharedRun = std::shared_ptr<const Run>;

/// `kind` is null for the four figures of the schedule together.
Sheet runSheet(const SharedRun& run, const FigureKind* kind, const ViewState& view);

/// The same figure of two runs on the same scales, and a table of their differences. `view` is of the second. A
/// lesson leaves the table out, since it names much that has not been taught.
Sheet comparisonSheet(const SharedRun& first, const SharedRun& second, const FigureKind& kind, const ViewState& view,
                      bool hasTable = true);

/// Several views of one launch, arranged on one page.
Sheet combinedSheet(const std::vector<Sheet>& sheets);

Sheet programSheet(const std::shared_ptr<const ProgramTimeline>& timeline, const ProgramView& view);

/// A chart for each of these facts.
Sheet sweepSheet(const std::shared_ptr<const Sweep>& sweep, const std::vector<std::string>& facts);

} // namespace gg
