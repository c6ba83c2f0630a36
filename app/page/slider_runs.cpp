#include "app/page/slider_runs.h"

#include "app/figures/scene.h"

#include <set>

namespace gg::page {
namespace {

/// Adds the stops next to those that are there. Where the stops are many, it goes by doubling and halving.
std::vector<std::int64_t> stopsAround(std::set<std::int64_t> kept, const std::vector<std::int64_t>& all,
                                      std::size_t most) {
    if (all.size() + 1 <= most || all.size() == most) kept.insert(all.begin(), all.end());
    const std::int64_t low = *kept.begin(), high = *kept.rbegin();
    const auto middle =
        std::llround(std::sqrt(static_cast<double>(std::max<std::int64_t>(low, 1)) * static_cast<double>(high)));
    // Runs far beyond the step's own may take very long.
    for (const std::int64_t wish : std::initializer_list<std::int64_t>{middle, low / 2, 2 * high, (low + middle) / 2,
                                                                       (middle + high) / 2, low / 4, low / 8}) {
        const auto stop = std::ranges::lower_bound(all, wish);
        if (stop != all.end() && *stop <= 2 * high && kept.size() < most) kept.insert(*stop);
    }
    return {kept.begin(), kept.end()};
}

} // namespace

SliderRuns::SliderRuns(const LessonStep& step, const Trace& before, const Trace& after) {
    const auto slidersIn = [&](const Trace& trace) {
        return slidersOf(trace.spec, trace.device.id, trace.device.sharedPerBlock, step.sliders);
    };
    const std::vector<Slider> first = slidersIn(before), second = slidersIn(after);
    const bool isSmall = isSmallGrid(before.launch().shape.grid) && isSmallGrid(after.launch().shape.grid);
    const std::size_t most = first.size() == 1 ? (isSmall ? 8 : 5) : first.size() == 2 ? 3 : 2;
    for (Slider slider : first) {
        const auto twin = std::ranges::find(second, slider.name, &Slider::name);
        const auto from = slider.valueIn(before.spec);
        const auto to = twin == second.end() ? std::nullopt : twin->valueIn(after.spec);
        if (!from || !to || count() > 8) continue;
        std::ranges::sort(slider.stops);
        slider.stops = stopsAround({*from, *to}, slider.stops, most);
        settingBefore += count() * (std::ranges::find(slider.stops, *from) - slider.stops.begin());
        settingAfter += count() * (std::ranges::find(slider.stops, *to) - slider.stops.begin());
        sliders.push_back(slider);
    }
}

std::size_t SliderRuns::count() const {
    std::size_t product = 1;
    for (const Slider& slider : sliders) product *= slider.stops.size();
    return product;
}

Setup SliderRuns::moved(Setup setup, std::size_t setting) const {
    for (const Slider& slider : sliders) {
        slider.move(setup.spec, setup.device, slider.stops[setting % slider.stops.size()]);
        setting /= slider.stops.size();
    }
    return setup;
}

} // namespace gg::page
