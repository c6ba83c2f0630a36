// What the variables and the shared memory of a block hold at a line.
#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/trace/trace_file.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"
#include "tests/support/stepped_launch.h"

#include <sstream>

namespace gg::test {
namespace {

void addLeaves(std::vector<Json>& leaves, const Json& value) {
    if (!value.is_structured()) return leaves.push_back(value);
    for (const Json& part : value) addLeaves(leaves, part);
}

/// Checks one value against cuda-gdb's text for it, and returns how many of its parts were compared.
int compareWithDebugger(const Json& ours, const std::string& theirs) {
    constexpr std::uint64_t addressOfIn = 0x7ffdd3e00000, addressOfOut = 0x7ffdd3e00200;
    if (theirs.starts_with("0x")) {
        const std::uint64_t address = std::stoull(theirs, nullptr, 16);
        CHECK(ours == (address < addressOfOut ? fmt::format("&in[{}]", (address - addressOfIn) / 4)
                                              : fmt::format("&out[{}]", (address - addressOfOut) / 4)));
        return 1;
    }
    std::vector<Json> leaves;
    addLeaves(leaves, ours);
    const auto words = Regex(R"((?:^|[{ ])([-\w.]+)(?:[,}]|$| '))").findAll(theirs);
    REQUIRE(words.size() == leaves.size());
    int compared = 0;
    for (std::size_t k = 0; k < leaves.size(); ++k) {
        const std::string& word = words[k][1];
        if (leaves[k].is_null()) continue; // cuda-gdb shows whatever lies in memory that nothing has set.
        if (leaves[k].is_number()) {
            // A float is printed with fewer digits here, so both are read back as one.
            const double number = leaves[k];
            CHECK((number == std::stod(word) || (word.size() <= 10 && static_cast<float>(number) == std::stof(word))));
        } else {
            CHECK((leaves[k].is_string() ? leaves[k].get<std::string>() : leaves[k].dump()) == word);
        }
        ++compared;
    }
    return compared;
}

TEST_CASE("Variables have the values that cuda-gdb shows on a real GPU", "[steps]") {
    std::map<std::string, SteppedLaunch> launches;
    for (const std::string kernel : {"scan", "multiply", "types", "diverge"})
        launches.try_emplace(kernel, specOf("reference/debugged.cu", kernel, "1", kernel == "multiply" ? "16" : "32",
                                            {"i32[128]:(i*37+11)%23", "i32[128]:0"}));
    Json shown;
    int compared = 0;
    std::istringstream lines(readFile(fixture("reference/cuda-gdb.txt")));
    for (std::string line, stop; std::getline(lines, line);) {
        if (line.starts_with('@')) {
            int number = 0, pass = 0, thread = 0;
            std::istringstream((stop = line).substr(1)) >> number >> pass >> thread;
            shown = {};
            for (const auto& [kernel, launch] : launches) {
                const Json all = launch.inspect(number, pass);
                if (thread >= std::ssize(all["threads"]) || all["threads"][thread]["reached"] == false) continue;
                shown = all["threads"][thread]["variables"];
                shown.update(all["shared"]);
            }
        } else if (const auto split = line.find(" = "); split != std::string::npos) {
            CAPTURE(stop, line, shown);
            compared += compareWithDebugger(shown.at(line.substr(0, split)), line.substr(split + 3));
        }
    }
    CHECK(compared == 370);
}

TEST_CASE("What is not set yet says so, and a thread that does not get there has no values", "[steps]") {
    const SteppedLaunch stepped(specOfText(R"(__shared__ float tile[2][2];
__global__ void k(float* out) {
    int late;
    if (threadIdx.x == 3) return;
    tile[threadIdx.x / 2][threadIdx.x % 2] = blockIdx.x + 0.5f;
    __syncthreads();
    for (int pass = 0; pass < 2; ++pass) {
        int fresh;
        late = pass + threadIdx.x;
        fresh = late;
        out[pass] = fresh;
    }
})",
                                           "3", "4", {"f32[4]:0"}),
                                2);
    const Json first = stepped.inspect("late = pass"), second = stepped.inspect("late = pass", 2);
    CHECK(first["shared"] == Json::parse(R"({"tile": [2.5, 2.5, 2.5, null]})"));
    CHECK(first["threads"][2]["variables"]["late"].is_null());
    CHECK(first["threads"][3] == Json{{"reached", false}});
    CHECK(second["threads"][2]["variables"]["late"] == 2);
    CHECK(second["threads"][2]["variables"]["fresh"].is_null());
    CHECK(stepped.inspect("late = pass", 3)["threads"][0]["reached"] == false);
}

TEST_CASE("Each call of a recursive function has its own variables", "[steps]") {
    const SteppedLaunch stepped(specOfText(R"(__device__ int factorial(int n) {
    if (n <= 1) return 1;
    int rest = factorial(n - 1);
    return n * rest;
}
__global__ void k(int* out) { out[0] = factorial(4); })",
                                           "1", "1", {"i32[1]:0"}));
    CHECK(stepped.inspect("n * rest", 1)["threads"][0]["variables"] == Json{{"n", 2}, {"rest", 1}});
    CHECK(stepped.inspect("n * rest", 3)["threads"][0]["variables"] == Json{{"n", 4}, {"rest", 6}});
}

