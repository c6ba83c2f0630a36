#include "core/analysis/advice.h"
#include "core/analysis/machine_counts.h"
#include "core/analysis/widening.h"
#include "core/base/json.h"
#include "core/report/report.h"
#include "core/trace/trace_file.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

Runner& machineRunner() {
    static Runner runner;
    return runner;
}

Trace runWithMachineCode(const LaunchSpec& spec, const std::string& device = deviceUnderTest()) {
    return machineRunner().run(spec, {device, {.detail = DetailOptions()}, {}, {}, MachineCodeUse::Kept}).trace;
}

/// The answers in the files are an H100's, and another chip gets other code.
std::string hopperUnderTest() {
    return machineRunner().device(deviceUnderTest()).architecture() == 90 ? deviceUnderTest() : "sim:h100";
}

Json tunedCase(const std::string& kernel) {
    const Json all = referenceCases("machine-tuned.json");
    return *std::ranges::find_if(all, [&](const Json& it) { return it.at("kernel") == kernel; });
}

Trace runTuned(const std::string& kernel) { return runWithMachineCode(specOf(tunedCase(kernel)), hopperUnderTest()); }

struct NsightComparison {
    std::vector<std::string> differences;
    bool accessesAgree = true; ///< With the divergent branches
    bool isSilent = false;     ///< Whether a count differs that is not called an estimate

    explicit NsightComparison(const Json& recorded) {
        const Trace trace = runWithMachineCode(specOf(recorded), hopperUnderTest());
        if (!trace.launch().machineCode) FAIL(trace.launch().whyNoMachineCode);
        const MachineCounts counts(trace.launch());
        const Json own = counts.all;
        const Json estimated = counts.estimated;
        for (const auto& [key, value] : recorded.at("counters").items()) {
            if (own.at(key) == value) continue;
            differences.push_back(fmt::format("{} {}{}, not {}", key, estimated.at(key) == 0 ? "" : "about ",
                                              own.at(key).dump(), value.dump()));
            accessesAgree = accessesAgree && (key == "branches" || key.ends_with("Instructions"));
            isSilent = isSilent || estimated.at(key) == 0;
        }
    }
};

TEST_CASE("The counts of the machine code are Nsight Compute's") {
    // Merged loads in an unrolled loop, predicated branches, combined atomics, spills, and a loop that parts warps.
    for (const char* kernel : {"matrixTimesVector", "reduceStrided", "sumAtomically", "spill", "search"}) {
        CAPTURE(kernel);
        CHECK(join(NsightComparison(tunedCase(kernel)).differences).empty());
    }
}

TEST_CASE("Nine in ten of all the recorded kernels get Nsight Compute's counts", "[.nsight][large]") {
    for (const char* file : {"machine-tuned.json", "machine-held-out.json"}) {
        const Json all = referenceCases(file);
        std::size_t accessesAgree = 0;
        std::size_t allAgree = 0;
        std::size_t silent = 0;
        for (const Json& recorded : all) {
            const NsightComparison found(recorded);
            if (!found.differences.empty())
                fmt::print("{}: {}\n", recorded.at("kernel").get<std::string>(), join(found.differences, "; "));
            accessesAgree += found.accessesAgree ? 1 : 0;
            allAgree += found.differences.empty() ? 1 : 0;
            silent += found.isSilent ? 1 : 0;
        }
        fmt::print("{}: of {} kernels, {} agree in accesses and divergence, and {} in all. {} differ without a note.\n",
                   file, all.size(), accessesAgree, allAgree, silent);
        CHECK(10 * accessesAgree >= 9 * all.size());
    }
}

TEST_CASE("A count that cannot be told is called an estimate") {
    const Json launch = Json::parse(report::of(runTuned("sumRealsShared"), report::Format::Json)).at("launches").at(0);
    const std::string estimated = launch.at("estimatedMachineCounters").dump();
    CHECK_THAT(estimated, has("sharedAtomicRequests") && has("warpInstructions") && !has("globalLoadRequests"));
    CHECK_THAT(launch.at("notes").dump(), has("tried again until it succeeds"));
    CHECK(launch.at("machineCounters").size() == launch.at("counters").size());
}

TEST_CASE("Conflicts that ptxas merges away are reported with both counts, and get no advice") {
    const Trace trace = runTuned("threeOfFour");
    const auto isAdvised = [&](const Launch& launch) {
        const auto findings = assess(launch, trace.device, Schedule(launch, trace.device)).findings;
        return std::ranges::count(findings, FindingKind::BankConflict, &Finding::kind) > 0;
    };
    Launch onlyPtx = trace.launch();
    onlyPtx.machineCode.reset();
    CHECK(isAdvised(onlyPtx)); // The guess takes only whole groups of four.
    CHECK_FALSE(isAdvised(trace.launch()));
    CHECK(std::ranges::count_if(wideningsOf(trace.launch()), [](const Widening& it) { return it.into >= 0; }) == 2);
    CHECK_THAT(
        report::of(trace, report::Format::Text),
        has("48 requests, 192 wavefronts (4 each) in the PTX; 16 requests, 64 wavefronts (4 each) in the machine"));

    const TempFolder folder;
    saveTrace(trace, folder / "a.ggtrace");
    CHECK(*openTrace(folder / "a.ggtrace").launch().machineCode == *trace.launch().machineCode);
    Trace damaged = trace;
    MachineCode code = *trace.launch().machineCode;
    code.instructions.back().targets = {static_cast<int>(code.instructions.size())};
    damaged.launch().machineCode = std::make_shared<const MachineCode>(code);
    saveTrace(damaged, folder / "a.ggtrace");
    CHECK_THROWS_WITH(openTrace(folder / "a.ggtrace"), has("machine instructions"));
}

TEST_CASE("The simulator is told of merges and spills, and only such kernels wait for that") {
    Runner runner; // The shared one may have disassembled these kernels already.
    const auto kernelOf = [&](const std::string& name) {
        const LaunchSpec spec = specOf(tunedCase(name));
        return runner.kernels.kernel(spec, evaluate(spec), runner.device("sim:h100"));
    };
    const auto merging = kernelOf("matrixTimesVector")->disassembly().hints.value();
    CHECK(std::ranges::count(merging, 16, &MachineHint::bytes) == 1);
    CHECK(std::ranges::count(merging, 0, &MachineHint::bytes) == 3);
    const auto spilling = kernelOf("spill")->disassembly().hints.value();
    CHECK(std::ranges::any_of(spilling, [](const MachineHint& it) { return it.spillLoads > 1 && it.spillStores > 1; }));

    const Launch plain = runner.run(specOf(tunedCase("add")), {"sim:h100", {.detail = DetailOptions()}}).trace.launch();
    CHECK_FALSE(kernelOf("add")->isDisassembled());
    CHECK_FALSE(plain.awaitsHints);

    const auto runWith = [&](MachineCodeUse use) {
        return runner.run(specOf(tunedCase("pairs")), {"sim:h100", {}, {}, {}, use}).trace.launch();
    };
    CHECK(runWith(MachineCodeUse::KeptIfRead).awaitsHints);
    const Launch awaited = runWith(MachineCodeUse::ForTimes);
    CHECK(runWith(MachineCodeUse::KeptIfRead).blocks == awaited.blocks);
}

} // namespace
} // namespace gg::test
