#pragma once

#include "app/window/card.h"

namespace gg {

/// For a figure that is a chart.
Card* makeChartCard(Session& session, const FigureKind& kind);

} // namespace gg
