#include "core/launch/matrix_width.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace gg {

std::vector<std::int64_t> possibleWidths(const Contents& buffer, const std::vector<BoundArgument>& arguments,
                                         const Shape& shape) {
    const std::int64_t count = buffer.count;
    if (!buffer.shape.empty()) return {buffer.isPicture ? count / buffer.shape.front() : buffer.shape.back()};

    std::vector<std::int64_t> widths;
    for (const auto& argument : arguments) {
        if ((argument.scalar.size() != 4 && argument.scalar.size() != 8) || !argument.pointers.empty()) continue;
        std::memcpy(&widths.emplace_back(), argument.scalar.data(), argument.scalar.size());
        if (shape.dimensions() == 1 && widths.back() != std::llround(std::sqrt(count))) widths.pop_back();
    }
    if (shape.dimensions() > 1)
        widths.insert(widths.end(), {shape.grid.x * shape.block.x, std::llround(std::sqrt(count))});
    std::erase_if(widths, [&](auto width) { return width < 2 || width >= count || count % width != 0; });
    return widths;
}

std::optional<std::int64_t> likeliestWidth(const std::vector<std::int64_t>& widths,
                                           const std::vector<std::int64_t>& touched) {
    if (widths.empty()) return std::nullopt;
    return std::ranges::min(widths, {}, [&](std::int64_t width) -> std::int64_t {
        if (touched.empty()) return 0;
        const auto [left, right] = std::ranges::minmax(touched, {}, [&](auto index) { return index % width; });
        return (right % width - left % width + 1) * (touched.back() / width - touched.front() / width + 1);
    });
}

} // namespace gg
