#pragma once

#include "app/cli/command_line.h"
#include "app/figures/sheet.h"

namespace gg::cli {

/// The views that the command names, at the moment and with the selection that it asks for. Throws Refusal.
Sheet sheetOfViews(ExportCommand command, const Trace& trace);

} // namespace gg::cli
