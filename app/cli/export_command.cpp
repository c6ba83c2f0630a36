#include "app/cli/application.h"
#include "app/cli/commands.h"
#include "app/cli/exported_sheet.h"
#include "app/cli/outputs.h"
#include "app/figures/sweep_chart.h"
#include "app/handout/handout.h"
#include "app/page/course_site.h"
#include "app/page/html.h"
#include "app/page/trace_page.h"
#include "app/render/sheet_file.h"
#include "core/base/text.h"
#include "core/lesson/course.h"
#include "core/report/block_tables.h"
#include "core/trace/trace_file.h"

#include <numeric>

namespace gg::cli {
namespace {

const Theme& themeNamed(const std::string& name) {
    if (name == "light") return Theme::light();
    return name == "dark" ? Theme::dark() : Theme::grey();
}

SheetStyle styleFor(const FigureOptions& options, const Sheet& sheet) {
    SheetStyle style{&themeNamed(options.theme), sheet.size,           options.scale.value_or(1), 0,
                     !options.hasNoLegend,       !options.hasNoCaption};
    if (const auto* format = std::ranges::find(sheetFormats, options.size, &SheetFormat::id);
        format != sheetFormats.end()) {
        format->applyTo(style, sheet);
        style.scale = options.scale.value_or(style.scale);
        style.size = QSizeF(format->pixels) / style.scale;
    } else if (!options.size.empty()) {
        const auto parts = qt(options.size).toLower().split('x');
        style.size = parts.size() == 2 ? QSizeF(parts[0].toInt(), parts[1].toInt()) / style.scale : QSizeF();
        if (style.size.isEmpty())
            throw Refusal(
                "--size takes a width and a height such as 1600x900, or slide, slide-4x3, column or page, not '{}'",
                options.size);
    }
    checkSize(style);
    return style;
}

void saveOffscreen(const std::function<Sheet()>& makeSheet, const FigureOptions& options, const Path& path) {
    const auto application = startOffscreen();
    const Sheet sheet = makeSheet();
    const SheetStyle style = styleFor(options, sheet);
    saveSheet(sheet, style, path);
    if (const QString warning = typeWarning(style); !warning.isEmpty()) fmt::print(stderr, "gridglass: {}\n", warning);
}

void addNotes(const ExportCommand& command, LaunchSpec& spec) {
    spec.annotations.title = command.title.value_or(spec.annotations.title);
    for (const std::string& given : command.notes) {
        const auto colon = std::min(given.find(':'), given.size());
        const Note note{given.substr(0, colon),
                        std::string(trim(std::string_view(given).substr(std::min(colon + 1, given.size()))))};
        checkNote(note, spec);
        spec.annotations.notes.push_back(note);
    }
}

bool isPage(const std::string& output) { return endingOf(output) == ".html" || endingOf(output) == ".htm"; }

/// A page lets its reader choose these, so it would be wrong to take them and do nothing.
void refuseFigureOptions(const ExportCommand& command, bool isOfLesson) {
    const FigureOptions& figure = command.figure;
    for (const auto& [option, isGiven] : {std::pair{"--against", !command.against.empty()},
                                          {"--at", !command.at.empty()},
                                          {"--size", !figure.size.empty()},
                                          {"--scale", figure.scale.has_value()},
                                          {"--no-legend", figure.hasNoLegend},
                                          {"--no-caption", figure.hasNoCaption},
                                          {"--warp", command.warp != 0},
                                          {"--thread", command.thread.has_value()},
                                          {"--line", command.line.has_value()},
                                          {"--pass", command.pass != 1},
                                          {"--element", !command.element.empty()}})
        if (isGiven) throw Refusal("{} is for a figure, and does not apply to a page", option);
    if (isOfLesson &&
        (!command.view.empty() || command.launch || command.select || command.title || !command.notes.empty()))
        throw Refusal(
            "--view, --launch, --select, --title and --note are for a trace; a lesson chooses its own figures");
}

void tellGaps(const std::vector<std::string>& gaps, const Lesson& lesson, const ExportCommand& command) {
    for (const std::string& gap : gaps) fmt::print(stderr, "gridglass: {}\n", gap);
    if (!command.runsPrograms && !gaps.empty() && std::ranges::any_of(lesson.steps, &LessonStep::runsProgram))
        fmt::print(stderr, "gridglass: {}\n",
                   translated("--run-programs lets the lesson run its programs, with their host code"));
}

PlayOptions playOptionsOf(const ExportCommand& command) {
    return {command.device, command.withAnswers, command.runsPrograms};
}

int exportLesson(const ExportCommand& command) {
    if (endingOf(command.output) != ".pdf" && !isPage(command.output))
        throw Refusal("cannot export {}: a lesson's handout is a .pdf, and its page an .html", command.output);
    const Lesson lesson = openLesson(command.trace);
    std::vector inputs = inputsOf(lesson.launch);
    inputs.push_back(lesson.file);
    checkOutputs({command.output}, inputs);
    const auto application = startOffscreen();
    if (isPage(command.output)) {
        refuseFigureOptions(command, true);
        Runner runner;
        const auto [made, gaps] =
            page::lessonPage(lesson, playOptionsOf(command), themeNamed(command.figure.theme), runner);
        writeFile(command.output, page::htmlOf(made));
        tellGaps(gaps, lesson, command);
    } else {
        const Handout handout = makeHandout(lesson, playOptionsOf(command));
        writeFile(command.output, handout.pdf);
        tellGaps(handout.gaps, lesson, command);
    }
    return Ran;
}

int exportCourse(const ExportCommand& command) {
    if (isPage(command.output))
        throw Refusal("the course is many pages, so -o takes a folder and not {}", command.output);
    refuseFigureOptions(command, true);
    Course course;
    for (const auto& problem : course.problems) fmt::print(stderr, "gridglass: {}\n", problem);
    std::erase_if(course.lessons, [](const Lesson& lesson) { return lesson.steps.empty(); });
    const auto application = startOffscreen();
    auto lesson = course.lessons.begin();
    page::saveCourse(course.lessons, command.output, playOptionsOf(command), themeNamed(command.figure.theme),
                     [&](const Path& file, const page::LessonPage& made) {
                         print(file.string() + '\n');
                         tellGaps(made.gaps, *lesson++, command);
                     });
    return print(page::siteFiles(course.lessons, command.output).back().string() + '\n');
}

void exportPage(const ExportCommand& command, const Trace& trace) {
    refuseFigureOptions(command, false);
    const auto views = command.view.empty() ? std::vector<std::string>() : splitList(command.view);
    const auto application = startOffscreen();
    KernelCache kernels;
    Stepper stepper(kernels);
    const Json made = page::tracePage(
        trace, {&themeNamed(command.figure.theme), views, command.launch, command.select, command.colour}, stepper);
    writeFile(command.output, page::htmlOf(made));
    for (const std::string& gap : page::gapsOf(made)) fmt::print(stderr, "gridglass: {}\n", gap);
}

} // namespace

void checkSweepFigure(const SweepCommand& command) {
    if (const std::string ending = endingOf(command.output);
        ending == ".gif" || std::ranges::count(figureEndings, ending) == 0)
        throw Refusal("cannot write {}: the name must end in .csv, .json, .png, .svg or .pdf", command.output);
    styleFor(command.figure, {.size = {500, 500}, .leastSize = {500, 500}});
}

void exportSweep(const SweepCommand& command, Sweep sweep) {
    std::vector<std::string> facts{"time", "occupancy"};
    std::vector<std::string> counters;
    for (const Fact& counter : countersOf(sweep)) counters.emplace_back(counter.id);
    if (!command.counter.empty() && std::ranges::count(counters, command.counter) == 0)
        throw Refusal("these runs have no counter {}; those that are not 0 are: {}", command.counter, join(counters));
    if (!counters.empty()) facts.push_back(command.counter.empty() ? counters[0] : command.counter);
    saveOffscreen([&] { return sweepSheet(std::make_shared<Sweep>(std::move(sweep)), facts); }, command.figure,
                  command.output);
}

int execute(const ExportCommand& command) {
    if (command.isOfCourse) return exportCourse(command);
    if (command.trace.empty()) throw Refusal("TRACE is required: give a trace, lesson:NAME, or --course");
    if (command.trace.starts_with("lesson:") || endingOf(command.trace) == ".toml") return exportLesson(command);
    if (command.withAnswers || command.runsPrograms || !command.device.empty())
        throw Refusal("--answers, --device and --run-programs are for a lesson's handout or page, and {} is no lesson",
                      command.trace);
    const std::string ending = endingOf(command.output);
    const bool isFigure = std::ranges::count(figureEndings, ending) > 0;
    if (!isFigure && !isPage(command.output) && ending != ".csv" && ending != ".json")
        throw Refusal("cannot export {}: the name must end in {}, .html, .csv or .json", command.output,
                      join({figureEndings.begin(), figureEndings.end()}));
    checkOutputs({command.output}, {command.trace, command.against});
    Trace trace = openTrace(command.trace);
    if (isFigure || isPage(command.output)) addNotes(command, trace.spec);
    if (isPage(command.output)) {
        exportPage(command, trace);
        return Ran;
    }
    if (isFigure) {
        const auto makeSheet = [&] {
            Sheet sheet = sheetOfViews(command, trace);
            sheet.title = qt(trace.spec.annotations.title);
            for (const std::string& warning : noteWarnings(sheet, styleFor(command.figure, sheet), trace.spec))
                fmt::print(stderr, "gridglass: {}\n", warning);
            return sheet;
        };
        saveOffscreen(makeSheet, command.figure, command.output);
        return Ran;
    }
    std::vector<std::size_t> launches(command.launch ? 1 : trace.all<Launch>().size());
    std::iota(launches.begin(), launches.end(), command.launch.value_or(0));
    writeFile(command.output, ending == ".csv" ? blocksAsCsv(trace, launches) : blocksAsPerfetto(trace, launches));
    return Ran;
}

} // namespace gg::cli
