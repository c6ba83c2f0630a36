#pragma once

#include <nvrtc.h>

// clang-format off
#define GG_NVRTC_CALLS(CALL) \
    CALL(nvrtcVersion) CALL(nvrtcGetNumSupportedArchs) CALL(nvrtcGetSupportedArchs) CALL(nvrtcGetErrorString) \
    CALL(nvrtcCreateProgram) CALL(nvrtcDestroyProgram) CALL(nvrtcAddNameExpression) CALL(nvrtcCompileProgram) \
    CALL(nvrtcGetLoweredName) CALL(nvrtcGetProgramLogSize) CALL(nvrtcGetProgramLog) CALL(nvrtcGetPTXSize) \
    CALL(nvrtcGetPTX)
// clang-format on

namespace gg {

/// NVIDIA's compiler library. It is loaded at run time, since only then is it known where pip has put the toolkit.
struct Nvrtc {
#define GG_DECLARE_CALL(name) decltype(&::name) name = nullptr; // NOLINT(bugprone-macro-parentheses): a declaration
    GG_NVRTC_CALLS(GG_DECLARE_CALL)
#undef GG_DECLARE_CALL
};

/// Throws a Refusal if the toolkit lacks the library.
const Nvrtc& nvrtc();

} // namespace gg
