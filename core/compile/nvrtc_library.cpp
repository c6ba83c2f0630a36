#include "core/compile/nvrtc_library.h"

#include "core/base/error.h"
#include "core/toolkit/toolkit.h"

#include <dlfcn.h>

namespace gg {
namespace {

/// A distribution's packages put the toolkit's libraries among the system's.
void* openToolkitLibrary(const std::string& name) {
    const Path path = exists(toolkitLibraries() / name) ? toolkitLibraries() / name : Path(name);
    if (void* library = ::dlopen(path.c_str(), RTLD_NOW)) return library;
    throw Refusal("the CUDA toolkit in {} has no working NVRTC, which it takes to compile a kernel: {}",
                  toolkitPath("").string(), ::dlerror());
}

Nvrtc loadNvrtc() {
    void* library = openToolkitLibrary("libnvrtc.so.13");
    Nvrtc calls;
#define GG_LOAD_CALL(name) calls.name = reinterpret_cast<decltype(calls.name)>(::dlsym(library, #name));
    GG_NVRTC_CALLS(GG_LOAD_CALL)
#undef GG_LOAD_CALL
    // NVRTC asks for its builtins by name alone, and so finds them only if they are already loaded.
    int major = 0;
    int minor = 0;
    calls.nvrtcVersion(&major, &minor);
    openToolkitLibrary(fmt::format("libnvrtc-builtins.so.{}.{}", major, minor));
    return calls;
}

} // namespace

const Nvrtc& nvrtc() {
    static const Nvrtc calls = loadNvrtc();
    return calls;
}

} // namespace gg
