// Loads, stores and atomics.
#include "core/base/error.h"
#include "core/sim/access.h"
#include "core/sim/actions.h"
#include "core/sim/tracing/block_tracer.h"

#include <cmath>

namespace gg::sim {
namespace {

/// Takes the modifiers that only tune caches or order accesses. Returns whether other threads are meant to see this
/// one.
bool takeOrdering(Form& form) {
    takeCacheHints(form);
    for (const char* hint :
         {".ca", ".cg", ".cs", ".lu", ".cv", ".wb", ".wt", ".nc", ".weak", ".mmio", ".cta", ".cluster", ".gpu", ".sys"})
        form.take(hint);
    return form.takeOneOf({".volatile", ".relaxed", ".acquire", ".release", ".acq_rel"}) >= 0;
}

void noteSharing(Form& form, Access& access, Sharing sharing) {
    access.sharing = sharing;
    if (!form.writes.empty()) access.result = form.writes[0];
    if (access.use != Use::Store) form.waits = Form::Waits::Often;
    if (access.space == Space::Global || access.space == Space::Generic) form.symbols.program.blocksInteract = true;
}

void noteCost(Form& form, const Access& access, bool isAwaited) {
    const bool isNear =
        (access.space == Space::Shared && !access.isOfCluster) || access.space == Space::Local || !access.isCounted;
    form.cost = {form.isWidened ? 0.0F : 1.0F, isAwaited && isNear ? 28.0F : 4.0F, isAwaited && !isNear ? 1.0F : 0.0F};
}

Bits loadBits(const char* place, int bytes) {
    Bits value = 0;
    std::memcpy(&value, place, bytes);
    return value;
}

/// A kernel's parameters are known by now, so loading one is copying a constant.
Action loadArgument(Form& form, const Access& access, Bits address, Slot target) {
    const Region& region = *form.symbols.memory.regionAt(address);
    if (access.offset > region.size || access.offset + access.bytes > region.size)
        throw Refusal("an offset outside its parameter");
    form.costs(0.1F, 0);
    const auto value = static_cast<Bits>(form.type().whole(loadBits(region.bytes + access.offset, access.bytes)));
    return withUnsignedType({Type::Kind::Untyped, target.bits}, [&]<class T>(T) {
        return vectorized<T, T>(target, {target}, [value](T) { return value; });
    });
}

/// A quick load for requests in which each row of lanes reads one element or consecutive ones. Going lane by lane takes
/// several times as long.
template <class T> void loadRuns(Lanes<T>& values, const T* first, const Pattern& pattern) {
    for (int lane = 0; lane < laneCount; lane += Pattern::run) {
        const T* place = std::bit_cast<const T*>(std::bit_cast<Bits>(first) + pattern.distances[lane]);
        if (pattern.runStep == 0)
            std::fill_n(&values[lane], Pattern::run, T{*place});
        else
            std::memcpy(&values[lane], place, Pattern::run * sizeof(T));
    }
}

/// The type of each register that is moved, and how many there are.
std::pair<Type, std::size_t> takeElements(Form& form) {
    if (form.type() == b128) return {b64, 2};
    return {form.type(), 1U << (form.takeOneOf({".v2", ".v4", ".v8"}) + 1)};
}

Action loadOrStore(Form& form, bool loads) {
    const bool isShared = takeOrdering(form);
    const auto elements = takeElements(form);
    const Type type = elements.first;
    const int size = type.width() / 8;
    const auto slots = loads ? form.outAll(form.operand(0)) : form.inAll(form.operand(1), type);
    if (slots.size() != elements.second) throw Refusal("a vector of another length");
    const ptx::Operand& address = form.operand(loads ? 1 : 0);
    Access access(form, address, size * static_cast<int>(slots.size()), loads ? Use::Load : Use::Store);
    // In shared memory, a vector is mostly neighbouring elements that the compiler has put together.
    if (access.space == Space::Shared) access.elementBytes = size;
    if (!loads) access.stored = slots;
    if (isShared) noteSharing(form, access, Sharing::Volatile);
    noteCost(form, access, loads);
    const Symbol* named = form.symbols.find(address.parts[0].text, form.routine);
    if (loads && named && named->kind == Symbol::Kind::Argument && slots.size() == 1)
        return loadArgument(form, access, named->value, slots[0]);

    if (std::ranges::any_of(slots, [&](Slot slot) { return slot.bits != type.width(); })) {
        return [=](Warp& warp, Mask lanes) {
            const auto places = access.locate(warp, lanes);
            forEachLane(lanes, [&](int lane) {
                for (char* place = places[lane]; const Slot slot : slots) {
                    const Bits value = loads ? loadBits(place, size) : warp.get(slot, lane);
                    if (loads)
                        warp.set(slot, lane, type.isSigned() ? signExtended(value, type.bits) : value);
                    else
                        std::memcpy(place, &value, size);
                    place += size;
                }
            });
        };
    }
    return withUnsignedType(type, [&]<class T>(T) {
        return withBestInstructions([=](Warp& warp, Mask lanes) {
            const auto places = access.locate(warp, lanes);
            const bool isRow = places.pattern.step == sizeof(T);
            const bool hasRuns = places.pattern.runStep == 0 || places.pattern.runStep == sizeof(T);
            for (std::size_t k = 0; k < slots.size(); ++k) {
                T* first = std::bit_cast<T*>(places.first) + k;
                const auto at = [first, &distances = places.pattern.distances](int lane) -> T& {
                    return *std::bit_cast<T*>(std::bit_cast<Bits>(first) + distances[lane]);
                };
                const auto& values = warp.read<T>(slots[k]);
                if (loads && isRow)
                    warp.write<T>(slots[k], allLanes, [=](int lane) { return first[lane]; });
                else if (loads && hasRuns)
                    loadRuns<T>(warp.whole<T>(slots[k]), first, places.pattern);
                else if (loads)
                    warp.write<T>(slots[k], lanes, at);
                else if (isRow)
                    std::memcpy(first, &values, sizeof values);
                else
                    forEachLane(lanes, [&](int lane) { at(lane) = values[lane]; });
            }
        });
    });
}

/// From the old value and the instruction's operand to the new value.
LaneFunction takeAtomicOperation(Form& form, const Type& type, Space space) {
    form.take(".noftz");
    if (const int operation = type.isReal() ? form.takeOneOf({".add", ".min", ".max"}) : -1; operation >= 0) {
        return [=, flushes = type.bits == 32 && space != Space::Shared](const Operands& x) {
            Bits packed = 0;
            for (int shift = 0; shift < type.width(); shift += type.bits) {
                const auto a = static_cast<double>(realOf(x[0] >> shift, type, flushes));
                const auto b = static_cast<double>(realOf(x[1] >> shift, type, flushes));
                const double result =
                    operation == 0 ? a + b : std::array{std::fmin(a, b), std::fmax(a, b)}[operation - 1];
                packed |= bitsOf(result, type, Rounding::Nearest, flushes) << shift;
            }
            return packed;
        };
    }
    const int operation =
        form.takeOneOf({".add", ".and", ".or", ".xor", ".exch", ".min", ".max", ".inc", ".dec", ".cas"});
    if (operation < 0 || type.isReal()) throw Refusal("this operation");
    return [=](const Operands& x) {
        const auto old = type.whole(x[0]);
        const auto b = type.whole(x[1]);
        return static_cast<Bits>(std::array{old + b, old & b, old | b, old ^ b, b, std::min(old, b), std::max(old, b),
                                            old >= b ? 0 : old + 1, old == 0 || old > b ? b : old - 1, b}[operation]);
    };
}

/// Blocks that use atomics run on one thread, so no host atomics are needed.
Action atomic(Form& form) {
    takeOrdering(form);
    const std::size_t first = form.is("atom") ? 1 : 0;
    const auto elements = takeElements(form);
    const Type type = elements.first;
    const int size = type.width() / 8;
    Access access(form, form.operand(first), size * static_cast<int>(elements.second), Use::Atomic);
    access.isCombined = !type.isReal() && !form.symbols.varying.contains(access.base.word);
    const bool sums = std::ranges::any_of(form.instruction.modifiers, [](const auto& name) {
        return name == ".add" || name == ".inc" || name == ".dec";
    });
    const bool compares = std::ranges::count(form.instruction.modifiers, ".cas") > 0;
    const bool returns = first == 1 && form.operand(0).text != "_";
    if (first == 1) form.takeOperand(form.operand(0));
    const auto targets = returns ? form.outAll(form.operand(0)) : std::vector<Slot>(elements.second);
    const auto compared = compares ? form.inAll(form.operand(first + 1), type) : std::vector<Slot>();
    const auto values = form.inAll(form.operand(first + (compares ? 2 : 1)), type);
    if (targets.size() != elements.second || values.size() != elements.second)
        throw Refusal("a vector of another length");
    noteSharing(form, access, sums ? Sharing::Sum : Sharing::Attempt);
    noteCost(form, access, form.is("atom"));
    return [=, function = takeAtomicOperation(form, type, access.space)](Warp& warp, Mask lanes) {
        const auto places = access.locate(warp, lanes);
        forEachLane(lanes, [&](int lane) {
            std::array<Bits, mostVectorLength> olds; // NOLINT(*-member-init): filled below
            bool stores = true;
            for (std::size_t k = 0; k < values.size(); ++k) olds[k] = loadBits(places[lane] + k * size, size);
            for (std::size_t k = 0; k < std::min(compared.size(), values.size()); ++k)
                stores = stores && olds[k] == lowBits(warp.get(compared[k], lane), 8 * size);
            for (std::size_t k = 0; k < values.size(); ++k) {
                const Bits updated = stores ? function({olds[k], warp.get(values[k], lane)}) : olds[k];
                std::memcpy(places[lane] + k * size, &updated, size);
                if (warp.block.tracer) warp.block.tracer->noteAtomic(lane, k, {olds[k], updated, stores});
            }
            for (std::size_t k = 0; k < values.size(); ++k) warp.set(targets[k], lane, olds[k]);
        });
    };
}

} // namespace

Action decodeMemory(Form& form) {
    if (form.is("ld", "ldu", "st")) return loadOrStore(form, !form.is("st"));
    return form.is("atom", "red") ? atomic(form) : nullptr;
}

} // namespace gg::sim
