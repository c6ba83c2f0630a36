#include "core/report/calibration_report.h"

#include "core/base/i18n.h"
#include "core/base/json.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

namespace gg::report {
namespace {

struct ModelError {
    std::int64_t launches = 0;
    double median = 0, worst = 0;
    GG_FIELDS(launches, median, worst)
};

ModelError errorOf(const std::vector<TimeComparison>& times, bool isFitted) {
    std::vector<double> factors;
    for (const TimeComparison& time : times)
        if (time.isFitted == isFitted) factors.push_back(time.factor());
    return {std::ssize(factors), median(factors), std::ranges::max(factors)};
}

} // namespace

std::string of(const DeviceInfo& preset, const Path& file, const std::vector<TimeComparison>& times, Format format) {
    const ModelError fitted = errorOf(times, true);
    const ModelError others = errorOf(times, false);
    if (format == Format::Json)
        return printed({{"preset", preset},
                        {"file", file.string()},
                        {"fitted", fitted},
                        {"notFitted", others},
                        {"launches", times}});

    constexpr std::string_view row = "{:<24}{:>12}{:>12}{:>9}\n";
    std::string text =
        fmt::format(row, translated("Launch"), translated("Measured"), translated("Modelled"), translated("Factor"));
    for (const TimeComparison& time : times)
        text += fmt::format(row, time.name, timeText(time.measuredNs), timeText(time.modelledNs),
                            fmt::format("{:.2f}", time.factor()));
    const Calibration& found = preset.calibration.value();
    return text +
           i18n("\nThe {} keeps up {} MHz. L2 answers in {} and gives {:.0f} GB/s; global memory answers in {} and "
                "gives {:.0f} GB/s.\n",
                preset.name, grouped(preset.clockMhz), timeText(found.l2LatencyNs), found.l2GbPerSecond,
                timeText(found.memoryLatencyNs), found.memoryGbPerSecond) +
           i18n("The factor is the longer time divided by the shorter, so 1 is a perfect model.\n"
                "For the {} launches that the model was fitted to on an H100, it is {:.2f} at the median and {:.2f} at "
                "worst.\n"
                "For the other {}, it is {:.2f} at the median and {:.2f} at worst.\n",
                fitted.launches, fitted.median, fitted.worst, others.launches, others.median, others.worst) +
           i18n("\nYou can now simulate this card with --device {}. Its preset is saved as {}.\n"
                "Students open that file in the window, or pass it to `gridglass devices --add`.\n",
                preset.id, file.string());
}

} // namespace gg::report
