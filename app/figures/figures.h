#pragma once

#include "app/figures/scene.h"

/// Each figure turns a scene into a draw list, and needs no widget.
namespace gg {

DrawList gridFigure(const Scene& scene);
DrawList gpuFigure(const Scene& scene);
DrawList timelineFigure(const Scene& scene);
DrawList hierarchyFigure(const Scene& scene);
DrawList occupancyFigure(const Scene& scene);
DrawList deviceFigure(const Scene& scene);

/// The curve from the selected block in the grid to its place on the GPU. The boxes are the two figures' anchors.
DrawList linkFigure(const Scene& scene, const QRectF& inGrid, const QRectF& onGpu);

/// What the window and the exports know of each figure.
struct FigureKind {
    const char* id = ""; ///< For --view
    const char* title = "";
    DrawList (*draw)(const Scene&) = nullptr;
    QString (*note)(const Run&, const ViewState&) = nullptr; ///< Goes beside the title
    QSize exportSize;
};

namespace figures {
extern const FigureKind grid, gpu, timeline, hierarchy, occupancy, device;
inline constexpr std::array all{&grid, &gpu, &timeline, &hierarchy, &occupancy, &device};
} // namespace figures

} // namespace gg
