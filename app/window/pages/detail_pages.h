#pragma once

#include "app/window/pages/page.h"

/// The two pages that look into the selected block.
namespace gg {

/// The lanes of the selected warp, the source, and the SM's latency hiding.
class WarpsPage : public Page {
public:
    explicit WarpsPage(Session& session);

    QString sheet() const override { return machine_->isHidden() ? figures::warps.id : figures::machine.id; }
    PageNeeds needs() const override { return {.stride = Stride::Steps, .showsLanes = true}; }

private:
    QWidget* makeUpperRow();

    Card* machine_ = nullptr; ///< It takes the place of the lanes and the source, since it needs the page's width.
};

/// Coalescing, banks, the data and the hierarchy, over the selected warp's requests.
class MemoryPage : public Page {
public:
    explicit MemoryPage(Session& session);

    /// Gives the sheet of the banks or of coalescing, whichever shows the request at the playhead.
    QString sheet() const override;
    PageNeeds needs() const override { return {.stride = Stride::Requests, .showsLanes = true}; }
};

} // namespace gg
