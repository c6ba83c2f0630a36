#pragma once

#include "core/device/streams.h"

#include <cuda.h>

namespace gg {

void queueTransfer(const Transfer& transfer, CUstream stream, CUdevice device);
void adviseGpu(std::span<const char> managed, PageAdvice advice, CUdevice device);

} // namespace gg
