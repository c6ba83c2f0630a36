// The modelled hit rates beside Nsight Compute's, for the launches of the timing set and of reference/timings.json.
// Given sim:h100 or sim:h200, it needs no GPU and takes the answers that were recorded on that card.
#include "core/analysis/memory_traffic.h"
#include "core/base/numbers.h"
#include "core/base/process.h"
#include "core/base/regex.h"
#include "core/run/calibration.h"
#include "core/toolkit/toolkit.h"
#include "tests/support/fixtures.h"

#include <fmt/ranges.h>

namespace {

using namespace gg;

constexpr std::array metrics{"dram__bytes.sum", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
                             "l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_hit.sum",
                             "lts__t_sectors_srcunit_tex.sum"};

/// By metric: its value in each kernel that this program launches when told to.
std::map<std::string, std::vector<double>> profileSelf() {
    const auto [exitCode, output] = runCommand(
        {toolkitPath("bin/ncu"), "--csv", "--print-units=base", "--target-processes=all", "--cache-control=none",
         "--clock-control=none", "--kernel-name=regex:^(?!holdStream|reduceSlots|measureTimer).*", "--metrics",
         fmt::format("{}", fmt::join(metrics, ",")), programFolder() / "bench-caches", "launch"});
    if (exitCode != 0) throw Refusal("Nsight Compute failed:\n{}", output);
    std::map<std::string, std::vector<double>> values;
    const Regex row(R"row("(\w+\.sum)","\w*","([\d,]+)")row");
    for (const auto& match : row.findAll(output)) {
        std::string number = match[2];
        std::erase(number, ',');
        values[match[1]].push_back(std::stod(number));
    }
    return values;
}

struct Answer {
    double l1Percent = 0, l2Percent = 0, megabytesPastL1 = 0;
    GG_FIELDS(l1Percent, l2Percent, megabytesPastL1)
};
using Answers = std::map<std::string, Answer>;

Answers askNsightCompute(const std::vector<TimedLaunch>& cases) {
    const auto profile = profileSelf();
    Answers answers;
    for (std::size_t k = 0; k < cases.size(); ++k) {
        // A run of one round launches the plain and the probed kernel twice. The third launch is plain and warm.
        const auto counted = [&](int metric) { return profile.at(metrics.at(metric)).at(4 * k + 2); };
        answers[cases[k].name] = {100 * counted(2) / std::max(1.0, counted(1)),
                                  100 * std::max(0.0, 1 - counted(0) / (32 * counted(3))), 32e-6 * counted(3)};
    }
    return answers;
}

Answers recordedAnswers(const std::string& device) {
    const Json all = Json::parse(readFile(test::fixture("reference/hit-rates.json")));
    if (!all.contains(device)) throw Refusal("no hit rates were recorded for {}", device);
    return all[device].get<Answers>();
}

} // namespace

int main(int count, char** words) try {
    const std::string device = count > 1 ? words[1] : "gpu";
    std::vector<TimedLaunch> cases = timingSet();
    for (const Json& reference : test::referenceCases("timings.json"))
        cases.push_back({reference["name"], true, test::specOf(reference)});
    Runner runner;
    if (device == "launch") {
        for (const TimedLaunch& launch : cases) runner.run(launch.spec, {"gpu", {.rounds = 1}});
        return 0;
    }

    const Answers answers = device == "gpu" ? askNsightCompute(cases) : recordedAnswers(device);
    fmt::print("{}\n{:<26}{:>20}{:>20}{:>22}\n", runner.device(device).name, "modelled | Nsight Compute", "L1 hits, %",
               "L2 hits, %", "MB past L1");
    RunOptions options{device, {.detail = DetailOptions()}};
    options.machineCode = MachineCodeUse::Kept; // Only that has the spills.
    std::array<std::vector<double>, 2> errors;
    for (const TimedLaunch& launch : cases) {
        const auto [l1, l2, megabytes] = answers.at(launch.name);
        const Trace trace = runner.run(launch.spec, options).trace;
        const MemoryTraffic model(trace.launch(), trace.device, Schedule(trace.launch(), trace.device));
        fmt::print("{:<26}{:>13.0f} |{:>5.0f}{:>13.0f} |{:>5.0f}{:>13.1f} |{:>7.1f}\n", launch.name,
                   100 * model.l1HitRate, l1, 100 * model.l2HitRate, l2, static_cast<double>(model.l2) / 1e6,
                   megabytes);
        errors[0].push_back(std::abs(100 * model.l1HitRate - l1));
        errors[1].push_back(std::abs(100 * model.l2HitRate - l2));
    }
    for (int level = 0; auto& points : errors) {
        std::ranges::sort(points);
        fmt::print("L{} error in points: median {:.1f}, 90th percentile {:.1f}, worst {:.1f}\n", ++level,
                   median(points), points[points.size() * 9 / 10], points.back());
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
