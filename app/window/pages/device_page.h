#pragma once

#include "app/window/pages/page.h"

namespace gg {

/// The device's limits, and the two charts of what the microbenchmarks measured.
class DevicePage : public Page {
public:
    explicit DevicePage(Session& session);

    QString sheet() const override { return figures::device.id; }
};

} // namespace gg
