#pragma once

#include "app/window/pages/page.h"

namespace gg {

/// The grid, the GPU, the memory hierarchy and the timeline, with the link from the selected block to its SM.
class SchedulePage : public Page {
public:
    explicit SchedulePage(Session& session);

    QString sheet() const override { return "schedule"; }

    GridView& grid() const { return *grid_; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void placeLink();

    GridView* grid_;
    FigureView* gpu_;
    class LinkOverlay* link_;
};

} // namespace gg
