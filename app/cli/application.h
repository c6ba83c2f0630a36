#pragma once

#include "app/cli/own_fonts.h"
#include "app/cli/qt_messages.h"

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

} // namespace gg::cli
