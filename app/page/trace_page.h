#pragma once

#include "app/figures/sheet.h"
#include "core/base/json.h"
#include "core/run/stepper.h"
#include "core/trace/trace.h"

namespace gg::page {

struct TracePageOptions {
    const Theme* theme = &Theme::light();
    std::vector<std::string> views;    ///< As --view names them; empty for all that suit the trace
    std::optional<std::size_t> launch; ///< Of a program; without it, the first few
    std::optional<std::int64_t> block; ///< To pick, and to step through
    std::string colouring = "wave";
    QSize wideSize{1120, 640};
    double effort = 1;                         ///< As a `Camera` takes it
    std::optional<bool> onlyNarrow;            ///< If set, only the films for a phone are made, or only the others.
    std::function<void()> onView;              ///< Called before each view is made. It may throw to cancel the rest.
    std::function<void(const Sheet&)> onCover; ///< Gets the first view as a still picture
};

/// What the player needs to show a trace. Values that the trace lacks come from running its launch on the simulator,
/// and no host code runs. Throws Refusal.
Json tracePage(const Trace& trace, const TracePageOptions& options, Stepper& stepper);

/// What such a page had to leave out, and why.
std::vector<std::string> gapsOf(const Json& page);

} // namespace gg::page
