#include "core/lesson/sliders.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/device/clusters.h"
#include "core/device/limits.h"
#include "core/device/toy_gpu.h"

#include <bit>

namespace gg {
namespace {

constexpr int coarseBits = 3; // Four stops to each doubling, so that 32 and 256 are easy to hit
constexpr int fineBits = 6;

std::optional<std::int64_t> wholeValueOf(const std::string& expression, const Scope& scope) {
    try {
        const Expression parsed(expression, scope);
        return parsed.isReal() ? std::nullopt : std::optional(parsed.wholeValue(""));
    } catch (const Refusal&) {
        return std::nullopt;
    }
}

/// The part of a spec's scope that can be evaluated. The sliders must still show a launch that is impossible.
Scope scopeAsFarAsItGoes(const LaunchSpec& spec) {
    Scope scope;
    const auto add = [&](const std::string& name, const std::string& expression) {
        if (const auto value = wholeValueOf(expression, scope)) scope[name] = *value;
    };
    for (const auto& variable : spec.variables) add(variable.name, variable.value);
    for (std::size_t axis = 0; axis < 3; ++axis) add(std::string("block.") + axisNames[axis], spec.block[axis]);
    for (std::size_t axis = 0; spec.cluster && axis < 3; ++axis)
        add(std::string("cluster.") + axisNames[axis], (*spec.cluster)[axis]);
    for (std::size_t axis = 0; axis < 3; ++axis)
        add(std::string("grid.") + axisNames[axis],
            spec.freeGrid ? std::to_string((*spec.freeGrid)[axis]) : spec.grid[axis]);
    return scope;
}

std::vector<std::int64_t> stopsOf(const Variable& variable) {
    if (!variable.choices.empty()) return variable.choices;
    const bool hasRange = variable.max > variable.min;
    return sliderStops(hasRange ? variable.min : 1, hasRange ? variable.max : 1 << 24,
                       std::max<std::int64_t>(variable.step, 1), fineBits);
}

auto moving(const std::string& name) {
    return [name](LaunchSpec& spec, std::string&, std::int64_t value) { spec.move(name, std::to_string(value)); };
}

Slider variableSlider(const Variable& variable, const std::string& name, const std::string& label) {
    return {name, label, stopsOf(variable), variable.name, moving(variable.name)};
}

Slider blockSlider(const LaunchSpec& spec, std::size_t axis) {
    const std::string name = std::string("block.") + axisNames[axis];
    const std::string label = i18n("Block {}", axisNames[axis]);
    const auto usualStops = sliderStops(1, maxBlock[axis], 1, coarseBits);
    const Variable* driver = spec.variable(spec.block[axis]);
    if (!driver) return {name, label, usualStops, name, moving(name)};
    Slider slider = variableSlider(*driver, name, label + " = " + driver->name);
    if (driver->choices.empty() && driver->max <= driver->min) slider.stops = usualStops;
    return slider;
}

/// An axis that a variable gives has that one's slider, and one that the grid lacks has none.
void addClusterSliders(std::vector<Slider>& all, const LaunchSpec& spec) {
    const Dim3 grid = gridIn(spec);
    for (std::size_t axis = 0; spec.cluster && axis < 3; ++axis) {
        const std::string& size = (*spec.cluster)[axis];
        if (spec.variable(size) || (axis > 0 && size == "1" && grid[axis] == 1)) continue;
        const std::string name = std::string("cluster.") + axisNames[axis];
        all.push_back(
            {name, i18n("Cluster {}", axisNames[axis]), sliderStops(1, maxClusterBlocks, 1, 1), name, moving(name)});
    }
}

Slider gridSlider(std::size_t axis) {
    constexpr Dim3 longestSliders{1 << 16, 1024, 64};
    const std::string name = std::string("grid.") + axisNames[axis];
    return {name, i18n("Grid {}", axisNames[axis]), sliderStops(1, longestSliders[axis], 1, fineBits), name,
            [axis](LaunchSpec& spec, std::string&, std::int64_t value) {
                const Dim3 now = gridIn(spec);
                spec.freeGrid = Dim3{axis == 0 ? value : now.x, axis == 1 ? value : now.y, axis == 2 ? value : now.z};
            }};
}

Slider toySlider(const ToyGpu& toy, const char* name, const char* label, int ToyGpu::* setting, int most) {
    return {name,
            label,
            sliderStops(1, most, 1, fineBits),
            std::to_string(toy.*setting),
            [setting, most](LaunchSpec&, std::string& device, std::int64_t value) {
                ToyGpu moved = ToyGpu::named(device).value();
                moved.*setting = static_cast<int>(std::clamp<std::int64_t>(value, 1, most));
                device = moved.id();
            },
            true};
}

std::vector<Slider> allSliders(const LaunchSpec& spec, const std::string& device, std::int64_t mostSharedBytes,
                               bool isForLesson) {
    const Scope scope = scopeAsFarAsItGoes(spec);
    std::vector<Slider> all;
    for (const auto& variable : spec.variables)
        if (scope.contains(variable.name) && std::ranges::count(spec.block, variable.name) == 0)
            all.push_back(
                variableSlider(variable, variable.name, std::string(trim(variable.label + " " + variable.name))));
    for (std::size_t axis = 0; axis < 3; ++axis) all.push_back(blockSlider(spec, axis));
    addClusterSliders(all, spec);
    all.push_back(
        {"shared", translated("Dynamic shared (B)"), sliderStops(0, mostSharedBytes, 256, coarseBits), spec.shared,
         [](LaunchSpec& edited, std::string&, std::int64_t value) { edited.shared = std::to_string(value); }});
    for (std::size_t axis = 0; axis < 3 && (isForLesson || spec.freeGrid || !canGridFollow(spec)); ++axis)
        all.push_back(gridSlider(axis));
    if (const auto toy = ToyGpu::named(device)) {
        all.push_back(toySlider(*toy, "sms", isForLesson ? translated("SMs") : translated("SMs of the toy GPU"),
                                &ToyGpu::sms, ToyGpu::mostSms));
        all.push_back(
            toySlider(*toy, "slots", translated("Slots on each SM"), &ToyGpu::blocksPerSm, ToyGpu::mostBlocksPerSm));
    }
    return all;
}

} // namespace

std::optional<std::int64_t> Slider::valueIn(const LaunchSpec& spec) const {
    return wholeValueOf(expression, scopeAsFarAsItGoes(spec));
}

std::vector<std::int64_t> sliderStops(std::int64_t least, std::int64_t most, std::int64_t step, int bits) {
    std::vector stops{least};
    for (std::int64_t multiple = 1; multiple <= (most - 1) / step;) {
        if (multiple * step > least) stops.push_back(multiple * step);
        multiple += std::int64_t{1} << std::max(
                        0, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(multiple))) - bits);
    }
    if (most > least) stops.push_back(most);
    return stops;
}

