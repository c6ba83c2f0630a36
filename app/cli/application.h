#pragma once

#include "app/cli/own_fonts.h"
#include "app/cli/qt_messages.h"

#include <QGuiApplication>

#include <array>
#include <string>

namespace gg::cli {

/// Starts Qt with no arguments, since it would take some of ours for its own. Qt keeps references to the variables
/// that it is given, so they are static.
template <class Application> Application startQt() {
    static int count = 1;
    static std::string name = "gridglass";
    static std::array<char*, 2> words{name.data(), nullptr};
    useOwnFonts();
    filterQtMessages();
    return {count, words.data()};
}

/// Fonts need a Qt application, and Qt's offscreen platform gives one with no display.
inline QGuiApplication startOffscreen() {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    for (const char* scaling : {"QT_SCALE_FACTOR", "QT_SCREEN_SCALE_FACTORS", "QT_FONT_DPI"}) qunsetenv(scaling);
    return startQt<QGuiApplication>();
}

} // namespace gg::cli
