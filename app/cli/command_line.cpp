#include "app/cli/command_line.h"

#include "app/cli/commands.h"
#include "app/handout/sight.h"
#include "core/base/text.h"
#include "core/device/limits.h"
#include "core/device/presets.h"
#include "core/homework/class_grades.h"
#include "core/homework/exercises.h"
#include "core/lesson/course.h"

#include <CLI/CLI.hpp>

namespace gg::cli {
namespace {

/// An option that may be repeated, with one value each time, so that it cannot swallow SOURCE.
void addRepeated(CLI::App& app, const std::string& name, std::vector<std::string>& values, const std::string& form,
                 const std::string& help) {
    app.add_option(name, values, help)->allow_extra_args(false)->type_name(form);
}

/// Adds the launch options that a whole program takes too.
void addRunOptions(CLI::App& app, LaunchOptions& options) {
    app.add_option("--device", options.device,
                   translated("gpu, gpu:N or sim:NAME, as `gridglass devices` lists them, or ssh:HOST"))
        ->type_name("D");
    addRepeated(app, "-I", options.includes, "DIR", translated("A folder of headers"));
    addRepeated(app, "-D", options.defines, "NAME[=VALUE]", "A macro");
    app.add_option("--detail", options.detail,
                   translated("blocks: placement and time; full, the default: also warps, addresses and counters"))
        ->check(CLI::IsMember({"blocks", "full"}));
    app.add_option("--timeout", options.timeoutSeconds, translated("Stop a launch that takes longer"))
        ->type_name("SECONDS");
}

void addLaunchOptions(CLI::App& app, LaunchOptions& options) {
    addRunOptions(app, options);
    app.add_flag("--copy-worker", options.copiesWorker,
                 translated("First copy the worker to the host of --device ssh:HOST"));
    app.add_option("--kernel", options.kernel, translated("As written in the source; optional when there is one"))
        ->type_name("NAME");
    app.add_option("--grid", options.grid, translated("Blocks in the grid; each an expression"))
        ->type_name("X[,Y[,Z]]");
    app.add_option("--block", options.block, translated("Threads in a block; each an expression"))
        ->type_name("X[,Y[,Z]]");
    app.add_option("--cluster", options.cluster,
                   translated("Blocks in a cluster, unless the kernel has __cluster_dims__"))
        ->type_name("X[,Y[,Z]]");
    app.add_option("--shared", options.shared, translated("Dynamic shared memory"))->type_name("BYTES");
    addRepeated(
        app, "--arg", options.arguments, "[NAME=]SPEC",
        translated("An expression, TYPE[COUNT]:FILL as in f32[1024]:i%7, @FILE.npy, @FILE.png, &BUFFER[INDEX], or "
                   "{VALUES} for a struct"));
    app.add_flag("--guess", options.guesses,
                 translated("Fill in what the launch lacks, from the file's own <<<...>>> first"));
    addRepeated(app, "--set", options.variables, "NAME=VALUE", translated("A variable for expressions"));
    addRepeated(app, "--expect", options.expected, "ARG=VALUE",
                translated("What a buffer should hold afterwards: an expression such as a[i]+b[i], @FILE.npy, "
                           "reference(KERNEL) or reference(@FILE.cu)"));
    app.add_option("--tolerance", options.tolerance, translated("How far reals may be from what --expect says"))
        ->check(CLI::NonNegativeNumber)
        ->type_name("SHARE");
    app.add_option("--sample", options.sampleBlocks, translated("Simulate only so many blocks, and estimate the rest"))
        ->type_name("BLOCKS");
}

void addJsonFlag(CLI::App& app, bool& json) { app.add_flag("--json", json, translated("Print JSON")); }

void addSource(CLI::App& app, LaunchOptions& options) {
    app.add_option("SOURCE", options.source,
                   translated("A .cu, .cuh or .ptx file, a .toml launch file, or lesson:NAME"))
        ->required();
    addLaunchOptions(app, options);
}

void describe(CLI::App& app, RunCommand& command) {
    addSource(app, command.launch);
    app.add_option("-o,--output", command.output, translated("Save the trace"))->type_name("TRACE");
    addRepeated(app, "--dump", command.dumps, "ARG=FILE",
                translated("Write a buffer after the launch, as .npy, .png, .jpg or raw bytes"));
    app.add_option("--save-launch", command.launchFile, translated("Save the launch, to hand it out"))
        ->type_name("FILE.toml");
    app.add_flag("--measure", command.measures, translated("Also measure the GPU's latencies and bandwidths"));
    app.add_option("--lanes", command.lanesOf,
                   translated("A block whose lanes the trace is to hold, by its linear index"))
        ->type_name("BLOCK");
    app.add_option("--steps", command.stepsOf, translated("A block whose steps and values the trace is to hold"))
        ->allow_extra_args(false)
        ->type_name("BLOCK");
    addJsonFlag(app, command.json);
}

void addSteppedSource(CLI::App& app, SteppedLaunch& options) {
    addSource(app, options);
    app.add_option("--launch", options.launch, translated("If SOURCE is a program's trace: the launch, counted from 0"))
        ->type_name("K");
}

void addPassOption(CLI::App& app, std::int64_t& pass) {
    app.add_option("--pass", pass, translated("Which time at that line, counted from 1"))
        ->check(CLI::Range(std::int64_t{1}, std::int64_t{1} << 40).description(""))
        ->type_name("N");
}

void describe(CLI::App& app, InspectCommand& command) {
    addSteppedSource(app, command.launch);
    app.add_option("--line", command.line, translated("The line that the threads are about to run"))
        ->type_name("L")
        ->required();
    addPassOption(app, command.pass);
    app.add_option("--select", command.select, translated("The block, by its linear index"))->type_name("BLOCK");
    addJsonFlag(app, command.json);
}

void describe(CLI::App& app, OriginCommand& command) {
    addSteppedSource(app, command.launch);
    app.add_option("--element", command.element, translated("An element of a buffer, as in 'c[13]'"))
        ->type_name("ARG[INDEX]")
        ->required();
    addJsonFlag(app, command.json);
}

void describe(CLI::App& app, CaptureCommand& command) {
    app.add_option("PROGRAM", command.sources,
                   translated("The program's source files, or a Python script. Its own arguments follow a --"))
        ->required();
    addRunOptions(app, command.launch);
    app.add_option("-o,--output", command.output, translated("Save the trace"))->type_name("TRACE");
    app.add_option("--sample", command.launch.sampleBlocks,
                   translated("Estimate each launch that would take long from so many blocks, without its results"))
        ->type_name("BLOCKS");
    app.add_flag("--check-all", command.checksAll, translated("Check every block for races, however long that takes"));
    addJsonFlag(app, command.json);
}

void describe(CLI::App& app, ReportCommand& command) {
    app.add_option("TRACE", command.trace)->required();
    addJsonFlag(app, command.json);
}

void addFigureOptions(CLI::App& app, FigureOptions& options) {
    app.add_option("--size", options.size, translated("In pixels, or slide, slide-4x3, column or page"))
        ->type_name("WxH");
    app.add_option("--scale", options.scale, translated("How large text and lines are drawn"))
        ->check(CLI::Range(0.25, 16.0));
    app.add_option("--theme", options.theme)
        ->check(CLI::IsMember({"light", "dark", "grey", "gray"}))
        ->capture_default_str();
    app.add_flag("--no-legend", options.hasNoLegend, translated("Leave the legend out"));
    app.add_flag("--no-caption", options.hasNoCaption, translated("Leave out all of the caption but the origin"));
}

void describe(CLI::App& app, ExportCommand& command) {
    auto* trace =
        app.add_option("TRACE", command.trace, translated("A trace, or a lesson for a .pdf handout or a page"));
    app.add_flag("--course", command.isOfCourse,
                 translated("In place of TRACE: all lessons, as a site in the folder of -o"))
        ->excludes(trace);
    app.add_option(
           "-o,--output", command.output,
           translated("A .png, .svg, .pdf or .gif figure, an .html page, a .csv of the blocks, or .json for Perfetto"))
        ->type_name("FILE")
        ->required();
    app.add_option("--view", command.view,
                   i18n("One of these, or several with commas between them: {}", join(viewNames())));
    app.add_option("--against", command.against, translated("An earlier trace, to stand beside this one"))
        ->type_name("TRACE");
    app.add_option("--launch", command.launch, translated("The launch, counted from 0"))->type_name("K");
    app.add_option("--at", command.at,
                   translated("The playhead: a share such as 50%, a time such as 12us, or worst. It is 50% by default, "
                              "and 100% for a view of values"));
    addFigureOptions(app, command.figure);
    app.add_option("--colour,--color", command.colour, translated("wave, sm, start, duration, state or cluster"))
        ->capture_default_str();
    app.add_option("--select", command.select, translated("A block to mark, by its linear index"))->type_name("BLOCK");
    app.add_option("--warp", command.warp, translated("The warp of that block to show"))->capture_default_str();
    app.add_option("--thread", command.thread, translated("The thread of that block to follow"))->type_name("T");
    app.add_option("--line", command.line,
                   translated("For a view of values: stop once this line has run. For machine: the line to follow"))
        ->type_name("L");
    addPassOption(app, command.pass);
    app.add_option("--element", command.element, translated("For a view of values: mark where this came from"))
        ->type_name("NAME[INDEX]");
    app.add_option("--title", command.title, translated("A title above the figure"));
    app.add_option("--note", command.notes,
                   translated("A callout such as 'block 5: waits', or without the text a highlight"))
        ->type_name("ON[:TEXT]")
        ->allow_extra_args(false);
    app.add_flag("--answers", command.withAnswers, translated("For a handout: give the answers too"));
    app.add_option("--device", command.device, translated("For a lesson: where its launches run"));
    app.add_flag("--run-programs", command.runsPrograms, translated("For a lesson: run the host code of its programs"));
}

void describe(CLI::App& app, SweepCommand& command) {
    addSource(app, command.launch);
    app.add_option("--vary", command.variation,
                   translated("A variable, a macro, block.x, block.y, block.z, cluster.x or shared, and its values"))
        ->type_name("NAME=V1,V2,...")
        ->required();
    app.add_option("--repeats", command.repeats, translated("How often a GPU runs each, for the spread"))
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    app.add_option("-o,--output", command.output,
                   translated("A .csv or .json table, or a .png, .svg or .pdf of the charts"))
        ->type_name("FILE");
    app.add_option("--counter", command.counter,
                   translated("For the third chart; by default the one that changes most"))
        ->type_name("NAME");
    addFigureOptions(app, command.figure);
    addJsonFlag(app, command.json);
}

void describe(CLI::App& app, CompareCommand& command) {
    app.add_option("FIRST", command.first, translated("A trace"))->required();
    app.add_option("SECOND", command.second, translated("Another"))->required();
    app.add_option("--launch", command.launch, translated("The launch, counted from 0"))->type_name("K");
    addJsonFlag(app, command.json);
}

void describe(CLI::App& app, RehearseCommand& command) {
    app.add_option("LESSON", command.lessons, translated("lesson:NAME or a lesson's file; by default all"));
    app.add_option("--device", command.device, translated("Where the lessons' launches run"))->type_name("D");
    app.add_flag("--record", command.records, translated("Save the runs beside the lesson, for computers with no GPU"));
}

void describe(CLI::App& app, CheckCommand& command) {
    app.add_option("HOMEWORK", command.homework, translated("A .toml homework file, or exercise:NAME"))->required();
    app.add_option("SUBMISSION", command.submissions,
                   translated(".cu files, or folders of them; by default the starter"));
    app.add_option("--device", command.device, i18n("By default {}, on every computer", defaultPreset))->type_name("D");
    app.add_option("-o,--output", command.output, translated("Save the grades as a .csv or .json table"))
        ->type_name("GRADES.csv");
    app.add_option("--students", command.students, translated("Write the students' copy, which lacks the reference"))
        ->type_name("FOLDER");
    app.add_option(gradeIntoOption, command.gradeInto)->group("");
    addJsonFlag(app, command.json);
}

void describe(CLI::App& app, OccupancyCommand& command) {
    app.add_option("--device", command.device, translated("A GPU or a preset, as `gridglass devices` lists them"))
        ->type_name("D");
    app.add_option("--block", command.block, translated("Threads in a block"))->type_name("X[,Y[,Z]]")->required();
    app.add_option("--registers", command.registers, translated("Per thread"))
        ->check(CLI::Range(0, maxRegistersPerThread))
        ->required();
    app.add_option("--shared", command.shared, translated("Static and dynamic shared memory per block"))
        ->type_name("BYTES");
    app.add_option("--barriers", command.barriers, translated("Named barriers per block"))
        ->check(CLI::Range(0, 16))
        ->capture_default_str();
    addJsonFlag(app, command.json);
}

void describe(CLI::App& app, DevicesCommand& command) {
    app.add_option("--add", command.added, translated("Add the preset that `gridglass calibrate` has made of a card"))
        ->type_name("FILE");
    addJsonFlag(app, command.json);
}

void describe(CLI::App& app, CalibrateCommand& command) {
    app.add_option("--device", command.device, translated("gpu, gpu:N or ssh:HOST"))->type_name("D");
    app.add_option("--name", command.name, translated("What follows sim: in the preset's id"))->type_name("NAME");
    app.add_option("-o,--output", command.output, translated("Also save the preset here, to hand it to a class"))
        ->type_name("FILE.gggpu");
    addJsonFlag(app, command.json);
}

void describe(CLI::App& app, LessonsCommand& command) { addJsonFlag(app, command.json); }
void describe(CLI::App& app, ExercisesCommand& command) { addJsonFlag(app, command.json); }

template <class Subcommand>
void addSubcommand(CLI::App& app, Command& chosen, const std::string& name, const std::string& help) {
    const auto command = std::make_shared<Subcommand>();
    describe(*app.add_subcommand(name, help)->callback([&chosen, command] { chosen = *command; }), *command);
}

} // namespace

Command parseCommandLine(int count, char** words) {
    CLI::App app(translated("Gridglass shows how CUDA runs. With no subcommand it opens the window."), "gridglass");
    app.set_version_flag("--version", "gridglass " GRIDGLASS_VERSION);
    app.require_subcommand(0, 1);
    WindowCommand window;
    app.add_option("SOURCE", window.launch.source,
                   translated("A kernel file, a launch or homework file, lesson:NAME, exercise:NAME, a .ggtrace file "
                              "or a .gggpu preset"));
    addLaunchOptions(app, window.launch);

    Command chosen = window;
    addSubcommand<RunCommand>(app, chosen, "run", translated("Run a kernel and record its blocks"));
    addSubcommand<CaptureCommand>(app, chosen, "capture",
                                  translated("Run a whole CUDA program or a Python script, and record its launches"));
    addSubcommand<InspectCommand>(app, chosen, "inspect",
                                  translated("Show a block's variables and shared memory at a line"));
    addSubcommand<OriginCommand>(app, chosen, "origin",
                                 translated("Say who wrote an element, and what it was computed from"));
    addSubcommand<ReportCommand>(app, chosen, "report", translated("Describe a saved trace"));
    addSubcommand<ExportCommand>(
        app, chosen, "export", translated("Turn a trace or a lesson into a figure, a web page, a table or a handout"));
    addSubcommand<SweepCommand>(app, chosen, "sweep", translated("Run a kernel with each of several values"));
    addSubcommand<CompareCommand>(app, chosen, "compare", translated("Say how two saved traces differ"));
    addSubcommand<OccupancyCommand>(app, chosen, "occupancy", translated("Work out how many blocks fit on an SM"));
    addSubcommand<DevicesCommand>(app, chosen, "devices", translated("List this computer's GPUs and the presets"));
    addSubcommand<CalibrateCommand>(app, chosen, "calibrate",
                                    translated("Test the model of time on your GPU, and make a preset of that card"));
    addSubcommand<LessonsCommand>(app, chosen, "lessons", translated("List the lessons"));
    addSubcommand<RehearseCommand>(app, chosen, "rehearse",
                                   translated("Run the steps of lessons, and check what they claim"));
    addSubcommand<CheckCommand>(app, chosen, "check", translated("Grade kernels against a homework's cases"));
    addSubcommand<ExercisesCommand>(app, chosen, "exercises", translated("List the graded exercises"));
    app.add_subcommand("serve")->group("")->callback([&] { chosen = ServeCommand(); });
    try {
        const std::span all(words, count);
        const auto dashes = count > 1 && all[1] == std::string_view("capture")
                                ? std::ranges::find(all, std::string_view("--"))
                                : all.end();
        app.parse(static_cast<int>(dashes - all.begin()), words);
        if (auto* capture = std::get_if<CaptureCommand>(&chosen); capture && dashes != all.end())
            capture->arguments.assign(dashes + 1, all.end());
        window.changesLaunch = app.parse_order().size() > app.count("SOURCE") + app.count("--device") +
                                                              app.count("--timeout") + app.count("--detail");
        if (app.get_subcommands().empty()) return window;
        if (const auto& early = app.parse_order();
            std::ranges::any_of(app.get_options(), [&](auto* option) { return std::ranges::count(early, option) > 0; }))
            throw CLI::ValidationError(translated("Options go after the subcommand"));
        return chosen;
    } catch (const CLI::ParseError& error) {
        return Finished{app.exit(error) == 0 ? Ran : Refused};
    }
}

} // namespace gg::cli
