#pragma once

#include "app/figures/scene.h"

/// Each figure turns a scene into a draw list.
namespace gg {

DrawList threadsFigure(const Scene& scene);
DrawList joinedFigure(const Scene& scene);
DrawList gridFigure(const Scene& scene);
DrawList gpuFigure(const Scene& scene);
DrawList timelineFigure(const Scene& scene);
DrawList hierarchyFigure(const Scene& scene);
DrawList occupancyFigure(const Scene& scene);
DrawList deviceFigure(const Scene& scene);
DrawList warpsFigure(const Scene& scene);
DrawList latencyFigure(const Scene& scene);
DrawList sourceFigure(const Scene& scene);
DrawList machineFigure(const Scene& scene);
DrawList coalescingFigure(const Scene& scene);
DrawList banksFigure(const Scene& scene);
DrawList fragmentsFigure(const Scene& scene);
DrawList dataFigure(const Scene& scene);
DrawList picturesFigure(const Scene& scene);
DrawList requestsFigure(const Scene& scene);
DrawList placementFigure(const Scene& scene);
DrawList residentFigure(const Scene& scene);
DrawList staircaseChart(const Scene& scene);
DrawList rooflineChart(const Scene& scene);
DrawList occupancyByBlockChart(const Scene& scene);
DrawList occupancyByRegistersChart(const Scene& scene);
DrawList occupancyBySharedChart(const Scene& scene);

/// How two runs differ, in numbers.
DrawList differencesFigure(const Run& first, const Run& second, const Theme& theme, QSizeF size,
                           const QStringList& stressed = {});

/// A figure's box, and in it the figure's anchor.
struct Anchored {
    QRectF figure, anchor;
};

/// The line from the selected block in the grid to its SM, in a figure to the right. It keeps to the gaps between the
/// rows of both, so that it strikes through no label.
DrawList linkFigure(const Scene& scene, const Anchored& grid, const Anchored& gpu);

/// What the window and the exports know of each figure.
struct FigureKind {
    const char* id = ""; ///< For --view
    const char* englishTitle = "";
    DrawList (*draw)(const Scene&) = nullptr;
    QString (*note)(const Run&, const ViewState&) = nullptr; ///< Goes beside the title
    QSize exportSize;
    std::optional<Stride> stride; ///< Empty unless the figure follows the playhead
    bool needsLanes = false;
    void (*turnWheel)(const Run&, ViewState&, int notches) = nullptr;
    bool isChart = false;     ///< A chart has axes of its own, so two runs cannot be compared in it.
    bool needsValues = false; ///< Whether it draws on the steps of the shown block

    /// The values of an earlier run are not kept.
    bool canBeCompared() const { return !isChart && !needsValues; }
    bool readsSteps() const;
    /// Whether the blocks' times and places are all that it draws, so that it can show an estimate.
    bool drawsBlocksAlone() const;
    QString title() const { return translated(englishTitle); }
};

namespace figures {
extern const FigureKind threads, joined, grid, gpu, timeline, hierarchy, occupancy, device;
extern const FigureKind warps, latency, source, coalescing, banks, data, pictures, requests, staircase, roofline;
extern const FigureKind machine, fragments, placement, occupancyByBlock, occupancyByRegisters, occupancyByShared;

/// The curve under the timeline. It is a part of that view, and has its id.
extern const FigureKind resident;

/// The views that can be exported, presented and named in a lesson.
inline constexpr std::array all{&grid,
                                &gpu,
                                &timeline,
                                &hierarchy,
                                &threads,
                                &joined,
                                &placement,
                                &occupancy,
                                &warps,
                                &latency,
                                &source,
                                &machine,
                                &coalescing,
                                &banks,
                                &fragments,
                                &data,
                                &pictures,
                                &requests,
                                &device,
                                &staircase,
                                &roofline,
                                &occupancyByBlock,
                                &occupancyByRegisters,
                                &occupancyByShared};

/// Returns null if no view has this id.
const FigureKind* named(std::string_view id);

} // namespace figures

} // namespace gg
