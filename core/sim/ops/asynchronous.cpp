// Asynchronous copies, and the barriers in shared memory that wait for them. Each copy is done at once, which is one of
// the orders that a GPU may choose.
#include "core/sim/asynchronous.h"

#include "core/base/error.h"
#include "core/base/i18n.h"

namespace gg::sim {
namespace {

/// The eight bytes of an mbarrier. Its layout is the device's own affair.
struct MemoryBarrier {
    std::int64_t expected : 21, pending : 21, awaitedBytes : 21;
    std::uint64_t phase : 1;
};

/// `change` may give the instruction's result. The phase ends once nothing is awaited.
void changeBarrier(const Places& places, Mask lanes, const auto& change) {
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
    for (const char* hint : {".noComplete", ".parity", ".release", ".acquire", ".relaxed", ".cta", ".cluster"})
        form.take(hint);
    const std::size_t first = form.operand(0).kind == ptx::Operand::Kind::Address ? 0 : 1;
    form.takeType(b64);
    if (step == Try && form.operandCount() > 3) form.takeOperand(form.operand(3)); // How long it may sleep
    form.waits = Form::Waits::Often;
    form.costs(2, 28);
    return [=, access = barrierAt(form, first), target = first == 1 ? form.out() : Slot(),
            given = step != Invalidate && form.operandCount() > first + 1
                        ? form.in(first + 1, u32)
                        : form.symbols.constant(1, 32)](Warp& warp, Mask lanes) {
        changeBarrier(access.locate(warp, lanes), lanes, [&](MemoryBarrier& barrier, int lane) {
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

/// cp.async, in which each lane copies up to 16 bytes, and fills up with zeros.
class PieceCopy {
public:
    explicit PieceCopy(Form& form)
        : bytes_(static_cast<int>(form.literal(2))), to_(form, form.operand(0), bytes_, Use::Store, Space::Shared),
          from_(form, form.operand(1), bytes_, Use::Load, Space::Global), observed_(from_),
          given_(form.in(form.operandCount() > (takeCacheHints(form) ? 4 : 3) ? 3 : 2, u32)) {
        form.takeOneOf({".ca", ".cg"});
        to_.site = form.site + 1;
        from_.site = -1; // The observer also hears of the lanes that read only a part of their piece.
    }

    void operator()(Warp& warp, Mask lanes) const {
        const Mask reading = lanesWhere(lanes, [&](int lane) { return countOf(warp, lane) > 0; });
        const Mask whole = lanesWhere(reading, [&](int lane) { return countOf(warp, lane) == bytes_; });
        Lanes<std::array<char, 16>> pieces{};
        Lanes<Bits> addresses{};
        forEachLane(reading, [&](int lane) { addresses[lane] = warp.get(from_.base, lane) + from_.offset; });
        forEachLane(reading & ~whole, [&](int lane) {
            for (int k = 0; k < countOf(warp, lane); ++k)
                pieces[lane][k] = *locateGeneric(warp, lane, addresses[lane] + k, 1, 1, forTranslation("read"));
        });
        if (whole != 0)
            forEachLane(whole, [&, sources = from_.locate(warp, whole)](int lane) {
                std::memcpy(pieces[lane].data(), sources[lane], bytes_);
            });
        if (warp.block.observer && reading != 0) warp.block.observer->request(warp, observed_, reading, addresses);
        const auto targets = to_.locate(warp, lanes);
        forEachLane(lanes, [&](int lane) { std::memcpy(targets[lane], pieces[lane].data(), bytes_); });
    }

private:
    /// The operand is a number of bytes, or a predicate that says to read none.
    int countOf(const Warp& warp, int lane) const {
        const Bits value = warp.get(given_, lane);
        return static_cast<int>(given_.bits == 1 ? (1 - value) * bytes_ : std::min<Bits>(value, bytes_));
    }

    int bytes_;
    Access to_, from_;
    Requests observed_;
    Slot given_;
};

/// st.async and red.async, which tell a barrier of the bytes that they have stored.
Action storeAndSignal(Form& form) {
    if (!form.take(".mbarrier::complete_tx::bytes")) throw Refusal("no mbarrier");
    const Access barrier = barrierAt(form, 2, Space::Shared);
    const Action store = decodeMemory(form);
    return [=, bytes = form.accessed.bytes](Warp& warp, Mask lanes) {
        store(warp, lanes);
        forEachLane(lanes, [&](int lane) { completeBytes(warp, lane, barrier, warp.get(barrier.base, lane), bytes); });
    };
}

} // namespace

Access barrierAt(Form& form, std::size_t position, std::optional<Space> space) {
    Access access(form, form.operand(position), sizeof(MemoryBarrier), Use::Atomic, space);
    access.sharing = Sharing::Signal;
    return access;
}

void completeBytes(Warp& warp, int lane, const Access& barrier, Bits base, std::int64_t bytes) {
    Lanes<Bits> bases{};
    bases[lane] = base;
    changeBarrier(barrier.locate(warp, laneBits[lane], bases), laneBits[lane],
                  [&](MemoryBarrier& state, int) { state.awaitedBytes -= bytes; });
}

Action decodeAsynchronous(Form& form) {
    if (form.is("mbarrier")) return memoryBarrier(form);
    if (form.is("tensormap")) return decodeTensorMap(form);
    if (form.is("st", "red") && form.take(".async")) return storeAndSignal(form);
    if (!form.is("cp") || !form.take(".async")) return nullptr;
    if (form.take(".bulk")) return decodeBulkCopy(form);
    if (form.take(".mbarrier") && form.take(".arrive")) {
        form.takeType(b64);
        return [counts = form.take(".noinc"), access = barrierAt(form, 0)](Warp& warp, Mask lanes) {
            changeBarrier(access.locate(warp, lanes), lanes,
                          [&](MemoryBarrier& barrier, int) { barrier.pending -= counts ? 1 : 0; });
        };
    }
    const int step = form.takeOneOf({".commit_group", ".wait_group", ".wait_all"});
    if (step < 0 && (form.takeOneOf({".shared", ".shared::cta"}) < 0 || !form.take(".global"))) return nullptr;
    if (step < 0) return PieceCopy(form);
    if (step == 1) form.literal(0); // This is how many groups may still be pending. Here none ever is.
    form.cost.loads = step > 0 ? 1 : 0;
    return [](Warp&, Mask) {};
}

} // namespace gg::sim
