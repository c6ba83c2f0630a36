#pragma once

#include "app/window/playback.h"

class QWidget;

namespace gg {

/// The lanes of the selected warp, the source, and the SM's latency hiding.
QWidget* makeWarpsPage(Session& session, Playback& playback);

/// Coalescing, banks, the data and the hierarchy, over the selected warp's requests.
QWidget* makeMemoryPage(Session& session, Playback& playback);

} // namespace gg
