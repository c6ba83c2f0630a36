#pragma once

#include "core/replay/inspection.h"
#include "core/report/report.h"
#include "core/run/element_origin.h"

namespace gg::report {

std::string of(const steps::Replay& replay, const steps::Inspection& inspection, Format format);
std::string of(const ElementOrigin& origin, Format format);

} // namespace gg::report
