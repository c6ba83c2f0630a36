// Pictures and shaped NumPy arrays as buffers.
#include "core/base/error.h"
#include "core/binding/data_file.h"
#include "core/binding/npy.h"
#include "tests/support/catch.h"

namespace gg::test {

TEST_CASE("A PNG comes back whole with any number of channels, and a JPEG nearly so") {
    const TempFolder folder;
    for (const std::int64_t channels : {1, 2, 3, 4}) {
        Contents picture{.element = Element::U8, .count = 35 * channels, .shape = {5, 7, channels}, .isPicture = true};
        for (std::int64_t k = 0; k < picture.count; ++k) picture.data += static_cast<char>(k / channels);
        writeDataFile(folder / "p.png", picture);
        CHECK(readDataFile(folder / "p.png") == picture);
        if (channels % 2 == 0) continue;

        writeDataFile(folder / "p.JPG", picture);
        const Contents lossy = readDataFile(folder / "p.JPG");
        REQUIRE(lossy.shape == picture.shape);
        CHECK(
            std::ranges::equal(lossy.data, picture.data, [](int one, int other) { return std::abs(one - other) < 4; }));
    }
}

TEST_CASE("A picture that is cut short, or is none, is refused by name") {
    const TempFolder folder;
    const Contents picture{.element = Element::U8, .count = 3L * 64 * 64, .fill = "random", .shape = {64, 64, 3}};
    for (const char* name : {"p.png", "p.jpg"}) {
        writeDataFile(folder / name, picture);
        const std::string whole = readFile(folder / name);
        for (const std::string& bytes : {whole.substr(0, whole.size() / 2), std::string("no picture"), std::string()}) {
            writeFile(folder / name, bytes);
            CHECK_THROWS_WITH(readDataFile(folder / name), has(name));
        }
    }
}

TEST_CASE("A NumPy array keeps its shape, and a transposed or boolean one is read as NumPy shows it") {
    const TempFolder folder;
    const auto readWith = [&](const std::string& from, const std::string& to) {
        std::string file = npyBytes(Element::U8, std::string("\1\0\0\1\1\1", 6), std::vector<std::int64_t>{2, 3});
        writeFile(folder / "a.npy", file.replace(file.find(from), from.size(), to));
        return readDataFile(folder / "a.npy");
    };
    CHECK(readWith("False", "False").shape == std::vector<std::int64_t>{2, 3});
    CHECK(readWith("False", "True ").data == std::string("\1\0\1\0\1\1", 6));
    CHECK(readWith("u1", "b1").data == std::string("\1\0\0\1\1\1", 6));
    CHECK_THROWS_WITH(readWith("u1", "c8"), has("not little-endian integers or floats"));
}

} // namespace gg::test
