#include "core/analysis/machine_counts.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

bool hasCapability(int architecture) { return Runner().device(deviceUnderTest()).architecture() >= architecture; }

/// The reads of a buffer's elements, row by row, within the first rows and columns.
std::vector<std::uint32_t> readsIn(const BufferMap& map, int width, int rows, int columns) {
    std::vector<std::uint32_t> reads;
    for (int k = 0; k < rows * columns; ++k) reads.push_back(map.find(k / columns * width + k % columns)->reads);
    return reads;
}

} // namespace

TEST_CASE("wmma gives each lane the elements that it gets on an H200") {
    if (!hasCapability(80)) return;
    const auto spec = specOf("kernels/fragments.cu", "findLayouts", "1", "32", {"i16[66*512]:0"});
    CHECK((runOnDevice(spec, {"out"}).dumps.at(0).bytes == readFile(fixture("reference/wmma-layouts.bin"))));
}

TEST_CASE("The loads and stores of fragments are traced") {
    const auto [pitch, conflicts] = GENERATE(std::pair("64", 28), std::pair("72", 0));
    const LaunchSpec spec = tiles("throughFragments", pitch);
    checkResult(spec, "c", "i/16*64 + 16 + i%16");
    const Trace trace = runInDetail(spec);
    const Detail& detail = trace.launch().detail.value();
    const CounterTables tables(detail);
    CHECK(tables.launch.untracedRequests == 0);
    CHECK(tables.launch.tensorFlops == 2 * 16 * 16 * 16);
    CHECK(tables.launch.globalLoadRequests == 4);
    CHECK(tables.launch.globalLoadSectors == 32);
    CHECK(tables.launch.globalStoreSectors == 32);
    CHECK(tables.byLine.at(lineOf(spec, "load_matrix_sync(identity")).sharedBankConflicts == conflicts);
    const auto reads = readsIn(detail.buffers[0], 64, 16, 64);
    for (int k = 0; k < 1024; ++k) REQUIRE(reads[k] == (k % 64 / 16 == 1 ? 1 : 0));
    CHECK_THAT(join(countingNotes(trace.launch(), machineCountsOf(trace.launch()))),
               has("which NVIDIA does not promise"));
}

TEST_CASE("cp.async, ldmatrix and stmatrix are traced") {
    if (!hasCapability(90)) return;
    const auto [pitch, wavefronts] = GENERATE(std::pair("64", 8), std::pair("72", 1)); // For eight rows
    const Detail detail = detailOf(tiles("throughCopies", pitch));
    const Counters counters = CounterTables(detail).launch;
    CHECK(counters.untracedRequests == 0);
    CHECK(counters.globalLoadSectors == 15);
    CHECK(counters.sharedLoadWavefronts == 4 * wavefronts);
    CHECK(counters.sharedStoreRequests == 2);
    CHECK(counters.sharedStoreWavefronts == (4 + 2) * wavefronts);
    const auto reads = readsIn(detail.buffers[0], 64, 16, 64);
    for (int k = 0; k < 1024; ++k) REQUIRE(reads[k] == (k % 64 < 16 && k / 64 < 15 ? 1 : 0));
}

TEST_CASE("A texture's texels are traced, and have sectors only in plain memory") {
    const Counters plain = CounterTables(detailOf(fetches("fetch", "texture(i32[40]:i, channels=2)", {}))).launch;
    CHECK(plain.textureRequests == 1);
    CHECK(plain.texels == 20);
    CHECK(plain.textureSectors == 5);
    CHECK(plain.globalLoadRequests == 0);

    // Each lane's point lies where four texels meet, and nothing is read beyond the border.
    const Trace trace = runInDetail(fetches("plane", "texture(f32[32]:i, width=8, height=4, linear, border)", {"0"}));
    const Detail& detail = trace.launch().detail.value();
    const auto reads = readsIn(detail.buffers[0], 8, 4, 8);
    for (int k = 0; k < 32; ++k) REQUIRE(reads[k] == (k % 8 < 7 ? 2U : 1U) * (k / 8 < 3 ? 2 : 1));
    CHECK(CounterTables(detail).launch.textureSectors == 0);
    CHECK_THAT(join(countingNotes(trace.launch(), machineCountsOf(trace.launch()))),
               has("texture is a CUDA array") && !has("cannot be traced"));
}

} // namespace gg::test
