#pragma once

#include "core/report/report.h"
#include "core/run/sweep.h"

/// Several runs side by side.
namespace gg::report {

std::string of(const Sweep& sweep, Format format);
std::string sweepAsCsv(const Sweep& sweep);
std::string comparing(const Trace& first, const Trace& second, Format format);

} // namespace gg::report
