#pragma once

#include <QApplication>

#include <array>
#include <string>

namespace gg::cli {

/// With no arguments, since Qt would take some of ours for its own. It keeps references to these.
inline QApplication startQt() {
    static int count = 1;
    static std::string name = "gridglass";
    static std::array<char*, 2> words{name.data(), nullptr};
    return {count, words.data()};
}

} // namespace gg::cli
