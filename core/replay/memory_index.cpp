#include "core/replay/memory_index.h"

#include <utility>

namespace gg::steps {

MemoryIndex::MemoryIndex(const Stage& stage, const BlockSteps& block) : block_(block), arrays_(stage.arrays.size()) {
    for (const Effect& effect : block.effects) {
        if (effect.kind != Effect::Kind::Store || effect.lanes == 0) continue;
        ArrayFacts& array = arrays_[effect.target];
        array.pieceBytes = std::min(array.pieceBytes, static_cast<int>(sizeOf(effect.element)));
        if (!std::exchange(array.isWritten, true)) array.storedAs = effect.element;
        if (array.storedAs != effect.element) array.storedAs.reset();
    }
    for (const Handover& handover : block.handovers) {
        int& pieceBytes = arrays_[block.effects[handover.load].target].pieceBytes;
        pieceBytes = std::min<int>(pieceBytes, handover.bytes);
    }
    findWrites();
    findUses(stage);
}

void MemoryIndex::findWrites() {
    const auto add = [&](Node node, std::int64_t offset, std::int64_t bytes) {
        ArrayFacts& array = arrays_[block_.effects[node.effect].target];
        for (auto piece = offset / array.pieceBytes; piece < (offset + bytes) / array.pieceBytes; ++piece)
            array.writes.push_back({static_cast<std::uint32_t>(piece), node.effect * laneCount + node.lane});
    };
    for (Index number = 0; const Effect& effect : block_.effects) {
        if (effect.kind == Effect::Kind::Store)
            forEachLane(effect.lanes, [&, bytes = sizeOf(effect.element)](int lane) {
                add({number, lane}, block_.placeOf(effect, lane), bytes);
            });
        ++number;
    }
    for (const Handover& handover : block_.handovers)
        add({handover.load, handover.lane}, handover.offset, handover.bytes);
    for (ArrayFacts& array : arrays_) std::ranges::sort(array.writes);
}

void MemoryIndex::findUses(const Stage& stage) {
    std::vector<std::vector<bool>> isUsed(arrays_.size());
    for (Index number = 0; number < block_.effects.size(); ++number) {
        const Effect& effect = block_.effects[number];
        if (!effect.isOfMemory()) continue;
        ArrayFacts& array = arrays_[effect.target];
        auto& marks = isUsed[effect.target];
        const std::int64_t size = stage.script.types[stage.arrays[effect.target].type].bytes;
        const std::int64_t bytes = sizeOf(effect.element);
        const bool isShared = stage.arrays[effect.target].space == Array::Space::Shared;
        forEachLane(effect.lanes, [&](int lane) {
            const std::int64_t offset = block_.placeOf(effect, lane);
            for (auto element = offset / size; element * size < offset + bytes; ++element) {
                if (element >= std::ssize(marks)) marks.resize(std::max<std::size_t>(element + 1, 2 * marks.size()));
                if (!marks[element]) array.used.push_back(element);
                marks[element] = true;
            }
            if (effect.reads() && !array.isInput && !isShared)
                array.isInput = !writeFoundBy({number, lane}, offset) || handoverTo({number, lane}, offset);
        });
    }
    for (ArrayFacts& array : arrays_) std::ranges::sort(array.used);
}

std::span<const MemoryIndex::Write> MemoryIndex::writesAt(Index array, std::int64_t offset) const {
    const auto& writes = arrays_[array].writes;
    const auto piece = offset / arrays_[array].pieceBytes;
    if (writes.empty() || piece < writes.front().piece || piece > writes.back().piece) return {};
    const auto found = std::ranges::equal_range(writes, piece, {}, &Write::piece);
    return {found.begin(), found.end()};
}

std::optional<Node> MemoryIndex::writeFoundBy(Node load, std::int64_t offset) const {
    const Effect& effect = block_.effects[load.effect];
    // The lanes of an atomic take turns, so each sees the stores of those before it.
    const std::uint32_t end = (load.effect + 1) * laneCount + (effect.kind == Effect::Kind::Fetch ? load.lane : 0);
    const auto writes = writesAt(effect.target, offset);
    const auto next = std::ranges::lower_bound(writes, end, {}, &Write::order);
    return next == writes.begin() ? std::nullopt : std::optional(std::prev(next)->node());
}

const Handover* MemoryIndex::handoverTo(Node load, std::int64_t offset) const {
    const auto nodeOf = [](const Handover& handover) { return Node{handover.load, handover.lane}; };
    for (auto at =
             std::ranges::partition_point(block_.handovers, [&](const Handover& it) { return nodeOf(it) < load; });
         at != block_.handovers.end() && nodeOf(*at) == load; ++at)
        if (offset >= at->offset && offset < at->offset + at->bytes) return &*at;
    return nullptr;
}

} // namespace gg::steps
