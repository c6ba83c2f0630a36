#include "core/detail/detail.h"

#include "core/base/i18n.h"

#include <algorithm>
#include <cstring>

namespace gg {

const Cell* BufferMap::find(std::int64_t index) const {
    const auto found = std::ranges::lower_bound(cells, index, {}, &Cell::index);
    return found != cells.end() && found->index == index ? &*found : nullptr;
}

double BufferMap::valueOf(const Cell& cell) const {
    return withType(element, [&]<class T>(T value) {
        std::memcpy(static_cast<void*>(&value), &cell.bits, sizeof value);
        return static_cast<double>(value);
    });
}

const BlockDetail* Detail::find(std::int64_t block) const {
    const auto found = std::ranges::find(blocks, block, &BlockDetail::block);
    return found == blocks.end() ? nullptr : &*found;
}

Lanes<Bits> Detail::placesOf(const Event& event) const {
    Lanes<Bits> places{};
    for (int lane = 0; lane < laneCount; ++lane) places[lane] = event.first + patterns[event.pattern][lane];
    return places;
}

bool Detail::hasAddresses(int area) const {
    const int buffer = area - FirstBufferArea;
    return buffer < 0 || buffer >= std::ssize(buffers) || !buffers[buffer].isCudaArray;
}

std::string Detail::nameOf(int area) const {
    constexpr std::array names{forTranslation("shared memory"), forTranslation("local memory"),
                               forTranslation("constant memory"), forTranslation("a texture"),
                               forTranslation("global memory")};
    const int buffer = area - FirstBufferArea;
    return buffer >= 0 && buffer < std::ssize(buffers) ? buffers[buffer].name
                                                       : translated(names[std::min<int>(area, OtherGlobalArea)]);
}

std::int64_t firstShownBlock(const Dim3& grid) {
    if (grid.dimensions() == 1) return grid.x * 46 / 100;
    return grid.linearOf({grid.x * 70 / 100, grid.y * 46 / 100, grid.z * 46 / 100});
}

} // namespace gg
