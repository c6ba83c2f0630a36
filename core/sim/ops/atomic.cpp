// atom and red.
#include "core/base/error.h"
#include "core/sim/actions.h"
#include "core/sim/ops/load_store.h"
#include "core/sim/ops/quick_reals.h"
#include "core/sim/tracing/block_tracer.h"

#include <cmath>

namespace gg::sim {
namespace {

/// Calls `make` with a function from the old value and the instruction's operand to the new value.
Action withAtomicOperation(Form& form, const Type& type, Space space, const auto& make) {
    form.take(".noftz");
    const bool flushes = type.bits == 32 && space != Space::Shared;
    // Nearly all atomics are sums.
    if (!type.isReal() && type.count == 1 && form.take(".add")) return make(std::plus<Bits>());
    if (type == f32 && form.take(".add"))
        return make([flush = Flush(flushes)](Bits old, Bits given) -> Bits {
            const auto real = [&](Bits bits) { return flush(std::bit_cast<float>(static_cast<std::uint32_t>(bits))); };
            return std::bit_cast<std::uint32_t>(canonical(flush(real(old) + real(given))));
        });
    using Operation = std::function<Bits(Bits, Bits)>;
    if (const int operation = type.isReal() ? form.takeOneOf({".add", ".min", ".max"}) : -1; operation >= 0) {
        return make(Operation([=](Bits old, Bits given) {
            Bits packed = 0;
            for (int shift = 0; shift < type.width(); shift += type.bits) {
                const auto a = static_cast<double>(realOf(old >> shift, type, flushes));
                const auto b = static_cast<double>(realOf(given >> shift, type, flushes));
                const double result =
                    operation == 0 ? a + b : std::array{std::fmin(a, b), std::fmax(a, b)}[operation - 1];
                packed |= bitsOf(result, type, Rounding::Nearest, flushes) << shift;
            }
            return packed;
        }));
    }
    const int operation = form.takeOneOf({".and", ".or", ".xor", ".exch", ".min", ".max", ".inc", ".dec", ".cas"});
    if (operation < 0 || type.isReal()) throw Refusal("this operation");
    return make(Operation([=](Bits bits, Bits given) {
        const auto old = type.whole(bits);
        const auto b = type.whole(given);
        return static_cast<Bits>(std::array{old & b, old | b, old ^ b, b, std::min(old, b), std::max(old, b),
                                            old >= b ? 0 : old + 1, old == 0 || old > b ? b : old - 1, b}[operation]);
    }));
}

struct AtomicOperands {
    Access access;
    int size; ///< Of one element
    std::vector<Slot> targets, compared, values;
};

/// Lane after lane. No other host thread uses these words, unless the launch is to be run again anyway.
Action atomicAtOnce(const AtomicOperands& operands, const auto& function) {
    return [=](Warp& warp, Mask lanes) {
        const auto& [access, size, targets, compared, values] = operands;
        const auto places = access.locate(warp, lanes);
        for (Mask left = lanes; left != 0; left &= left - 1) {
            const int lane = firstLane(left);
            std::array<Bits, mostVectorLength> olds; // NOLINT(*-member-init): filled below
            bool stores = true;
            for (std::size_t k = 0; k < values.size(); ++k) olds[k] = loadBits(places[lane] + k * size, size);
            for (std::size_t k = 0; k < std::min(compared.size(), values.size()); ++k)
                stores = stores && olds[k] == lowBits(warp.get(compared[k], lane), 8 * size);
            for (std::size_t k = 0; k < values.size(); ++k) {
                const Bits updated = stores ? function(olds[k], warp.get(values[k], lane)) : olds[k];
                storeBits(places[lane] + k * size, updated, size);
                if (warp.block.tracer) warp.block.tracer->noteAtomic(lane, k, {olds[k], updated, stores});
            }
            for (std::size_t k = 0; k < values.size(); ++k) warp.set(targets[k], lane, olds[k]);
        }
    };
}

/// The lanes whose addresses are in global memory.
Mask lanesInGlobal(const Warp& warp, const Access& access, Mask lanes) {
    if (access.space != Space::Generic) return access.space == Space::Global ? lanes : 0;
    return lanesWhere(lanes,
                      [&](int lane) { return warp.block.memory.regionAt(warp.get(access.base, lane)) != nullptr; });
}

/// For one element of four or eight bytes, if nothing reads the result.
template <class T> Action atomicInTurn(const AtomicOperands& operands, auto function) {
    const Update::Apply apply = [=](const Update& update) {
        const auto applyTo = [&](int lane) {
            T& word = *std::bit_cast<T*>(update.first + update.distances[lane]);
            word = static_cast<T>(function(word, reinterpret_cast<const T*>(update.values.data())[lane]));
        };
        if (update.lanes != allLanes) return forEachLane(update.lanes, applyTo);
#pragma GCC unroll 8
        for (int lane = 0; lane < laneCount; ++lane) applyTo(lane);
    };
    return withBestInstructions([=, access = operands.access, value = operands.values[0]](Warp& warp, Mask lanes) {
        const auto places = access.locate(warp, lanes);
        const auto fill = [&](Update& update, Mask some) {
            update.apply = &apply;
            update.lanes = some;
            update.first = places.first;
            copyLanes<laneCount>(update.distances.data(), places.distances.data());
            copyLanes<laneCount>(reinterpret_cast<T*>(update.values.data()), warp.read<T>(value).data());
        };
        const Mask held = lanesInGlobal(warp, access, lanes);
        if (held != 0) warp.block.updates.add([&](Update& update) { fill(update, held); });
        if (held == lanes) return;
        Update near; // NOLINT(*-member-init): filled below
        fill(near, lanes & ~held);
        apply(near);
    });
}

} // namespace

Action decodeAtomic(Form& form) {
    takeOrdering(form);
    const std::size_t first = form.is("atom") ? 1 : 0;
    const auto [type, length] = takeElements(form);
    const int size = type.width() / 8;
    Access access(form, form.operand(first), size * static_cast<int>(length), Use::Atomic);
    access.isOfReals = type.isReal();
    access.isCombined = !type.isReal() && !form.symbols.varying.contains(access.base.word);
    const bool sums = std::ranges::any_of(form.instruction.modifiers, [](const auto& name) {
        return name == ".add" || name == ".inc" || name == ".dec";
    });
    const bool compares = std::ranges::count(form.instruction.modifiers, ".cas") > 0;
    const bool returns = first == 1 && form.operand(0).text != "_";
    if (first == 1) form.takeOperand(form.operand(0));
    const auto targets = returns ? form.outAll(form.operand(0)) : std::vector<Slot>(length);
    const auto compared = compares ? form.inAll(form.operand(first + 1), type) : std::vector<Slot>();
    const auto values = form.inAll(form.operand(first + (compares ? 2 : 1)), type);
    if (targets.size() != length || values.size() != length) throw Refusal("a vector of another length");
    noteSharing(form, access, sums ? Sharing::Sum : Sharing::Attempt);
    noteCost(form, access, form.is("atom"));

    const bool canWait = length == 1 && size >= 4 && !compares && values[0].bits == 8 * size;
    if (Program& program = form.symbols.program; mayBeGlobal(access))
        (canWait ? program.hasGlobalAtomics : program.blocksInteract) = true;
    const AtomicOperands operands{access, size, targets, compared, values};
    return withAtomicOperation(form, type, access.space, [&](const auto& function) -> Action {
        Action atOnce = atomicAtOnce(operands, function);
        if (!canWait) return atOnce;
        const Action inTurn =
            size == 4 ? atomicInTurn<std::uint32_t>(operands, function) : atomicInTurn<Bits>(operands, function);
        return [=, target = targets[0]](Warp& warp, Mask lanes) {
            (warp.block.tracer || warp.block.program.isRead(target) ? atOnce : inTurn)(warp, lanes);
        };
    });
}

} // namespace gg::sim
