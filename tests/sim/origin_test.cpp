// Where a value came from.
#include "core/base/text.h"
#include "core/replay/cells_text.h"
#include "core/replay/history.h"
#include "core/replay/navigation.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"
#include "tests/support/stepped_launch.h"

#include <cstring>
#include <random>

namespace gg::test {
namespace {

std::string inputsOf(const ElementOrigin& origin) { return cellsText(*origin.stage, origin.inputs, 100); }

TEST_CASE("An origin goes back through shared memory, shuffles and calls", "[steps]") {
    const SteppedLaunch stencil(
        specOf("kernels/planted.cu", "stencil", "4", "32", {"i32[128]:i", "i32[128]:0", "128"}));
    const ElementOrigin origin = stencil.origin("out", 64);
    CHECK(origin.bits == 63 + 64 + 65);
    CHECK(origin.writer.value().block == 2);
    CHECK(origin.writer->thread == 0);
    CHECK(origin.writer->line == stencil.lineOf("out[i] = window"));
    CHECK(inputsOf(origin) == "in[63 to 65]");

    const SteppedLaunch shuffles(specOfText(R"(__device__ int sumOfFour(int value) {
    for (int offset = 2; offset > 0; offset /= 2) value += __shfl_down_sync(~0u, value, offset);
    return value;
}
__global__ void k(const int* in, int* out) { out[threadIdx.x] = sumOfFour(in[threadIdx.x]); })",
                                            "1", "64", {"i32[64]:i", "i32[70]:-1"}));
    CHECK(inputsOf(shuffles.origin("out", 40)) == "in[40 to 43]");
    CHECK(!shuffles.origin("out", 66).writer);
    CHECK_THROWS_WITH(shuffles.origin("out", 70), has("70"));
}

TEST_CASE("What only chose an address or a branch is not an input", "[steps]") {
    const SteppedLaunch stepped(
        specOfText(R"(__global__ void k(const int* where, const int* flag, const int* in, int* out) {
    int t = threadIdx.x;
    if (flag[t] > 0) out[t] = in[where[t]];
})",
                   "1", "8", {"i32[8]:7-i", "i32[8]:1", "i32[8]:i", "i32[8]:0"}));
    CHECK(inputsOf(stepped.origin("out", 2)) == "in[5]");
}

TEST_CASE("An origin follows atomics through all the blocks that took part", "[steps]") {
    const SteppedLaunch stepped(specOfText(R"(__global__ void k(const int* in, int* sums) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&sums[i / 12], in[i]);
})",
                                           "6", "4", {"i32[24]:i", "i32[2]:100"}));
    const ElementOrigin origin = stepped.origin("sums", 1);
    CHECK(origin.bits == 100 + 210);
    CHECK(inputsOf(origin) == "in[12 to 23]; sums[1]");
}

TEST_CASE("A scan's history has a row for each round, with the textbook's arrows", "[steps]") {
    const SteppedLaunch stepped(specOf("reference/debugged.cu", "scan", "1", "32", {"i32[128]:1", "i32[32]:0"}));
    const steps::History history(stepped.replay);
    std::vector<const steps::History::Row*> rounds;
    for (const auto& row : history.rows)
        if (!history.countersOf(row).empty()) rounds.push_back(&row);
    REQUIRE(rounds.size() == 5);
    for (steps::Index distance = 1; const auto* row : rounds) {
        CHECK(history.countersOf(*row) == fmt::format("d = {}", distance));
        std::vector<steps::Index> columns;
        for (const auto& source : row->writes.at(20).sources) columns.push_back(source.column);
        std::ranges::sort(columns);
        CHECK(columns == std::vector<steps::Index>{20 - distance, 20});
        distance *= 2;
    }
}

