#pragma once

#include "app/figures/text.h"
#include "core/analysis/program_timeline.h"

/// The labels and tooltips of a program's figure.
namespace gg {

/// Of a script only the launches are known, and an empty row for its copies would say that there were none.
inline bool isOfScript(const ProgramTimeline& timeline) { return timeline.trace.program.value().isScript; }

QString spanLabel(const ProgramTimeline& timeline, const ProgramTimeline::Span& span);
QString spanTip(const ProgramTimeline& timeline, const ProgramTimeline::Span& span);
QString flagTip(const Finding& finding);
QString pageMapTip(const ManagedBuffer& buffer);

/// "3 launches · PCIe busy 1.2 ms · kernels 840 µs · copying during a kernel 610 µs"
QString programSummary(const ProgramTimeline& timeline);

} // namespace gg
