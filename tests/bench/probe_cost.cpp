// What the probes cost: the launches of reference/timings.json, plain and probed in turn, timed with CUDA events.
#include "core/run/runner.h"
#include "tests/support/fixtures.h"

#include <cmath>

int main() try {
    using namespace gg;
    Runner runner;
    const RunOptions options{"gpu", {.rounds = 15, .launchesPerRound = 20}, {}};
    fmt::print("{}\n{:<26}{:>10}{:>10}{:>8}\n", runner.device("gpu").name, "launch", "plain ns", "probed ns", "cost");
    double logSum = 0;
    double worst = 0;
    const Json cases = test::referenceCases("timings.json");
    for (const Json& reference : cases) {
        const ProbeReport probes = runner.run(test::specOf(reference), options).trace.launch().probes;
        fmt::print("{:<26}{:>10.0f}{:>10.0f}{:>8.3f}\n", reference["name"].get<std::string>(), probes.plainNs,
                   probes.probedNs, probes.cost());
        logSum += std::log(probes.cost());
        worst = std::max(worst, probes.cost());
    }
    fmt::print("geometric mean {:.3f}, worst {:.3f}\n", std::exp(logSum / static_cast<double>(cases.size())), worst);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
