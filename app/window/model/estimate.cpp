#include "app/window/model/estimate.h"

namespace gg {
namespace {

constexpr std::int64_t blocksInEstimate = 16;

} // namespace

double workOf(const Shape& shape) {
    constexpr double warpsThatBlockCosts = 2; // It must be placed on an SM too.
    return static_cast<double>(shape.grid.volume()) *
           (static_cast<double>(shape.warpsPerBlock()) + warpsThatBlockCosts);
}

bool isWorthEstimating(const Shape& shape, double secondsPerWork) {
    constexpr double quickSeconds = 0.024; // With its drawing, such a run is there within two frames.
    return shape.grid.volume() >= 16 * blocksInEstimate && workOf(shape) * secondsPerWork > quickSeconds;
}

std::shared_ptr<const Run> estimateOf(const Backend& backend, const LaunchSpec& spec, const std::string& device,
                                      const std::stop_token& stop) try {
    // The limit also ends a block that waits for one which is not in the sample.
    const RecordOptions sample{.sampleBlocks = blocksInEstimate, .mostInstructions = 4'000'000};
    return std::make_shared<const Run>(backend.run(spec, {device, sample, {}, {}, MachineCodeUse::KeptIfRead}, stop));
} catch (const Refusal&) {
    return nullptr;
}

} // namespace gg
