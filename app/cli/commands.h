#pragma once

#include "app/cli/command_line.h"
#include "core/report/report.h"
#include "core/run/stepper.h"

/// Each returns the exit code, or throws Refusal.
namespace gg::cli {

inline int execute(const Finished& finished) { return finished.exitCode; }
int execute(const WindowCommand& command);
int execute(const RunCommand& command);
int execute(const CaptureCommand& command);
int execute(const ServeCommand& command);
int execute(const InspectCommand& command);
int execute(const OriginCommand& command);
int execute(const ReportCommand& command);
int execute(const ExportCommand& command);
int execute(const OccupancyCommand& command);
int execute(const DevicesCommand& command);
int execute(const CalibrateCommand& command);
int execute(const LessonsCommand& command);

int execute(const SweepCommand& command);
int execute(const CompareCommand& command);
int execute(const RehearseCommand& command);
int execute(const CheckCommand& command);
int execute(const ExercisesCommand& command);

inline report::Format formatOf(bool json) { return json ? report::Format::Json : report::Format::Text; }
/// Prints to standard output, and returns Ran.
int print(const std::string& text);
/// Says why, if the simulator becomes the default device on a computer that has a GPU or a driver.
void explainDefaultDevice(Runner& runner, const std::string& device);
/// Puts the worker on the device's host if the user has said so, or says so when asked.
void reach(Runner& runner, const LaunchOptions& launch);

/// Refuses a figure's name or size before all the runs, and not after them.
void checkSweepFigure(const SweepCommand& command);
void exportSweep(const SweepCommand& command, Sweep sweep);

/// Reports a simulation's progress on standard error, ever more seldom.
ProgressListener progressPrinter(bool canSample = false);

/// Adds the steps of these blocks to a trace's launch, and what all its blocks leave, unless it has them.
void addSteps(Trace& trace, std::span<const std::int64_t> blocks, KernelCache& kernels,
              std::optional<double> timeoutSeconds = {});

/// Throws a Refusal unless the grid has the block.
void checkBlockIndex(std::int64_t block, const Dim3& grid);

} // namespace gg::cli
