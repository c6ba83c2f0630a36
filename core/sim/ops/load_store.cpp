// ld and st.
#include "core/sim/ops/load_store.h"

#include "core/base/error.h"
#include "core/sim/actions.h"

namespace gg::sim {
namespace {

/// A kernel's parameters stay as they are for the whole launch.
Action loadArgument(Form& form, const Access& access, Bits address, Slot target) {
    const Region& region = *form.symbols.memory.regionAt(address);
    if (access.offset > region.size || access.offset + access.bytes > region.size)
        throw Refusal("an offset outside its parameter");
    form.costs(0.1F, 0);
    form.reach = Op::Reach::Registers;
    return withUnsignedType({Type::Kind::Untyped, target.bits}, [&]<class T>(T) {
        return withBestInstructions([target, place = region.bytes + access.offset, bytes = access.bytes,
                                     extend = Extension<Bits>(form.type())](Warp& warp, Mask lanes) {
            warp.write<T>(target, lanes,
                          [value = static_cast<T>(extend(loadBits(place, bytes)))](int) { return value; });
        });
    });
}

/// Calls `visit` with the first lane of each run that is active, and with that lane's place.
template <class Stored> void forEachRun(const Places& places, Mask lanes, Bits offset, const auto& visit) {
    for (int lane = 0; lane < laneCount; lane += Pattern::run)
        if (hasLane(lanes, lane)) visit(lane, reinterpret_cast<Stored*>(places[lane] + offset));
}

/// `offset` is that of the element in its vector. Going lane by lane takes several times as long as the other ways.
template <class Stored, class Held> void loadInto(Lanes<Held>& values, const Places& places, Mask lanes, Bits offset) {
    const auto copy = [&](int lane, const Stored* from, auto length) { copyLanes<length>(&values[lane], from); };
    const auto loadLane = [&](int lane) {
        values[lane] = static_cast<Held>(*reinterpret_cast<const Stored*>(places[lane] + offset));
    };
    if (places.layout == Pattern::Layout::Row)
        copy(0, std::bit_cast<const Stored*>(places.first), std::integral_constant<int, laneCount>());
    else if (places.layout == Pattern::Layout::Runs)
        forEachRun<Stored>(places, lanes, offset, [&](int lane, const Stored* from) {
            copy(lane, from, std::integral_constant<int, Pattern::run>());
        });
    else if (places.layout == Pattern::Layout::Repeats)
        forEachRun<Stored>(places, lanes, offset, [&](int lane, const Stored* from) {
            std::fill_n(&values[lane], Pattern::run, static_cast<Held>(*from));
        });
    else if (lanes == allLanes)
        for (int lane = 0; lane < laneCount; ++lane) loadLane(lane);
    else
        forEachLane(lanes, loadLane);
}

template <class Stored, class Held>
void storeFrom(const Lanes<Held>& values, const Places& places, Mask lanes, Bits offset) {
    const auto copy = [&](int lane, Stored* to, auto length) { copyLanes<length>(to, &values[lane]); };
    if (places.layout == Pattern::Layout::Row)
        copy(0, std::bit_cast<Stored*>(places.first), std::integral_constant<int, laneCount>());
    else if (places.layout == Pattern::Layout::Runs)
        forEachRun<Stored>(places, lanes, offset,
                           [&](int lane, Stored* to) { copy(lane, to, std::integral_constant<int, Pattern::run>()); });
    else
        forEachLane(lanes, [&](int lane) {
            *reinterpret_cast<Stored*>(places[lane] + offset) = static_cast<Stored>(values[lane]);
        });
}

/// One word for each lane is what kernels move most.
template <class Address> Action moveWord(const Access& access, Slot slot) {
    return withBestInstructions([=](Warp& warp, Mask lanes) {
        const Places places = access.locateInline(warp, lanes, warp.read<Address>(access.base));
        if (access.space == Space::Shared) access.remember(warp, lanes, places);
        if (access.use == Use::Load)
            loadInto<Mask>(warp.whole<Mask>(slot), places, lanes, 0);
        else
            storeFrom<Mask>(warp.read<Mask>(slot), places, lanes, 0);
    });
}

/// Repeats a known request, or else leaves it to `general`.
template <Use How> Action moveKnownWord(const Access& access, Slot slot, Action general) {
    return withBestInstructions([number = access.number, slot, general = std::move(general)](Warp& warp, Mask lanes) {
        const KnownRequest& known = warp.known[number];
        Block& block = warp.block;
        if (known.lanes != lanes || block.isLookedAt) return general(warp, lanes);
        block.tally.wavefronts += known.wavefronts;
        if (block.checks) block.checks->repeatShared(warp, known.habit);
        if (known.total) known.total->add({0, 0, 1, std::popcount(lanes), known.cost, known.need});
        warp.busy |= lanes;
        Mask* values = warp.whole<Mask>(slot).data();
        for (char* place : known.runs) {
            Mask* const own = std::exchange(values, values + Pattern::run);
            auto* const words = reinterpret_cast<Mask*>(place);
            if (!place) continue;
            if (How == Use::Store)
                copyLanes<Pattern::run>(words, own);
            else if (known.repeats)
                std::fill_n(own, Pattern::run, Mask{*words});
            else
                copyLanes<Pattern::run>(own, words);
        }
    });
}

template <class Stored, class Held> Action moveElements(const Access& access, const std::vector<Slot>& slots) {
    return withBestInstructions([=](Warp& warp, Mask lanes) {
        Places places = access.locate(warp, lanes);
        // The lanes' vectors follow each other, but the elements that go to one register do not.
        if (slots.size() > 1 && places.layout != Pattern::Layout::Repeats) places.layout = Pattern::Layout::Scattered;
        for (std::size_t k = 0; k < slots.size(); ++k) {
            if (access.use == Use::Load)
                loadInto<Stored>(warp.whole<Held>(slots[k]), places, lanes, k * sizeof(Stored));
            else
                storeFrom<Stored>(warp.read<Held>(slots[k]), places, lanes, k * sizeof(Stored));
        }
    });
}

/// For any mixture of types and registers.
Action moveLaneByLane(const Access& access, const std::vector<Slot>& slots, const Type& type) {
    return [=, size = type.width() / 8](Warp& warp, Mask lanes) {
        const auto places = access.locate(warp, lanes);
        forEachLane(lanes, [&](int lane) {
            for (char* place = places[lane]; const Slot slot : slots) {
                if (access.use == Use::Store)
                    storeBits(place, warp.get(slot, lane), size);
                else
                    warp.set(slot, lane,
                             type.isSigned() ? signExtended(loadBits(place, size), type.bits) : loadBits(place, size));
                place += size;
            }
        });
    };
}

Action moveRegisters(const Access& access, const std::vector<Slot>& slots, const Type& type) {
    const int held = std::ranges::count(slots, slots[0].bits, &Slot::bits) == std::ssize(slots) ? slots[0].bits : 0;
    const int stored = type.width();
    if (held == 32 && stored == 32 && slots.size() == 1) {
        Action general =
            access.base.bits == 64 ? moveWord<Bits>(access, slots[0]) : moveWord<std::uint32_t>(access, slots[0]);
        if (access.space != Space::Shared) return general;
        return access.use == Use::Load ? moveKnownWord<Use::Load>(access, slots[0], general)
                                       : moveKnownWord<Use::Store>(access, slots[0], general);
    }
    if (held == stored) return withUnsignedType(type, [&]<class T>(T) { return moveElements<T, T>(access, slots); });
    if (held == 64 && stored == 32 && type.isSigned()) return moveElements<std::int32_t, Bits>(access, slots);
    if (held == 32 && stored == 16 && !type.isSigned()) return moveElements<std::uint16_t, Mask>(access, slots);
    if (held == 32 && stored == 8 && !type.isSigned()) return moveElements<std::uint8_t, Mask>(access, slots);
    return moveLaneByLane(access, slots, type);
}

Action loadOrStore(Form& form, bool loads) {
    const bool isShared = takeOrdering(form);
    const auto [type, length] = takeElements(form);
    const int size = type.width() / 8;
    const auto slots = loads ? form.outAll(form.operand(0)) : form.inAll(form.operand(1), type);
    if (slots.size() != length) throw Refusal("a vector of another length");
    const ptx::Operand& address = form.operand(loads ? 1 : 0);
    Access access(form, address, size * static_cast<int>(slots.size()), loads ? Use::Load : Use::Store);
    // In shared memory, a vector is mostly neighbouring elements that the compiler has put together.
    if (access.space == Space::Shared) access.elementBytes = size;
    if (!loads) access.stored = slots;
    if (isShared) noteSharing(form, access, Sharing::Volatile);
    if (isShared && mayBeGlobal(access)) form.symbols.program.blocksInteract = true;
    noteCost(form, access, loads);
    const Symbol* named = form.symbols.find(address.parts[0].text, form.routine);
    if (loads && named && named->kind == Symbol::Kind::Argument && slots.size() == 1)
        return loadArgument(form, access, named->value, slots[0]);
    return moveRegisters(access, slots, type);
}

} // namespace

bool takeOrdering(Form& form) {
    takeCacheHints(form);
    for (const char* hint :
         {".ca", ".cg", ".cs", ".lu", ".cv", ".wb", ".wt", ".nc", ".weak", ".mmio", ".cta", ".cluster", ".gpu", ".sys"})
        form.take(hint);
    return form.takeOneOf({".volatile", ".relaxed", ".acquire", ".release", ".acq_rel"}) >= 0;
}

std::pair<Type, std::size_t> takeElements(Form& form) {
    if (form.type() == b128) return {b64, 2};
    return {form.type(), 1U << (form.takeOneOf({".v2", ".v4", ".v8"}) + 1)};
}

void noteSharing(Form& form, Access& access, Sharing sharing) {
    access.sharing = sharing;
    if (!form.writes.empty()) access.result = form.writes[0];
    if (access.use != Use::Store) form.waits = Form::Waits::Often;
}

void noteCost(Form& form, const Access& access, bool isAwaited) {
    const bool isNear =
        (access.space == Space::Shared && !access.isOfCluster) || access.space == Space::Local || !access.isCounted;
    form.cost = {form.machineBytes == 0 ? 0.0F : 1.0F, isAwaited && isNear ? 28.0F : 4.0F,
                 isAwaited && !isNear ? 1.0F : 0.0F};
}

Action decodeMemory(Form& form) {
    if (form.is("ld", "ldu", "st")) return loadOrStore(form, !form.is("st"));
    return form.is("atom", "red") ? decodeAtomic(form) : nullptr;
}

} // namespace gg::sim