/// A kernel of random lines that mix `in` through registers, shared memory, shuffles and atomics. `steer` only chooses
/// branches and addresses. Each line adds, with a positive factor, so that no input can cancel out.
std::string randomMixer(std::mt19937& random) {
    const auto below = [&](unsigned count) { return random() % count; };
    const auto variable = [&] { return static_cast<char>('a' + below(3)); };
    const auto line = [&]() -> std::string {
        const char to = variable(), from = variable();
        switch (below(7)) {
        case 0: return fmt::format("{} = 3 * {} + in[(t * {} + 1) % 64];", to, from, below(9));
        case 1:
            return fmt::format("s[t] = {}; __syncthreads(); {} += s[t ^ {}]; __syncthreads();", from, to, below(64));
        case 2: return fmt::format("{} += __shfl_xor_sync(~0u, {}, {});", to, from, below(32));
        case 3: return fmt::format("if (steer[t] % {} == 0) {} = {}; else {} += in[t];", 2 + below(2), to, from, from);
        case 4: return fmt::format("{} += in[steer[t]];", to);
        case 5: return fmt::format("for (int k = 0; k < t % 3; ++k) {} += kept[k] = twice({});", to, from);
        default:
            return fmt::format("s[t] = 0; __syncthreads(); atomicAdd(&s[t / 2], {}); __syncthreads(); {} += s[t % 32]; "
                               "__syncthreads();",
                               from, to);
        }
    };
    std::string source = "__shared__ unsigned s[64];\n"
                         "__device__ __noinline__ unsigned twice(unsigned value) { return 2 * value; }\n"
                         "__global__ void mix(const unsigned* in, const int* steer, unsigned* out) {\n"
                         "int t = threadIdx.x;\nunsigned a = in[t], b = 1, c = t, kept[2];\n";
    for (int k = 0; k < 7; ++k) source += line() + '\n';
    return source + "out[t] = a + b + c;\n}\n";
}

/// All of memory at a time, with a mark for what is not set.
std::vector<std::optional<Bits>> memoryAt(const steps::Replay& replay, steps::Time time) {
    std::vector<std::optional<Bits>> words;
    for (steps::Index array = 0; array + 1 < replay.stage.arrays.size(); ++array)
        for (std::int64_t offset = 0; offset < replay.stage.arrays[array].bytes; offset += 4)
            if (const auto word = replay.read({steps::Location::Kind::Array, array, offset}, 4, time);
                word.state == steps::Reading::State::Known)
                words.emplace_back(word.bits);
            else
                words.emplace_back();
    return words;
}

void checkWayBackIsTheSame(const steps::Replay& replay) {
    for (const steps::Gait gait : {steps::Gait::Line, steps::Gait::Call, steps::Gait::Barrier}) {
        std::vector<std::pair<steps::Position, std::vector<std::optional<Bits>>>> way;
        for (steps::Position at = nextPosition(replay, {0, false}, gait, 1); at != endOf(replay);
             at = nextPosition(replay, at, gait, 1))
            way.emplace_back(at, memoryAt(replay, at.time()));
        for (steps::Position at = endOf(replay); !way.empty(); way.pop_back()) {
            at = nextPosition(replay, at, gait, -1);
            REQUIRE(at == way.back().first);
            REQUIRE(memoryAt(replay, at.time()) == way.back().second);
        }
    }
}

TEST_CASE("In random kernels, the way back is the way there, and just the inputs of an origin change its element",
          "[steps]") {
    std::mt19937 random(12);
    for (int turn = 0; turn < 12; ++turn) {
        LaunchSpec spec = specOfText(randomMixer(random), "1", "64", {"u32[64]:i*i", "i32[64]:i*29%61", "u32[64]:0"});
        const auto element = static_cast<std::int64_t>(random() % 64);
        CAPTURE(spec.source.text, element);
        const SteppedLaunch stepped(spec);
        checkWayBackIsTheSame(stepped.replay);

        const ElementOrigin origin = stepped.origin("out", element);
        std::vector<steps::Cell> changing;
        for (std::int64_t input = 0; input < 64; ++input) {
            spec.arguments[0].spec = fmt::format("u32[64]:i*i + (i == {})", input);
            std::uint32_t value = 0;
            std::memcpy(&value, &runOnDevice(spec, {"out"}).dumps.at(0).bytes[4 * element], 4);
            if (value != origin.bits) changing.push_back({0, input});
        }
        CHECK(inputsOf(origin) == cellsText(*origin.stage, changing, 100));
    }
}

} // namespace
} // namespace gg::test
