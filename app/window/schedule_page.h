#pragma once

#include "app/window/figure_view.h"
#include "app/window/playback.h"

namespace gg {

/// The grid, the GPU, the memory hierarchy and the timeline, with the link from the selected block to its SM.
class SchedulePage : public QWidget {
public:
    SchedulePage(Session& session, Playback& playback);

    GridView& grid() const { return *grid_; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void placeLink();

    Session& session_;
    GridView* grid_;
    FigureView* gpu_;
    class LinkOverlay* link_;
};

} // namespace gg
