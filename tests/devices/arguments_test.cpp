#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

LaunchSpec taking(const std::string& kernel, const std::vector<std::string>& arguments) {
    return specOf("kernels/arguments.cu", kernel, "1", "32", arguments);
}

TEST_CASE("A struct is laid out as its definition says, and may hold a buffer") {
    checkResult(taking("byValue", {"{1, {0, 4}, {0, 2.5}, f32[32]:0}", "{0, 0, 100}", "true"}), "image.pixels", "91");
    checkResult(taking("unreadable", {"{i16(3), f64(0.5)}", "f32[32]:0"}), "out", "3.5");
    CHECK_THROWS_WITH(runOnDevice(taking("unreadable", {"{3, 0.5}", "f32[32]:0"})), has("give their types"));
    CHECK_THROWS_WITH(runOnDevice(taking("byValue", {"{}", "{1, 2, 3, 4}", "0"})), has("shift: it has 3 fields"));
    CHECK_THROWS_WITH(runOnDevice(taking("byValue", {"{300}", "{}", "0"})), has("300 does not fit"));
}

TEST_CASE("A pointer may point into the middle of its own buffer or another's") {
    checkResult(taking("difference", {"offset(i32[40]:i*i, 1)", "&here[5]", "i32[32]:0"}), "out", "10*i + 25");
    CHECK_THROWS_WITH(runOnDevice(taking("difference", {"i32[40]:0", "&here[41]", "i32[32]:0"})),
                      has("index 41 is outside here"));
}

TEST_CASE("A kernel may compute with __int128, and take one") {
    LaunchSpec spec{.source = {"k.cu", "__global__ void k(long long a, __int128 b, long long* out) {"
                                       "*out = ((__int128)a * a + b) >> 64; }"},
                    .arguments = {{"a", "3L << 40"}, {"b", "-1"}, {"out", "i64[1]:0"}}};
    checkResult(spec, "out", "9 * 65536 - 1");
    spec.arguments[1].spec = "{i64(0), i64(5)}";
    checkResult(spec, "out", "9 * 65536 + 5");
}

TEST_CASE("A kernel can use the heap") { checkResult(taking("onHeap", {"i32[32]:0"}), "out", "3*i"); }

TEST_CASE("Variables take values for one launch only") {
    checkResult(taking("weigh", {"f32[32]:0", "weights=f32[3]:i", "bias=10", "limits={0, 100}"}), "out", "i%3 + 110");
    checkResult(taking("weigh", {"f32[32]:0", "weights={5, 5, 5}"}), "out", "5");
    checkResult(taking("weigh", {"f32[32]:0"}), "out", "1");
    CHECK_THROWS_WITH(runOnDevice(taking("weigh", {"f32[32]:0", "weights=f32[4]:0"})), has("it has 12 bytes"));
}

} // namespace
} // namespace gg::test
