#include "app/figures/steps/array_marks.h"

namespace gg {
namespace {

constexpr std::size_t mostAccesses = 1 << 13;
constexpr std::int64_t mostSharedSearched = 1 << 12;

/// The load that a stored value is a copy of, through any variables on the way.
std::optional<steps::Node> loadBehind(const steps::BlockSteps& block, steps::Node node) {
    for (int hops = 0; hops < 4; ++hops) {
        const auto sources = sourcesOf(block, node);
        if (sources.size() != 1) break;
        node = sources[0];
        if (block.effects[node.effect].reads()) return node;
    }
    return std::nullopt;
}

/// The step at which the line of this one began, which is an earlier one if the line has made a call.
steps::Time startOfLine(const steps::Timeline& timeline, steps::Time step, steps::Time earliest) {
    const int depth = timeline.spotOf(step).depth;
    for (steps::Time at = step; at >= earliest; --at) {
        const steps::Spot& spot = timeline.spotOf(at);
        if (spot.depth < depth || (spot.depth == depth && spot.line != timeline.spotOf(step).line)) break;
        if (spot.depth == depth && !timeline.has(at, steps::Turn::Resumes)) return at;
    }
    return step;
}

} // namespace

ArrayMarks::ArrayMarks(const StepScene& scene) : byArray(scene.replay.looks.size()) {
    if (const auto* ancestry = scene.ancestry()) findSources(scene, *ancestry);
    findAccesses(scene);
    if (const auto& mismatch = scene.view.mismatch; mismatch && mismatch->missed) {
        for (const steps::Cell& cell : mismatch->extra) add(cell, Kind::Extra);
        for (const steps::Cell& cell : *mismatch->missed) add(cell, Kind::Missed);
    }
    for (auto& marks : byArray) std::ranges::stable_sort(marks, {}, [](const auto& mark) { return mark.second; });
    for (steps::Index array = 0; array < byArray.size(); ++array)
        if (scene.replay.stage.arrays[array].space == steps::Array::Space::Shared) findTiles(scene, array);
}

void ArrayMarks::add(const steps::Cell& cell, Kind kind) {
    byArray[cell.array].emplace_back(cell.index, kind);
    kinds_ |= 1U << static_cast<int>(kind);
}

void ArrayMarks::findAccesses(const StepScene& scene) {
    constexpr steps::Time mostSteps = 64;
    const steps::Replay& replay = scene.replay;
    const steps::Timeline& timeline = replay.timeline;
    const steps::Time earliest = std::max<steps::Time>(0, scene.step - mostSteps);
    const steps::Time line = startOfLine(timeline, scene.step, earliest);
    const steps::Time first =
        timeline.endsRound(scene.step) ? std::max(timeline.startOfRound(scene.step), earliest) : line;
    for (steps::Time step = first; step <= scene.step; ++step) {
        timeline.forEachEffect(step, [&](steps::Index number) {
            const steps::Effect& effect = replay.block.effects[number];
            if (!effect.isOfMemory() || (effect.reads() && step < line) || accesses.size() > mostAccesses) return;
            const std::int64_t size = replay.looks[effect.target].elementBytes;
            forEachLane(effect.lanes, [&](int lane) {
                const std::int64_t offset = replay.block.placeOf(effect, lane);
                for (auto index = offset / size; index * size < offset + sizeOf(effect.element); ++index)
                    accesses.push_back({{effect.target, index}, timeline.threadOf({number, lane}), !effect.reads()});
            });
        });
    }
    for (const Access& access : accesses) add(access.cell, access.writes ? Kind::Written : Kind::Read);
}

void ArrayMarks::findSources(const StepScene& scene, const steps::Ancestry& ancestry) {
    constexpr std::size_t mostMarked = 1 << 16;
    const auto& inputs = ancestry.inputs();
    for (std::size_t k = 0; k < inputs.size(); k += 1 + inputs.size() / mostMarked) add(inputs[k], Kind::Source);
    // What the block wrote is on the way only while it still holds that value.
    for (steps::Index array = 0; array < byArray.size(); ++array) {
        const auto& used = scene.replay.memory.used(array);
        if (!scene.replay.memory.isWritten(array)) continue;
        for (const std::int64_t index : std::span(used).first(std::min<std::size_t>(used.size(), mostSharedSearched)))
            if (const auto writer = pickOf(scene.replay, {array, index}, scene.time).node;
                writer && ancestry.has(*writer))
                add({array, index}, Kind::Source);
    }
}

void ArrayMarks::findTiles(const StepScene& scene, steps::Index shared) {
    const steps::Replay& replay = scene.replay;
    std::map<steps::Index, std::vector<std::int64_t>> copies;
    std::int64_t written = 0;
    for (std::int64_t index = 0; index < std::min(replay.looks[shared].count, mostSharedSearched); ++index) {
        const auto writer = replay.read(elementAt(replay, shared, index).location, 1, scene.time).writer;
        // A constant, such as the zero that pads a tile, says nothing either way.
        if (!writer || sourcesOf(replay.block, *writer).empty()) continue;
        const auto load = loadBehind(replay.block, *writer);
        const steps::Location from = load ? replay.locationOf(*load) : steps::Location();
        ++written;
        if (load && replay.stage.arrays[from.target].space == steps::Array::Space::Buffer)
            copies[from.target].push_back(from.offset / replay.looks[from.target].elementBytes);
    }
    // Once the block computes in the array, it is a copy no longer.
    std::int64_t copied = 0;
    for (const auto& [buffer, elements] : copies) copied += std::ssize(elements);
    if (copied < written) return;
    for (auto& [buffer, elements] : copies) tiles.push_back({shared, buffer, std::move(elements)});
}

QColor colourOf(ArrayMarks::Kind kind, const Theme& theme) {
    const StepColours colours(theme);
    return std::array{colours.read, colours.write, theme.selection, theme.series[3],
                      theme.accent}[static_cast<int>(kind)];
}

} // namespace gg
