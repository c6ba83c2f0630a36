// Which part of an array is in sight until the user zooms.
#include "app/figures/steps/array_panel.h"

namespace gg {

/// A matrix is shown whole. Of a long list, it shows the part that the block uses, or at least the selected thread.
ArrayCamera ArrayPanel::usualCamera() const {
    constexpr std::int64_t mostListed = 256, longestStretch = 1024;
    if (extent_.width > 0 && scene_.view.cameras.followsBlock && declared_.space == steps::Array::Space::Buffer)
        return cameraOnBlock();
    if (extent_.width > 0 || extent_.cells <= mostListed / 4) return {extent_.cells, 0};
    const auto& used = scene_.replay.memory.used(array);
    const auto& pick = scene_.view.pick;
    if (pick && pick->cell && pick->cell->array == array &&
        (used.empty() || pick->cell->index < used.front() || pick->cell->index > used.back()))
        return {mostListed / 8, pick->cell->index};
    // A block that faults before it has used an array is most often past its end.
    if (used.empty()) return {mostListed / 4, scene_.replay.block.fault ? extent_.cells - 1 : 0};

    const std::int64_t stretch = used.back() - used.front() + 1;
    if (stretch <= longestStretch) return {std::max<std::int64_t>(stretch, 8), (used.front() + used.back() + 1) / 2};
    const auto own = std::ranges::find_if(
        marks_.accesses, [&](const auto& it) { return it.cell.array == array && it.thread == scene_.thread; });
    if (own == marks_.accesses.end()) return {stretch, (used.front() + used.back()) / 2};
    return {mostListed, own->cell.index / mostListed * mostListed + mostListed / 2};
}

/// The part of a matrix where the block is at work now.
ArrayCamera ArrayPanel::cameraOnBlock() const {
    std::vector<std::int64_t> elements = scene_.replay.memory.used(array);
    if (const auto tile = std::ranges::find(marks_.tiles, array, &ArrayMarks::Tile::buffer); tile != marks_.tiles.end())
        elements = tile->elements;
    if (elements.empty()) return {extent_.cells, 0};

    const Dim3& block = scene_.replay.stage.shape.block;
    const std::int64_t span = std::clamp<std::int64_t>(std::max(block.x, block.y) + 4, 8, 64);
    const auto [first, last] = std::ranges::minmax(elements);
    const std::lldiv_t from = std::lldiv(first / channels_, extent_.width);
    const std::lldiv_t to = std::lldiv(last / channels_, extent_.width);
    if (to.quot - from.quot < span && std::abs(to.rem - from.rem) < span)
        return {span, (from.quot + to.quot + 1) / 2 * extent_.width + (from.rem + to.rem + 1) / 2,
                to.quot - from.quot + 1};
    const auto own = std::ranges::find_if(
        marks_.accesses, [&](const auto& it) { return it.cell.array == array && it.thread == scene_.thread; });
    return {span, (own == marks_.accesses.end() ? first : own->cell.index) / channels_};
}

std::function<ArrayWindow(const StepView&)> ArrayPanel::windowFinder() const {
    return [number = array, extent = extent_, usual = usualCamera(), room = cellsRoom()](const StepView& view) {
        const auto chosen = view.cameras.arrays.find(number);
        return ArrayWindow(extent, chosen == view.cameras.arrays.end() ? usual : chosen->second, room);
    };
}

} // namespace gg
