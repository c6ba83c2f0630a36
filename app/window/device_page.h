#pragma once

#include "app/window/session.h"

class QWidget;

namespace gg {

/// The device's limits, and the two charts of what the microbenchmarks measured.
QWidget* makeDevicePage(Session& session);

} // namespace gg
