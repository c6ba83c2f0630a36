#pragma once

#include "core/toolkit/libraries.h"

#include <driver_types.h>

namespace gg::runtime::libraries {

/// The library's own status for what the runtime API would call so.
int statusFor(const Library& library, cudaError_t error);
/// "CUBLAS_STATUS_INVALID_VALUE". The text lasts.
const char* nameOfStatus(const Library& library, int status);

} // namespace gg::runtime::libraries
