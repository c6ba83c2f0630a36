#include "core/worker/buffer_map.h"

#include "core/base/numbers.h"
#include "core/launch/matrix_width.h"

#include <algorithm>
#include <cstring>
#include <future>
#include <ranges>
#include <utility>

namespace gg {
namespace {

constexpr std::int64_t mostOverviewCells = 1 << 14;
constexpr std::size_t mostTouchedCells = 1 << 15;

using Indices = std::vector<std::int64_t>;

void sortAndMerge(Indices& indices) {
    std::ranges::sort(indices);
    indices.erase(std::ranges::unique(indices).begin(), indices.end());
}

/// For each buffer, the elements that a block touched.
std::vector<Indices> touchedBy(const Detail& detail, const BlockDetail& block) {
    std::vector<Indices> touched(detail.buffers.size());
    for (const auto& warp : block.warps)
        for (const auto& event : warp.events)
            detail.forEachElement(event, [&](int, ElementId id) {
                if (id.index < detail.buffers[id.buffer].count) touched[id.buffer].push_back(id.index);
            });
    for (auto& indices : touched) sortAndMerge(indices);
    return touched;
}

void fillCells(BufferMap& map, const BufferState& state, Indices kept) {
    while (ceilDiv(map.width, map.pitch) * ceilDiv(map.height(), map.pitch) > mostOverviewCells) ++map.pitch;
    sortAndMerge(kept);
    const auto touched = std::ssize(kept);
    for (std::int64_t row = 0; row < map.height(); row += map.pitch)
        for (auto index = row * map.width; index < std::min(map.count, (row + 1) * map.width); index += map.pitch)
            kept.push_back(index);
    std::ranges::inplace_merge(kept, kept.begin() + touched);
    kept.erase(std::ranges::unique(kept).begin(), kept.end());

    const std::int64_t size = sizeOf(map.element);
    map.cells.reserve(kept.size());
    for (const auto index : kept) {
        Cell& cell = map.cells.emplace_back(Cell{index});
        std::memcpy(&cell.bits, &state.values[index * size], size);
        if (!map.countsUses) continue;
        cell.reads = state.uses[index];
        cell.writes = state.uses[map.count + index];
    }
    if (state.expected.empty()) return;
    const auto cellAt = [&](std::int64_t index) {
        return std::ranges::lower_bound(map.cells, index, {}, &Cell::index);
    };
    auto next = map.cells.begin();
    std::int64_t marked = -1;
    compareElements(map.element, state.values, state.expected, state.argument.tolerance, [&](std::int64_t index) {
        while (next != map.cells.end() && next->index < index) ++next;
        if (next != map.cells.end() && next->index == index) next->isWrong = true;
        const auto [row, column] = std::div(index, map.width);
        const std::int64_t standIn = (row - row % map.pitch) * map.width + column - column % map.pitch;
        if (std::exchange(marked, standIn) != standIn) cellAt(standIn)->standsForWrong = true;
    });
}

} // namespace

void mapBuffers(Detail& detail, const std::vector<BufferState>& buffers, const std::vector<BoundArgument>& arguments,
                const Shape& shape) {
    for (const auto& [argument, values, expected, uses] : buffers)
        detail.buffers.push_back({.name = argument.name,
                                  .element = argument.buffer.value().element,
                                  .count = argument.buffer.value().count,
                                  .countsUses = !uses.empty(),
                                  .isCudaArray = argument.texture && argument.texture->isArray()});
    // Only the texture object knows how large its texels are.
    for (const Total& total : detail.totals)
        if (Site& site = detail.sites.at(total.site); site.via == Site::Via::Texture && total.area >= FirstBufferArea)
            if (const auto& texture = buffers.at(total.area - FirstBufferArea).argument.texture)
                site.bytes = static_cast<int>(texture->texelBytes());
    std::vector<std::vector<Indices>> touched;
    for (const auto& block : detail.blocks) touched.push_back(touchedBy(detail, block));
    // The width is guessed from block 0, so that picking another block does not change the picture's shape.
    const auto& ofFirstBlock = touched.at(detail.find(0) - detail.blocks.data());

    // A sample is scattered over its buffer, so most of the time goes to waiting for memory, which threads can share.
    std::vector<std::future<void>> fillings;
    for (int k = 0; auto& map : detail.buffers) {
        const auto& texture = buffers[k].argument.texture;
        const auto width =
            texture && texture->dimensions > 1
                ? std::max(texture->pitch, texture->rowBytes()) / sizeOf(map.element)
                : likeliestWidth(possibleWidths(buffers[k].argument.buffer.value(), arguments, shape), ofFirstBlock[k]);
        map.isMatrix = width.has_value();
        map.width = width.value_or(std::clamp<std::int64_t>(
            map.count, 1, std::bit_ceil<std::uint64_t>(std::max(32LL, std::llround(std::sqrt(map.count))))));
        Indices kept;
        for (const auto& byBuffer : touched) kept.insert(kept.end(), byBuffer[k].begin(), byBuffer[k].end());
        kept.resize(std::min(kept.size(), mostTouchedCells));
        if (detail.watched && detail.watched->buffer == k) kept.push_back(detail.watched->index);
        const bool isWorthThread = map.count > 4 * mostOverviewCells && k + 1 < std::ssize(buffers);
        fillings.push_back(std::async(isWorthThread ? std::launch::async : std::launch::deferred, fillCells,
                                      std::ref(map), std::cref(buffers[k++]), std::move(kept)));
    }
    for (auto& filling : fillings | std::views::reverse) filling.get();
}

} // namespace gg
