#include "core/runtime/libraries/installed.h"

#include "core/toolkit/toolkit.h"

#include <dlfcn.h>

namespace gg::runtime::libraries {
namespace {

/// The toolkit's own comes first, since the program was compiled with its headers.
void* loaded(const Library& library) {
    void*& opened = lasting<std::map<const Library*, void*>>()[&library];
    for (const Path& folder : {toolkitLibraries(), toolkitPath("../cudnn/lib"), Path()})
        if (!opened) opened = ::dlopen((folder / library.file).c_str(), RTLD_NOW);
    if (opened) return opened;
    throw Failure{cudaErrorNotSupported, i18n("{} cannot be loaded ({})", library.name, ::dlerror()),
                  library.howToInstall()};
}

} // namespace

Installed::Installed(const Library& library, const std::string& symbol)
    : function_(reinterpret_cast<decltype(function_)>(::dlsym(loaded(library), symbol.c_str()))) {
    if (!function_)
        throw Failure{cudaErrorNotSupported, i18n("{} does not have this function", library.file),
                      translated("Do without it. Gridglass links neither NVIDIA's static libraries nor those for "
                                 "several GPUs.")};
}

GridglassAnswer Installed::operator()(const GridglassArguments& arguments) const {
    const auto& [words, reals, stacked] = arguments;
    return function_(words[0], words[1], words[2], words[3], words[4], words[5], reals[0], reals[1], reals[2], reals[3],
                     stacked);
}

} // namespace gg::runtime::libraries
