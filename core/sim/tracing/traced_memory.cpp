// How values pass through loads, stores, atomics and the instructions that move many at once.
#include "core/sim/tracing/block_tracer.h"

namespace gg::sim {
namespace {

using PlaceKind = ArrayMap::Place::Kind;
constexpr int textureChannels = 4;

/// What memory holds now, so many bytes on from each lane's place.
Lanes<Bits> valuesAt(const Lanes<Bits>& places, Mask lanes, int skipped, Element element) {
    Lanes<Bits> values{};
    const auto bytes = sizeOf(element);
    forEachLane(lanes, [&](int lane) {
        std::memcpy(&values[lane], std::bit_cast<const char*>(places[lane]) + skipped, bytes);
    });
    return values;
}

} // namespace

void BlockTracer::noteAccess(const Access& access, Mask lanes, const Lanes<Bits>& addresses,
                             const Lanes<Bits>& places) {
    if (access.sharing != Sharing::Signal) touches_.push_back({&access, access.bytes, lanes, addresses, places});
}

void BlockTracer::noteAtomic(int lane, std::size_t element, const Update& update) {
    olds_[element][lane] = update.old;
    updates_[element][lane] = update.updated;
    if (update.isStored) storers_ |= laneBits[lane];
}

void BlockTracer::noteTexel(int lane, unsigned corner, int channel, const Texel& texel) {
    const std::size_t tap = corner * textureChannels + channel;
    touches_.resize(std::max(touches_.size(), tap + 1));
    Touch& touch = touches_[tap];
    touch.bytes = texel.bytes;
    touch.lanes |= laneBits[lane];
    touch.addresses[lane] = texel.address;
    touch.places[lane] = std::bit_cast<Bits>(texel.place);
}

Sources* BlockTracer::localBytes(WarpFacts& facts, Bits offset, std::size_t bytes) {
    if (offset + bytes > facts.locals.size()) facts.locals.resize(offset + bytes);
    return facts.locals.data() + offset;
}

/// Calls `visit` with the lanes that are in one array, or at one offset of local memory or of a parameter. It gets
/// their first place, and each lane's offset.
void BlockTracer::forEachPlace(const Group& group, const Touch& touch, int skipped, const auto& visit) {
    Lanes<ArrayMap::Place> places;
    Lanes<Bits> offsets{};
    const Mask lanes = touch.lanes & group.lanes;
    forEachLane(lanes, [&](int lane) {
        places[lane] = context_.arrays.find(touch.addresses[lane] + skipped);
        offsets[lane] = places[lane].offset;
    });
    const auto keyOf = [&](int lane) {
        const auto& [kind, array, offset] = places[lane];
        return std::tuple(kind, array, kind == PlaceKind::Array ? 0 : offset);
    };
    forEachGroup(lanes, keyOf, [&](const auto&, Mask same) {
        visit(Group{group.warp, group.facts, group.flow, group.frame, same}, places[firstLane(same)], offsets);
    });
}

/// Adds what was loaded to `into`.
void BlockTracer::load(const Group& group, const Touch& touch, int skipped, Element element, Sources& into) {
    const auto bytes = static_cast<int>(sizeOf(element));
    forEachPlace(
        group, touch, skipped, [&](const Group& part, const ArrayMap::Place& place, const Lanes<Bits>& offsets) {
            if (place.kind == PlaceKind::Parameter) return loadParameter(part, place, bytes, into);
            if (place.kind == PlaceKind::Local) {
                Mask verbatim = part.lanes;
                for (const Sources& byte : std::span(localBytes(part.facts, place.offset, bytes), bytes)) {
                    into.add(byte, part.lanes);
                    into.set |= byte.set & part.lanes;
                    verbatim &= byte.verbatim;
                }
                into.verbatim |= verbatim;
                return;
            }

            const auto values = valuesAt(touch.places, part.lanes, skipped, element);
            const Sources& choosers =
                touch.access ? sourcesOf(part, touch.access->base) : sourcesOfAll(part, part.flow.sources);
            const steps::Effect effect{
                .target = place.array, .lanes = part.lanes, .kind = steps::Effect::Kind::Load, .element = element};
            const steps::Index number =
                journal.add(part.warp.index, effect, {.values = &values, .places = &offsets, .choosers = &choosers});
            forEachLane(part.lanes, [&](int lane) { noteHandovers(number, place.array, lane, offsets[lane], bytes); });
            into.add({number, part.lanes});
            into.set |= part.lanes;
            into.verbatim |= part.lanes;
        });
}

void BlockTracer::loadParameter(const Group& group, const ArrayMap::Place& place, int bytes, Sources& into) {
    const auto& effects = group.facts.parameters[place.array];
    for (std::size_t at = place.offset; at < std::min<std::size_t>(place.offset + bytes, effects.size()); ++at)
        into.add({effects[at], group.lanes});
    into.set |= group.lanes;
    into.verbatim |= group.lanes;
}

/// Without `values`, they are taken from memory.
void BlockTracer::store(const Group& group, const Touch& touch, int skipped, Element element, const Lanes<Bits>* values,
                        const Sources& from) {
    const Lanes<Bits> stored = values ? *values : valuesAt(touch.places, touch.lanes, skipped, element);
    const Sources& choosers = sourcesOf(group, touch.access->base);
    forEachPlace(
        group, touch, skipped, [&](const Group& part, const ArrayMap::Place& place, const Lanes<Bits>& offsets) {
            if (place.kind == PlaceKind::Local) storeLocal(part, place.offset, element, stored, from, choosers);
            if (place.kind != PlaceKind::Array) return;
            const steps::Effect effect{
                .target = place.array, .lanes = part.lanes, .kind = steps::Effect::Kind::Store, .element = element};
            const steps::Index number = journal.add(part.warp.index, effect, {&stored, &offsets, &from, &choosers});
            forEachLane(part.lanes, [&](int lane) {
                noteWriter(number, place.array, lane, offsets[lane], static_cast<int>(sizeOf(element)));
            });
        });
}

void BlockTracer::storeLocal(const Group& group, std::uint32_t offset, Element element, const Lanes<Bits>& values,
                             const Sources& from, const Sources& choosers) {
    const std::span bytes(localBytes(group.facts, offset, sizeOf(element)), sizeOf(element));
    for (Sources& byte : bytes) byte.take(from, group.lanes);

    // Through a pointer, it may be a caller's variable.
    steps::Index frame = group.frame;
    while (frames_[frame].base > offset) frame = journal.steps.frames[frame].caller;
    const Bits base = frames_[frame].base;
    const Mask lanes = group.lanes & from.set;
    for (const auto& [start, size, variable] : context_.flows.variablesOf(frames_[frame].routine)) {
        if (offset - base - start >= size || lanes == 0) continue;
        const steps::Holder holder{frame, script_.variables[variable].scope, variable, localBase + base + start};
        const steps::Effect effect{.place = static_cast<std::uint32_t>(offset - base - start),
                                   .target = journal.numberOf(holder),
                                   .lanes = lanes,
                                   .element = element};
        journal.steps.holders[effect.target].address = holder.address; // A parameter had none at first.
        const steps::Index number =
            journal.add(group.warp.index, effect, {.values = &values, .sources = &from, .choosers = &choosers});
        for (Sources& byte : bytes) byte.become(number, lanes);
    }
}

void BlockTracer::noteHandovers(steps::Index load, steps::Index array, int lane, std::uint32_t offset, int bytes) {
    const auto [writers, number] = context_.writersOf(journal.steps.block, array);
    if (!writers) return;
    writers->forEachPiece(number, offset, bytes, [&](std::uint32_t at, int size, const Writers::Stamp& stamp) {
        if (stamp.block == journal.steps.block) return;
        if (context_.skipsEarlierBlocks) throw NeedsEarlierBlocks();
        if (stamp.block == steps::none) return;
        const auto narrow = [](auto value) { return static_cast<std::uint8_t>(value); };
        journal.add({load, at, stamp.block, stamp.node == steps::none ? steps::none : stamp.node / laneCount,
                     narrow(lane), narrow(stamp.node % laneCount), narrow(size)});
    });
}

void BlockTracer::noteWriter(steps::Index store, steps::Index array, int lane, std::uint32_t offset, int bytes) {
    if (const auto [writers, number] = context_.writersOf(journal.steps.block, array); writers)
        writers->note(number, offset, bytes,
                      {static_cast<std::uint32_t>(journal.steps.block), store * laneCount + lane});
}

void BlockTracer::loadRegisters(const Group& group) {
    const Flow& flow = group.flow;
    const auto bytes = static_cast<int>(sizeOf(flow.element));
    for (int skipped = 0; const Slot result : flow.results) {
        loaded_.clear();
        if (flow.kind == Flow::Kind::Parameter)
            loadParameter(group, context_.arrays.find(flow.address + skipped), bytes, loaded_);
        else
            load(group, touches_.at(0), skipped, flow.element, loaded_);
        setResult(group, result, loaded_, group.lanes);
        if (flow.kind == Flow::Kind::Parameter && result.bits != 0)
            registerOf(group, context_.flows.numberOf(result)).isNamed = !loaded_.links.empty();
        skipped += bytes;
    }
}

void BlockTracer::storeRegisters(const Group& group) {
    const Touch& touch = touches_.at(0);
    for (int skipped = 0; const Slot slot : touch.access->stored) {
        Lanes<Bits> values{};
        forEachLane(group.lanes, [&](int lane) { values[lane] = group.warp.get(slot, lane); });
        store(group, touch, skipped, group.flow.element, &values, sourcesOf(group, slot));
        skipped += static_cast<int>(sizeOf(group.flow.element));
    }
}

void BlockTracer::update(const Group& group, std::size_t element) {
    using enum steps::Effect::Kind;
    const Flow& flow = group.flow;
    const Touch& touch = touches_.at(0);
    const auto bytes = static_cast<int>(sizeOf(flow.element));
    const int skipped = static_cast<int>(element) * bytes;
    forEachPlace(
        group, touch, skipped, [&](const Group& part, const ArrayMap::Place& place, const Lanes<Bits>& offsets) {
            if (place.kind != PlaceKind::Array) return;
            const int warp = part.warp.index;
            const Sources& choosers = sourcesOf(part, touch.access->base);
            steps::Effect effect{.target = place.array, .lanes = part.lanes, .kind = Fetch, .element = flow.element};
            const steps::Index fetch =
                journal.add(warp, effect, {.values = &olds_[element], .places = &offsets, .choosers = &choosers});

            effect.kind = Store;
            effect.lanes &= storers_;
            loaded_.clear();
            if (flow.keepsOld) loaded_.add({fetch, part.lanes});
            loaded_.add(sourcesOf(part, flow.sources[element]), part.lanes);
            journal.add(warp, effect, {&updates_[element], &offsets, &loaded_, &choosers});

            forEachLane(part.lanes, [&](int lane) {
                noteHandovers(fetch, place.array, lane, offsets[lane], bytes);
                if (hasLane(effect.lanes, lane)) noteWriter(fetch + 1, place.array, lane, offsets[lane], bytes);
            });
            if (element < flow.results.size()) setResult(part, flow.results[element], fetch, part.lanes);
        });
}

/// A copy's loads and stores come in pairs. A store that has no load has filled in zeros.
void BlockTracer::copy(const Group& group) {
    Touch from;
    for (const Touch& touch : touches_) {
        if (touch.access->use == Use::Load)
            from = touch;
        else
            copyPieces(group, std::exchange(from, {}), touch);
    }
}

void BlockTracer::copyPieces(const Group& group, const Touch& from, const Touch& to) {
    const int known =
        from.lanes == 0
            ? 0
            : context_.arrays.elementBytes(context_.arrays.find(from.addresses[firstLane(from.lanes)]).array);
    const int size = std::min(known > 0 ? known : 4, to.bytes);
    for (int skipped = 0; skipped < to.bytes; skipped += size) {
        loaded_.clear();
        load(group, from, skipped, wholeElementOf(size), loaded_);
        store(group, to, skipped, wholeElementOf(size), nullptr, loaded_);
    }
}

void BlockTracer::sample(const Group& group) {
    for (std::size_t channel = 0; channel < group.flow.results.size(); ++channel) {
        loaded_.clear();
        for (std::size_t tap = channel; tap < touches_.size(); tap += textureChannels)
            load(group, touches_[tap], 0, wholeElementOf(touches_[tap].bytes), loaded_);
        loaded_.set = allLanes;
        loaded_.verbatim = 0;
        setResult(group, group.flow.results[channel], loaded_, group.lanes);
    }
}

void BlockTracer::blend(Warp& warp) {
    WarpFacts& facts = warps_[warp.index];
    const Group group{warp, facts, context_.flows[warp.pc - 1], facts.frames[0], allLanes};
    const auto forEachElement = [&](Use use, const auto& visit) {
        for (const Touch& touch : touches_) {
            if (!touch.access || touch.access->use != use) continue;
            const int size = touch.access->elementBytes;
            for (int skipped = 0; skipped < touch.bytes; skipped += size) visit(touch, skipped, wholeElementOf(size));
        }
    };

    loaded_.clear();
    forEachElement(Use::Load, [&](const Touch& touch, int skipped, Element element) {
        load(group, touch, skipped, element, loaded_);
    });
    if (loaded_.links.empty() || group.flow.keepsOld)
        for (const Slot slot : group.flow.sources) loaded_.add(sourcesOf(group, slot), allLanes);
    const steps::Effect mixed{.place = allLanes, .lanes = allLanes, .kind = steps::Effect::Kind::Blend};
    loaded_.become(journal.add(warp.index, mixed, {.sources = &loaded_}), allLanes);
    loaded_.verbatim = 0;
    setResults(group, loaded_);
    forEachElement(Use::Store, [&](const Touch& touch, int skipped, Element element) {
        store(group, touch, skipped, element, nullptr, loaded_);
    });
    touches_.clear();
}

} // namespace gg::sim
