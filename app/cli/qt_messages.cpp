#include "app/cli/qt_messages.h"

#include "app/cli/commands.h"
#include "core/base/i18n.h"

#include <QString>

#include <cstdlib>

namespace gg::cli {
namespace {

void printQtMessage(QtMsgType type, const QMessageLogContext& context, const QString& text) {
    for (const char* harmless : {"XDG_RUNTIME_DIR", "runtime directory", "Ignoring XDG_SESSION_TYPE",
                                 "Ignoring WAYLAND_DISPLAY", "platform plugin \"wayland\""})
        if (type != QtFatalMsg && text.contains(harmless)) return;
    if (text.contains("Could not load the Qt platform plugin")) return; // The line before it has given the cause.
    if (type == QtFatalMsg && text.contains("no Qt platform plugin")) {
        fmt::print(
            stderr, "gridglass: {}\n",
            i18n("the window cannot open on the display '{}'. It takes X11 or XWayland, and QT_QPA_PLATFORM must "
                 "not name another system; the subcommands in `gridglass --help` need no display",
                 qgetenv("DISPLAY").toStdString()));
        std::_Exit(Refused);
    }
    fmt::print(stderr, "{}\n", qFormatLogMessage(type, context, text).toStdString());
}

} // namespace

void filterQtMessages() { qInstallMessageHandler(printQtMessage); }

} // namespace gg::cli
