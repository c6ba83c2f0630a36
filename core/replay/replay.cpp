#include "core/replay/replay.h"

#include "core/launch/matrix_width.h"

namespace gg::steps {

int numberType(const Script& script, Element element) {
    const auto found = std::ranges::find_if(script.types, [&](const Type& type) {
        return type.kind == Type::Kind::Number && type.element == element && type.bytes == sizeOf(element);
    });
    return found == script.types.end() ? -1 : static_cast<int>(found - script.types.begin());
}

Replay::Replay(std::shared_ptr<const Stage> sharedStage, std::shared_ptr<const BlockSteps> sharedBlock)
    : stage_(std::move(sharedStage)), block_(std::move(sharedBlock)), stage(*stage_), script(stage.script),
      block(*block_), memory(stage, block), timeline(block, memory, static_cast<int>(stage.shape.warpsPerBlock())),
      variables(script, block, timeline), looks(findLooks()) {}

std::vector<ArrayLook> Replay::findLooks() const {
    std::vector<ArrayLook> all;
    for (Index number = 0; const Array& array : stage.arrays) {
        ArrayLook look{array.name, array.type, type(array.type).bytes, 0, array.shape};
        // Dynamic shared memory is often declared as one type, and used as another.
        const Type& declared = type(array.type);
        const auto stored = memory.storedAs(number);
        const bool isUntyped =
            array.space == Array::Space::Shared &&
            (array.symbol.empty() || std::ranges::count(script.statics, array.symbol, &StaticVariable::symbol) == 0);
        if (isUntyped && stored && declared.kind == Type::Kind::Number && numberType(script, *stored) >= 0 &&
            (sizeOf(*stored) != declared.bytes || (isReal(*stored) && !isReal(declared.element)))) {
            look.type = numberType(script, *stored);
            look.elementBytes = sizeOf(*stored);
            look.shape = {array.bytes / look.elementBytes};
        }
        look.count = array.bytes / look.elementBytes;
        look.isBuffer = array.space == Array::Space::Buffer;
        if (look.isBuffer) {
            look.width = likeliestWidth(array.widths, memory.used(number)).value_or(0);
            if (!array.isIndexedByAxes) look.shape = {look.count};
        } else if (look.shape.size() > 1) {
            look.width = look.shape.back();
        }
        all.push_back(std::move(look));
        ++number;
    }
    return all;
}

std::optional<Node> Replay::writerOf(const Location& location, Time time) const {
    if (location.kind == Location::Kind::Variable)
        return variables.assignmentAt(location.target, location.thread, location.offset, time);
    const auto writes = memory.writesAt(location.target, location.offset);
    const auto next = std::ranges::partition_point(
        writes, [&](const auto& write) { return timeline.stepOf(write.node().effect) < time; });
    // What the cluster's other blocks wrote to shared memory has come by the barrier before the load that finds it.
    const bool isShared = stage.arrays[location.target].space == Array::Space::Shared;
    if (isShared && next != writes.end() && memory.handoverTo(next->node(), location.offset) &&
        timeline.startOfRound(timeline.stepOf(next->node().effect)) <= time)
        return next->node();
    if (next != writes.begin()) return std::prev(next)->node();
    if (isShared) return std::nullopt;
    // What an earlier block left was there all along, though only a later load shows it.
    const Handover* handover = writes.empty() ? nullptr : memory.handoverTo(writes.front().node(), location.offset);
    return handover && handover->block < block.block ? std::optional(writes.front().node()) : std::nullopt;
}

Reading Replay::read(const Location& location, std::int64_t bytes, Time time) const {
    using enum Reading::State;
    const bool isArray = location.kind == Location::Kind::Array;
    if (location.kind == Location::Kind::Nowhere || location.offset < 0 || bytes > 8 ||
        (isArray && location.offset + bytes > stage.arrays[location.target].bytes))
        return {};

    Reading reading{Known};
    if (location.kind == Location::Kind::Constant) {
        const std::string& constant = script.variables[location.target].constant;
        if (location.offset + bytes > std::ssize(constant)) return {};
        constant.copy(reinterpret_cast<char*>(&reading.bits), bytes, location.offset);
        return reading;
    }

    for (std::int64_t done = 0; done < bytes;) {
        const std::int64_t offset = location.offset + done;
        std::int64_t size =
            isArray ? memory.pieceBytes(location.target) - offset % memory.pieceBytes(location.target) : 1;
        Bits piece = 0;
        if (const auto writer = writerOf(location + done, time)) {
            const Effect& effect = block.effects[writer->effect];
            const std::int64_t skipped = offset - block.placeOf(effect, writer->lane);
            piece = block.valueOf(effect, writer->lane) >> 8 * (skipped & 7);
            // Only a variable in memory can have had a part of it written since.
            if (!isArray && block.holders[location.target].address == 0) size = sizeOf(effect.element) - skipped;
            reading.writer = std::max(reading.writer, writer);
        } else if (!isArray || stage.arrays[location.target].isOwnShared() ||
                   stage.arrays[location.target].space == Array::Space::Heap) {
            return {Unset};
        } else if (const std::string& before = stage.arrays[location.target].before; !before.empty()) {
            before.copy(reinterpret_cast<char*>(&piece), size, offset);
        } else {
            return {};
        }
        size = std::min(size, bytes - done);
        reading.bits |= lowBits(piece, 8 * static_cast<int>(size)) << 8 * done;
        done += size;
    }
    return reading;
}

Location Replay::locate(Bits address, Index frame, int thread) const {
    for (; frame != none; frame = block.frames[frame].caller)
        for (Index number = 0; const Holder& holder : block.holders) {
            if (holder.frame == frame && holder.address != 0 && holder.variable >= 0 &&
                address - holder.address < static_cast<Bits>(type(script.variables[holder.variable].type).bytes))
                return {Location::Kind::Variable, number, static_cast<std::int64_t>(address - holder.address), thread};
            ++number;
        }

    for (Index number = 0; const Array& array : stage.arrays) {
        if (array.rank >= 0 && address - array.address <= static_cast<Bits>(array.bytes))
            return {Location::Kind::Array, arrayFor(block.block, number),
                    static_cast<std::int64_t>(address - array.address), thread};
        ++number;
    }

    // The simulator leaves wide gaps between arrays, so a stray pointer still names the one that it came from.
    for (Index number = 0; const Array& array : stage.arrays) {
        const Bits reach = Bits{1} << (array.space == Array::Space::Shared ? 22 : 34);
        if (array.address != 0 && address - array.address + reach < 2 * reach)
            return {Location::Kind::Array, number, static_cast<std::int64_t>(address - array.address), thread};
        ++number;
    }
    return {};
}

Index Replay::arrayFor(std::int64_t other, Index array) const {
    const Array& own = stage.arrays[array];
    const int owner = own.rank < 0 ? stage.shape.rankOf(block.block) : own.rank;
    const int rank = owner == stage.shape.rankOf(other) ? -1 : owner;
    const auto found = std::ranges::find_if(stage.arrays, [&](const Array& it) {
        return own.space == Array::Space::Shared && it.space == own.space && it.symbol == own.symbol && it.rank == rank;
    });
    return found == stage.arrays.end() ? array : static_cast<Index>(found - stage.arrays.begin());
}

Location Replay::locationOf(int variable, Index frame, int thread) const {
    if (!script.variables[variable].isFollowed) return {};
    if (!script.variables[variable].constant.empty()) return {Location::Kind::Constant, static_cast<Index>(variable)};
    return {Location::Kind::Variable, variables.holderOf(frame, variable), 0, thread};
}

Location Replay::locationOf(Node node) const {
    const Effect& effect = block.effects[node.effect];
    if (!effect.isOfMemory() && effect.kind != Effect::Kind::Assign) return {};
    return {effect.isOfMemory() ? Location::Kind::Array : Location::Kind::Variable, effect.target,
            block.placeOf(effect, node.lane), timeline.threadOf(node)};
}

} // namespace gg::steps
