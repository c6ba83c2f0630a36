#pragma once

#include "app/cli/command_line.h"

/// Each returns the exit code, or throws Refusal.
namespace gg::cli {

inline int execute(const Finished& finished) { return finished.exitCode; }
int execute(const WindowCommand& command);
int execute(const RunCommand& command);
int execute(const CaptureCommand& command);
int execute(const ReportCommand& command);
int execute(const ExportCommand& command);
int execute(const OccupancyCommand& command);
int execute(const DevicesCommand& command);
int execute(const LessonsCommand& command);

/// Throws a Refusal unless the grid has the block.
void checkBlockIndex(std::int64_t block, const Dim3& grid);

} // namespace gg::cli
