#pragma once

#include "core/lesson/lesson.h"

#include <functional>

/// What the sliders of a launch stand for, in the window and on a page alike.
namespace gg {

struct Slider {
    std::string name, label;
    std::vector<std::int64_t> stops;
    std::string expression; ///< Gives the value
    /// Changes the launch, or else the id of the toy GPU.
    std::function<void(LaunchSpec&, std::string& device, std::int64_t value)> move;
    bool isOfDevice = false;

    /// Empty if it cannot be worked out.
    std::optional<std::int64_t> valueIn(const LaunchSpec& spec) const;
};

/// The values from `least` to `most` that are multiples of `step` and have at most `bits` significant binary digits,
/// and both ends. They are spaced evenly on a logarithmic scale, and include every power of two.
std::vector<std::int64_t> sliderStops(std::int64_t least, std::int64_t most, std::int64_t step, int bits);

/// Those of the variables, the block, the cluster if the launch gives one, dynamic shared memory, the grid unless it
/// follows the problem, and the toy GPU.
std::vector<Slider> slidersOf(const LaunchSpec& spec, const std::string& device, std::int64_t mostSharedBytes);
/// The few that a lesson's step names.
std::vector<Slider> slidersOf(const LaunchSpec& spec, const std::string& device, std::int64_t mostSharedBytes,
                              const std::vector<LessonSlider>& wanted);

/// Whether the grid is written in terms of variables or of the block.
bool canGridFollow(const LaunchSpec& spec);
/// An axis that cannot be worked out counts as 1.
Dim3 gridIn(const LaunchSpec& spec);

} // namespace gg
