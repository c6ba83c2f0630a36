#include "app/cli/application.h"
#include "app/cli/commands.h"
#include "app/window/shell/main_window.h"
#include "core/device/saved_presets.h"
#include "core/homework/exercises.h"
#include "core/trace/trace_file.h"

#include <QApplication>
#include <QLibraryInfo>
#include <QTranslator>

namespace gg::cli {

namespace {

void open(MainWindow& window, Session& session, const WindowCommand& command, const LaunchSpec& spec) {
    const std::string& source = command.launch.source;
    if (command.changesLaunch || !(source.empty() || namesLesson(source)))
        session.runs.open(spec);
    else if (source.empty())
        window.resumeCourse();
    else
        window.openLesson(openLesson(source));
}

int showWindow(const WindowCommand& command, const std::optional<DeviceInfo>& openedPreset) {
    LaunchOptions launch = command.launch;
    const bool isTrace = isTracePath(launch.source);
    if (launch.source.empty()) launch.source = "lesson:matrix-multiply"; // For launch options that come without one
    // Bad input is refused here, where a script sees the exit code.
    const RunOptions options = launch.runOptions();
    Trace trace = isTrace ? openTrace(launch.source) : Trace();
    auto program = trace.program ? std::make_shared<Program>(std::exchange(trace, {}), false) : nullptr;
    auto run = isTrace && !program ? std::make_shared<Run>(std::move(trace)) : nullptr;
    const bool resumesCourse = command.launch.source.empty() && !command.changesLaunch;
    const LaunchSpec spec = isTrace || resumesCourse ? LaunchSpec() : launch.spec();
    if (isTrace && command.changesLaunch)
        fmt::print(stderr, "gridglass: {}\n",
                   translated("a trace opens as it was recorded, so its launch options are ignored"));
    if (const std::string host = hostOf(launch.device); !host.empty() && launch.copiesWorker)
        copyWorkerTo(host);
    else if (!launch.device.empty() && host.empty())
        Runner().device(launch.device);
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        throw Refusal("there is no display to open the window on; the subcommands in `gridglass --help` need none");

    const auto application = startQt<QApplication>();
    QApplication::setOrganizationName("Gridglass");
    QApplication::setDesktopFileName("gridglass");
    QApplication::setApplicationVersion(GRIDGLASS_VERSION);
    QTranslator qtsOwnDialogs;
    if (qtsOwnDialogs.load(QLocale(), "qtbase", "_", QLibraryInfo::path(QLibraryInfo::TranslationsPath)))
        QApplication::installTranslator(&qtsOwnDialogs);

    Session session(options);
    MainWindow window(session);
    window.show();
    if (openedPreset) session.devices.remember(*openedPreset);
    if (run)
        session.runs.showRecording(std::move(run));
    else if (program)
        session.programs.showRecording(program);
    else if (!command.changesLaunch && namesHomework(launch.source))
        window.openHomework(launch.source);
    else if (!window.recoverEdits(command.launch.source.empty() ? Source() : spec.source))
        open(window, session, command, spec);
    return QApplication::exec();
}

} // namespace

int execute(const WindowCommand& command) {
    if (endingOf(command.launch.source) != presetEnding) return showWindow(command, std::nullopt);
    WindowCommand onPreset = command;
    const DeviceInfo preset = installPreset(Path(std::exchange(onPreset.launch.source, "")));
    onPreset.launch.device = preset.id;
    return showWindow(onPreset, preset);
}

} // namespace gg::cli
