#pragma once

#include "app/window/model/engine.h"

/// A slow launch on the simulator gets a first picture from a sample of its blocks.
namespace gg {

/// What the time to simulate a launch grows with.
double workOf(const Shape& shape);

/// Whether a launch has so many blocks, and is expected to take so long, that a first picture is worth its cost.
bool isWorthEstimating(const Shape& shape, double secondsPerWork);

/// Null if the sample fails or takes long. The whole launch then says what is wrong, if anything is.
std::shared_ptr<const Run> estimateOf(const Backend& backend, const LaunchSpec& spec, const std::string& device,
                                      const std::stop_token& stop);

} // namespace gg