TEST_CASE("A block sees what earlier blocks wrote", "[steps]") {
    const SteppedLaunch stepped(specOfText(R"(__global__ void k(int* next, int* out) {
    int ticket = atomicAdd(next, 10);
    out[blockIdx.x] = ticket;
})",
                                           "4", "1", {"i32[1]:7", "i32[4]:0"}),
                                3);
    CHECK(stepped.inspect(3)["threads"][0]["variables"]["ticket"] == 37);
    CHECK(stepped.replay.read({steps::Location::Kind::Array, 0, 0}, 4, 0).bits == 37);
}

TEST_CASE("Every feature can be stepped through, and leaves what it does in an ordinary run", "[steps][large]") {
    auto specs = featureCases();
    for (const LaunchSpec& spec : contrastingCases()) specs.push_back(spec);
    specs.push_back(specOf("kernels/grid_sync.cu", "", "16", "64", {"i32[16]:0", "i32[16]:0"}));
    specs.push_back(specOf("kernels/textures.cu", "plane", "1", "64",
                           {"texture(f32[81]:i, width=9, height=9, linear)", "f32[64]:-1", "1"}));
    specs.push_back(
        specOf("kernels/arrays.cu", "gather", "1", "64", {"texture(f32[81]:i, width=9, height=9)", "f32[64]:-1"}));
    specs.push_back(specOf("kernels/arrays.cu", "doubleInPlace", "1", "64", {"surface(f32[64]:i, width=8, height=8)"}));
    for (const char* kernel : {"exitInAssembly", "recurse"})
        specs.push_back(awkward(kernel, "2", "50", {"i32[100]:0"}));
    for (const LaunchSpec& spec : specs) {
        CAPTURE(spec.kernel);
        const SteppedLaunch stepped(spec);
        CHECK(!stepped.replay.block.fault);
        const auto outcomes = SteppedLaunch::stepper().survey(stepped.launch).steps.outcomes;
        int written = 0, wrong = 0;
        for (steps::Index array = 0; array < outcomes->size(); ++array) {
            const steps::Outcome& outcome = (*outcomes)[array];
            for (std::int64_t byte = 0; byte < std::ssize(outcome.after); ++byte) {
                if (outcome.writerOf(byte) != 0) continue;
                const auto read = stepped.replay.read({steps::Location::Kind::Array, array, byte}, 1,
                                                      stepped.replay.timeline.length());
                ++written;
                wrong += int{!read.writer || read.bits != static_cast<unsigned char>(outcome.after[byte])};
            }
        }
        CHECK(written > 0);
        CHECK(wrong == 0);
    }
}

TEST_CASE("Compiling again takes a changed header into the steps too", "[steps]") {
    const TempFolder folder;
    LaunchSpec spec =
        specOfText("#include \"step.h\"\n__global__ void k(int* out) {\nint step = STEP;\nout[0] = step;\n}", "1", "1",
                   {"i32[1]:0"});
    spec.source.folder = folder / "";
    for (const int step : {3, 4}) {
        writeFile(folder / "step.h", fmt::format("#define STEP {}\n", step));
        SteppedLaunch::stepper().kernels.forget();
        CHECK(SteppedLaunch(spec).inspect(4)["threads"][0]["variables"]["step"] == step);
    }
}

TEST_CASE("A record that is full keeps its start, and says that it is cut", "[steps]") {
    const SteppedLaunch stepped(specOfText(R"(__global__ void k(int* out) {
    for (int k = 0; k < 100000; ++k)
        out[0] += k;
})",
                                           "1", "1", {"i32[1]:0"}),
                                0, 100'000);
    CHECK(stepped.replay.block.isCut);
    CHECK(stepped.inspect(3, 50)["threads"][0]["variables"]["k"] == 49);
}

TEST_CASE("A trace keeps the steps of the blocks that were looked at, and damaged ones are refused", "[steps]") {
    const TempFolder folder;
    const LaunchSpec spec = specOf("kernels/planted.cu", "stencil", "4", "32", {"i32[128]:i", "i32[128]:0", "128"});
    const SteppedLaunch stepped(spec, 2);
    Trace trace = runOnDevice(spec).trace;
    trace.launch().steps = stepped.steps;
    merge(trace.launch().steps, SteppedLaunch::stepper().survey(stepped.launch).steps);
    saveTrace(trace, folder / "t.ggtrace");

    const steps::Steps opened = openTrace(folder / "t.ggtrace").launch().steps;
    REQUIRE(opened.find(2));
    CHECK(*opened.stage == *stepped.steps.stage);
    CHECK(opened.outcomes->at(1).writerOf(4L * 70) == 2);
    const steps::Replay replay(opened.stage, opened.find(2));
    CHECK(replay.read({steps::Location::Kind::Array, 1, 4L * 70}, 4, replay.timeline.length()).bits == 210);

    auto damaged = std::make_shared<steps::BlockSteps>(*opened.find(2));
    damaged->links.back().effect = 1U << 30;
    trace.launch().steps.blocks = {damaged};
    saveTrace(trace, folder / "t.ggtrace");
    CHECK_THROWS_AS(openTrace(folder / "t.ggtrace"), Refusal);
}

} // namespace
} // namespace gg::test