std::vector<Slider> slidersOf(const LaunchSpec& spec, const std::string& device, std::int64_t mostSharedBytes) {
    return allSliders(spec, device, mostSharedBytes, false);
}

std::vector<Slider> slidersOf(const LaunchSpec& spec, const std::string& device, std::int64_t mostSharedBytes,
                              const std::vector<LessonSlider>& wanted) {
    const std::vector<Slider> all = allSliders(spec, device, mostSharedBytes, true);
    std::vector<Slider> kept;
    for (const LessonSlider& named : wanted) {
        // A variable that gives an axis of the block has that axis's slider.
        const auto found = std::ranges::find_if(
            all, [&](const Slider& it) { return it.name == named.name || it.expression == named.name; });
        if (found == all.end()) continue;
        Slider& slider = kept.emplace_back(*found);
        if (!named.label.empty()) slider.label = named.label;
        if (named.max > named.min) slider.stops = sliderStops(named.min, named.max, 1, fineBits);
    }
    return kept;
}

bool canGridFollow(const LaunchSpec& spec) {
    return std::ranges::any_of(join({spec.grid.begin(), spec.grid.end()}), [](char c) { return isName({&c, 1}); });
}

Dim3 gridIn(const LaunchSpec& spec) {
    const Scope scope = scopeAsFarAsItGoes(spec);
    return {wholeValueOf("grid.x", scope).value_or(1), wholeValueOf("grid.y", scope).value_or(1),
            wholeValueOf("grid.z", scope).value_or(1)};
}

} // namespace gg
