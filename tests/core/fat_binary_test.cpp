#include "core/ptx/fat_binary.h"
#include "tests/support/catch.h"

namespace gg::test {
namespace {

TEST_CASE("A fat binary gives its PTX, and one that is cut short or has an empty entry is refused") {
    using namespace std::string_literals;
    const std::string header = "\x50\xed\x55\xba\1\0\x10\0\x20\0\0\0\0\0\0\0"s;
    const std::string whole = header + "\1\0\0\0\x10\0\0\0\x10\0\0\0\0\0\0\0"s + ".target sm_90\n\0\0"s;
    CHECK(ptx::sizeOfFatBinary(whole.data()) == whole.size());
    CHECK(ptx::ptxInFatBinary(whole) == ".target sm_90\n");
    for (std::size_t size = 0; size < whole.size(); ++size)
        CHECK_THROWS_WITH(ptx::ptxInFatBinary(whole.substr(0, size)), has("cut short"));
    CHECK_THROWS_WITH(ptx::ptxInFatBinary(header + std::string(32, '\0')), has("damaged"));
}

} // namespace
} // namespace gg::test
