#include "core/replay/ancestry.h"

#include <numeric>
#include <utility>

namespace gg::steps {
namespace {

void forEachLinked(const BlockSteps& block, Index first, Index end, Mask lanes, const auto& visit) {
    for (const Link& link : std::span(block.links).subspan(first, end - first))
        forEachLane(link.lanes & lanes & block.effects[link.effect].lanes,
                    [&](int lane) { visit(Node{link.effect, lane}); });
}

void forEachSource(const BlockSteps& block, Node node, const auto& visit) {
    const Effect& effect = block.effects[node.effect];
    const bool crossesLanes = effect.kind == Effect::Kind::Exchange || effect.kind == Effect::Kind::Blend;
    forEachLinked(block, effect.firstLink + effect.choosers, block.endOfLinks(node.effect),
                  crossesLanes ? block.placeOf(effect, node.lane) : laneBits[node.lane], visit);
}

/// Each visitor may be called more than once with the same thing.
void forEachFound(const Stage& stage, const BlockSteps& block, const MemoryIndex& memory, Node load,
                  const auto& onStore, const auto& onHandover, const auto& onUntouched) {
    const Effect& effect = block.effects[load.effect];
    const std::int64_t elementBytes = stage.script.types[stage.arrays[effect.target].type].bytes;
    const std::int64_t first = block.placeOf(effect, load.lane);
    const std::int64_t stride = std::gcd<std::int64_t>(memory.pieceBytes(effect.target), elementBytes);
    for (std::int64_t offset = first; offset < first + sizeOf(effect.element); offset += stride) {
        if (const Handover* handover = memory.handoverTo(load, offset))
            onHandover(*handover);
        else if (const auto store = memory.writeFoundBy(load, offset); store && !block.effects[store->effect].reads())
            onStore(*store);
        else
            onUntouched(Cell{effect.target, offset / elementBytes});
    }
}

/// A Gather has no value to show, so what it stands for is listed in its place.
std::vector<Node> withoutGathers(const BlockSteps& block, std::vector<Node> nodes) {
    constexpr std::size_t most = 1024;
    std::vector<Node> plain;
    for (std::size_t k = 0; k < std::min(nodes.size(), most); ++k) {
        if (block.effects[nodes[k].effect].kind == Effect::Kind::Gather)
            forEachSource(block, nodes[k], [&](Node source) { nodes.push_back(source); });
        else
            plain.push_back(nodes[k]);
    }
    std::ranges::sort(plain);
    plain.erase(std::ranges::unique(plain).begin(), plain.end());
    return plain;
}

} // namespace

std::vector<Node> sourcesOf(const BlockSteps& block, Node node) {
    std::vector<Node> nodes;
    forEachSource(block, node, [&](Node source) { nodes.push_back(source); });
    return withoutGathers(block, std::move(nodes));
}

std::vector<Node> choosersOf(const BlockSteps& block, Node node) {
    const Effect& effect = block.effects[node.effect];
    std::vector<Node> nodes;
    forEachLinked(block, effect.firstLink, effect.firstLink + effect.choosers, laneBits[node.lane],
                  [&](Node it) { nodes.push_back(it); });
    return withoutGathers(block, std::move(nodes));
}

Found foundBy(const Stage& stage, const BlockSteps& block, const MemoryIndex& memory, Node load) {
    Found found;
    const auto addOnce = [](auto& list, const auto& item) {
        if (list.empty() || list.back() != item) list.push_back(item);
    };
    forEachFound(
        stage, block, memory, load, [&](Node store) { addOnce(found.stores, store); },
        [&](const Handover& handover) { found.handovers.push_back(handover); },
        [&](const Cell& cell) { addOnce(found.untouched, cell); });
    return found;
}

Ancestry::Ancestry(const Stage& stage, const BlockSteps& block, const MemoryIndex& memory)
    : stage_(stage), block_(block), memory_(memory), lanes_(block.effects.size()) {}

void Ancestry::add(Node node) {
    std::vector<Node> open;
    const auto reach = [&](Node next) {
        if (!has(next)) open.push_back(next);
        lanes_[next.effect] |= laneBits[next.lane];
    };
    isSorted_ = false;
    reach(node);
    while (!open.empty()) {
        const Node next = open.back();
        open.pop_back();
        const Effect& effect = block_.effects[next.effect];
        isExact = isExact && effect.kind != Effect::Kind::Blend;
        if (effect.reads())
            forEachFound(
                stage_, block_, memory_, next, reach, [&](const Handover& handover) { handovers.push_back(handover); },
                [&](const Cell& cell) { inputs_.push_back(cell); });
        else
            forEachSource(block_, next, reach);
    }
}

const std::vector<Cell>& Ancestry::inputs() const {
    if (!std::exchange(isSorted_, true)) {
        std::ranges::sort(inputs_);
        inputs_.erase(std::ranges::unique(inputs_).begin(), inputs_.end());
    }
    return inputs_;
}

} // namespace gg::steps
