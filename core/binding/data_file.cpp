#include "core/binding/data_file.h"

#include "core/base/text.h"
#include "core/binding/npy.h"
#include "core/binding/picture_file.h"

#include <algorithm>

namespace gg {
namespace {

/// The value of the first 32-bit argument that has one of these names, or 0.
std::int64_t sizeNamed(const std::vector<BoundArgument>& arguments, std::initializer_list<std::string_view> names) {
    for (const BoundArgument& argument : arguments)
        if (argument.scalar.size() == 4 && std::ranges::count(names, lowerCase(argument.name)) > 0)
            return std::get<std::int64_t>(numberAt(Element::I32, argument.scalar.data()));
    return 0;
}

} // namespace

bool isPicturePath(const Path& path) {
    return std::ranges::count(std::array{".png", ".jpg", ".jpeg"}, endingOf(path)) > 0;
}

Contents readDataFile(const Path& path) {
    if (!isPicturePath(path)) return readNpy(path);
    return endingOf(path) == ".png" ? readPng(path) : readJpeg(path);
}

void writeDataFile(const Path& path, Contents buffer) {
    if (!buffer.fill.empty()) buffer.data = buffer.allBytes();
    if (isPicturePath(path)) return writeFile(path, endingOf(path) == ".png" ? pngBytes(buffer) : jpegBytes(buffer));
    writeFile(path, endingOf(path) == ".npy" ? npyBytes(buffer.element, buffer.data, buffer.shape) : buffer.data);
}

std::vector<std::int64_t> pictureShapeOf(const Contents& buffer, const std::vector<BoundArgument>& arguments) {
    std::vector<std::pair<std::int64_t, std::int64_t>> sizes;
    if (!buffer.shape.empty()) {
        sizes.emplace_back(buffer.shape[0], buffer.shape[1]);
    } else {
        for (const BoundArgument& other : arguments)
            if (other.buffer && other.buffer->isPicture)
                sizes.emplace_back(other.buffer->shape[0], other.buffer->shape[1]);
        sizes.emplace_back(sizeNamed(arguments, {"h", "height", "rows"}),
                           sizeNamed(arguments, {"w", "width", "cols", "columns"}));
    }
    for (const auto& [height, width] : sizes)
        if (buffer.element == Element::U8 && height > 0 && width > 0 && buffer.count % (height * width) == 0 &&
            buffer.count / (height * width) <= 4)
            return {height, width, buffer.count / (height * width)};
    return {};
}

} // namespace gg
