#pragma once

#include <string>

namespace gg {

/// One of NVIDIA's compiled libraries that a captured program may call.
struct Library {
    std::string_view prefix; ///< Of its functions and its headers
    std::string_view name;
    const char* file;
    std::string_view wheel;

    /// A sentence for a user who lacks it.
    std::string howToInstall() const;
};

/// These give null if the name belongs to no such library.
const Library* libraryOfFunction(std::string_view function);
const Library* libraryOfHeader(std::string_view header);

} // namespace gg
