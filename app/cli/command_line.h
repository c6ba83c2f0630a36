#pragma once

#include "app/cli/launch_options.h"
#include "core/run/sweep.h"

namespace gg::cli {

enum ExitCode { Ran = 0, Refused = 2, Faulted = 3, Failed = 4 };

struct RunCommand {
    LaunchOptions launch;
    std::string output, launchFile;
    std::vector<std::string> dumps;
    std::optional<std::int64_t> lanesOf;
    std::vector<std::int64_t> stepsOf;
    bool measures = false;
    bool json = false;
};

/// A launch whose values are asked for. Its source may also be a trace.
struct SteppedLaunch : LaunchOptions {
    std::size_t launch = 0;
};

struct InspectCommand {
    SteppedLaunch launch;
    int line = 0;
    std::int64_t pass = 1, select = 0;
    bool json = false;
};

struct OriginCommand {
    SteppedLaunch launch;
    std::string element;
    bool json = false;
};

struct CaptureCommand {
    LaunchOptions launch; ///< Only the options that are not about one kernel are used.
    std::vector<std::string> sources, arguments;
    std::string output;
    bool checksAll = false;
    bool json = false;
};

struct ReportCommand {
    std::string trace;
    bool json = false;
};

/// How a figure looks, as typed.
struct FigureOptions {
    std::string size, theme = "light";
    std::optional<double> scale;
    bool hasNoLegend = false, hasNoCaption = false;
};

struct ExportCommand {
    std::string trace, output, against;
    std::string view, at, colour = "wave";
    FigureOptions figure;
    std::optional<std::size_t> launch;
    std::optional<std::int64_t> select;
    int warp = 0;
    std::optional<int> thread, line;
    std::int64_t pass = 1;
    std::string element;
    std::optional<std::string> title;
    std::vector<std::string> notes;
    std::string device; ///< This and the next two are for lessons.
    bool withAnswers = false, runsPrograms = false;
    bool isOfCourse = false;
};

struct SweepCommand {
    LaunchOptions launch;
    std::string variation, output, counter;
    FigureOptions figure;
    int repeats = Sweep::usualRepeats;
    bool json = false;
};

struct CompareCommand {
    std::string first, second;
    std::optional<std::size_t> launch;
    bool json = false;
};

struct RehearseCommand {
    std::vector<std::string> lessons;
    std::string device;
    bool records = false;
};

struct CheckCommand {
    std::string homework, device, output, students;
    std::vector<std::string> submissions;
    std::string gradeInto; ///< Set only in the process that grades one submission for another
    bool json = false;
};

struct ExercisesCommand {
    bool json = false;
};

struct OccupancyCommand {
    std::string device, block, shared = "0";
    int registers = 0, barriers = 1;
    bool json = false;
};

struct DevicesCommand {
    bool json = false;
    std::string added; ///< A preset's file
};

struct CalibrateCommand {
    std::string device = "gpu", name, output;
    bool json = false;
};

struct LessonsCommand {
    bool json = false;
};

/// Answers the Python module on standard input and output.
struct ServeCommand {};

struct WindowCommand {
    LaunchOptions launch;
    bool changesLaunch = false; ///< Whether there is an option besides the source and the device
};

/// Help or a usage error, which has been printed already.
struct Finished {
    int exitCode = Ran;
};

using Command =
    std::variant<Finished, WindowCommand, RunCommand, CaptureCommand, ReportCommand, ExportCommand, OccupancyCommand,
                 DevicesCommand, CalibrateCommand, LessonsCommand, SweepCommand, CompareCommand, RehearseCommand,
                 InspectCommand, OriginCommand, CheckCommand, ExercisesCommand, ServeCommand>;

Command parseCommandLine(int count, char** words);

} // namespace gg::cli
