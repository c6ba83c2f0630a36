// Asynchronous copies, and the barriers in shared memory that wait for them. Each copy is done at once, which is one of
// the orders that a GPU may choose.
#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/sim/access.h"

namespace gg::sim {
namespace {

/// The eight bytes of an mbarrier. Its layout is the device's own affair.
struct MemoryBarrier {
    std::int64_t expected : 21, pending : 21, awaitedBytes : 21;
    std::uint64_t phase : 1;
};

Access barrierAt(Form& form, std::size_t position, std::optional<Space> space = {}) {
    Access access(form, form.operand(position), sizeof(MemoryBarrier), Use::Atomic, space);
    access.sharing = Sharing::Signal;
    return access;
}

/// `change` may give the instruction's result. The phase ends once nothing is awaited.
void changeBarrier(Warp& warp, Mask lanes, const Access& access, const auto& change) {
    const auto places = access.locate(warp, lanes);
    forEachLane(lanes, [&](int lane) {
        MemoryBarrier barrier{};
        std::memcpy(&barrier, places[lane], sizeof barrier);
        change(barrier, lane);
        if (barrier.pending == 0 && barrier.awaitedBytes == 0)
            barrier = {barrier.expected, barrier.expected, 0, barrier.phase ^ 1U};
        std::memcpy(places[lane], &barrier, sizeof barrier);
    });
}

Action memoryBarrier(Form& form) {
    enum Step { Init, Invalidate, Arrive, Drop, Expect, Complete, Test, Try };
    const int step = form.takeOneOf(
        {".init", ".inval", ".arrive", ".arrive_drop", ".expect_tx", ".complete_tx", ".test_wait", ".try_wait"});
    if (step < 0) return nullptr;
    const bool expects = form.take(".expect_tx");
    for (const char* hint : {".noComplete", ".parity", ".release", ".acquire", ".relaxed", ".cta"}) form.take(hint);
    const std::size_t first = form.operand(0).kind == ptx::Operand::Kind::Address ? 0 : 1;
    form.takeType(b64);
    if (step == Try && form.operandCount() > 3) form.takeOperand(form.operand(3)); // How long it may sleep
    form.waits = Form::Waits::Often;
    form.costs(2, 28);
    return [=, access = barrierAt(form, first), target = first == 1 ? form.out() : Slot(),
            given = step != Invalidate && form.operandCount() > first + 1
                        ? form.in(first + 1, u32)
                        : form.symbols.constant(1, 32)](Warp& warp, Mask lanes) {
        changeBarrier(warp, lanes, access, [&](MemoryBarrier& barrier, int lane) {
            const auto count = static_cast<std::int32_t>(warp.get(given, lane));
            warp.set(target, lane,
                     step >= Test ? (barrier.phase ^ count) & 1 : barrier.phase); // An arrival's token is its phase.
            if (step == Init) barrier = {count, count, 0, 0};
            if (step == Arrive || step == Drop) barrier.pending -= expects ? 1 : count;
            if (step == Drop) barrier.expected -= expects ? 1 : count;
            if (step == Expect || step == Complete || expects)
                barrier.awaitedBytes += step == Complete ? -count : count;
        });
    };
}

Action copyPieces(Form& form) {
    form.takeOneOf({".ca", ".cg"});
    if (form.takeOneOf({".shared", ".shared::cta"}) < 0 || !form.take(".global")) return nullptr;
    const auto bytes = static_cast<int>(form.literal(2));
    const Access to(form, form.operand(0), bytes, Use::Store, Space::Shared);
    const Access from(form, form.operand(1), bytes, Use::Load, Space::Global);
    const bool isPartial = form.operandCount() > (takeCacheHints(form) ? 4 : 3);
    return [=, given = form.in(isPartial ? 3 : 2, u32)](Warp& warp, Mask lanes) {
        const auto targets = to.locate(warp, lanes);
        Mask whole = 0;
        forEachLane(lanes, [&](int lane) {
            const Bits value = warp.get(given, lane);
            const Bits count = given.bits == 1 ? (1 - value) * bytes : std::min<Bits>(value, bytes);
            whole |= Mask{count == static_cast<Bits>(bytes)} << lane;
            std::memset(targets[lane], 0, bytes);
            for (Bits k = 0; k < count && !hasLane(whole, lane); ++k)
                targets[lane][k] = *locateGeneric(warp, lane, warp.get(from.base, lane) + from.offset + k, 1, 1,
                                                  forTranslation("read"));
        });
        if (whole == 0) return;
        const auto sources = from.locate(warp, whole);
        forEachLane(whole, [&](int lane) { std::memcpy(targets[lane], sources[lane], bytes); });
    };
}

/// From global to shared memory, which is the direction that cuda::memcpy_async uses.
Action copyInBulk(Form& form) {
    if (!form.take(".mbarrier::complete_tx::bytes") || form.takeOneOf({".shared::cluster", ".shared::cta"}) < 0 ||
        !form.take(".global"))
        return nullptr;
    constexpr int piece = 16;
    return [to = Access(form, form.operand(0), piece, Use::Store, Space::Shared),
            from = Access(form, form.operand(1), piece, Use::Load, Space::Global), size = form.in(2, u32),
            barrier = barrierAt(form, 3, Space::Shared)](Warp& warp, Mask lanes) {
        changeBarrier(warp, lanes, barrier, [&](MemoryBarrier& state, int lane) {
            const Bits bytes = warp.get(size, lane);
            for (Bits first = 0; first < bytes; first += piece * laneCount) {
                const Mask pieces = lanesWhere(allLanes, [&](int k) { return first + k * piece < bytes; });
                const auto placesOf = [&](const Access& access) {
                    Lanes<Bits> bases{};
                    forEachLane(pieces, [&](int k) { bases[k] = warp.get(access.base, lane) + first + k * piece; });
                    return access.locate(warp, pieces, bases);
                };
                forEachLane(pieces, [targets = placesOf(to), sources = placesOf(from)](int k) {
                    std::memcpy(targets[k], sources[k], piece);
                });
            }
            state.awaitedBytes -= static_cast<std::int32_t>(bytes);
        });
    };
}

} // namespace

Action decodeAsynchronous(Form& form) {
    if (form.is("mbarrier")) return memoryBarrier(form);
    if (!form.is("cp") || !form.take(".async")) return nullptr;
    if (form.take(".bulk")) return copyInBulk(form);
    if (form.take(".mbarrier") && form.take(".arrive")) {
        form.takeType(b64);
        return [counts = form.take(".noinc"), access = barrierAt(form, 0)](Warp& warp, Mask lanes) {
            changeBarrier(warp, lanes, access, [&](MemoryBarrier& barrier, int) { barrier.pending -= counts ? 1 : 0; });
        };
    }
    const int step = form.takeOneOf({".commit_group", ".wait_group", ".wait_all"});
    if (step < 0) return copyPieces(form);
    if (step == 1) form.literal(0); // This is how many groups may still be pending. Here none ever is.
    form.cost.loads = step > 0 ? 1 : 0;
    return [](Warp&, Mask) {};
}

} // namespace gg::sim
