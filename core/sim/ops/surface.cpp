// suld, sust and sured. They reach an array's memory as loads and stores do, so the same checks see them.
#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/text.h"
#include "core/sim/ops/texture.h"
#include "core/sim/tracing/block_tracer.h"

#include <cstring>

namespace gg::sim {
namespace {

/// Where the lanes of a surface instruction go. Its x counts bytes.
class SurfaceAccess {
public:
    SurfaceAccess(Form& form, const ptx::Operand& operand, int bytes, Use use)
        : access(form, {.kind = operand.kind, .parts = {operand.parts.at(0)}}, bytes, use, Space::Global),
          address_(form, operand, b32),
          beyond_(static_cast<Beyond>(std::max(0, form.takeOneOf({".trap", ".clamp", ".zero"})))) {
        form.takeOneOf({".ca", ".cg", ".cs", ".cv", ".wb", ".wt"});
        form.accessed = {}; // The handle is not an address.
        form.cost = use == Use::Load ? PathCost{2, 60, 1} : PathCost{2, 4, 0};
    }

    /// Calls `visit` with each lane that reaches a texel, and with the place of that.
    void forEachPlace(Warp& warp, Mask lanes, const auto& visit) const {
        Lanes<Bits> addresses{};
        forEachLane(lanes, [&](int lane) { addresses[lane] = addressOf(warp, lane); });
        const Mask inside = lanesWhere(lanes, [&](int lane) { return addresses[lane] != 0; });
        if (inside == 0) {
            if (warp.block.tracer) warp.block.tracer->noteAccess(access, 0, {}, {});
            return;
        }
        const Places places = access.locate(warp, inside, addresses);
        forEachLane(inside, [&](int lane) { visit(lane, places[lane]); });
    }

    Access access;

private:
    enum class Beyond { Traps, Clamps, GivesZero };

    /// 0 if the lane is to do nothing.
    Bits addressOf(Warp& warp, int lane) const {
        const auto& [layout, start] = objectOf(warp, lane, address_.handle, true);
        std::array<std::int64_t, 3> at{0, 0, static_cast<std::uint32_t>(warp.get(address_.layer, lane))};
        for (int axis = 0; axis < address_.axes; ++axis)
            at[axis] = static_cast<std::int32_t>(warp.get(address_.coordinates[axis], lane));
        if (at[0] % access.bytes != 0)
            warp.fault(FindingKind::Misaligned, lane,
                       i18n("{} {} bytes at byte {} of a surface's row, which is not a multiple of {}", verb(),
                            access.bytes, at[0], access.bytes),
                       i18n("A surface's x counts bytes, so multiply the column by {}.", access.bytes));
        const std::array last{(layout.rowBytes() / access.bytes - 1) * access.bytes, layout.size.y - 1,
                              layout.size.z - 1};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (at[axis] >= 0 && at[axis] <= last[axis]) continue;
            if (beyond_ == Beyond::Traps) faultBeyond(warp, lane, layout, axis, at[axis]);
            if (beyond_ == Beyond::GivesZero || last[axis] < 0) return 0;
            at[axis] = std::clamp<std::int64_t>(at[axis], 0, last[axis]);
        }
        return start + (at[2] * layout.size.y + at[1]) * layout.rowBytes() + at[0];
    }

    [[noreturn]] void faultBeyond(const Warp& warp, int lane, const TextureLayout& layout, std::size_t axis,
                                  std::int64_t index) const {
        const std::array deeds{
            i18n("{} byte {} of a surface's row, which has {}", verb(), index, counted(layout.rowBytes(), "byte")),
            i18n("{} row {} of a surface, which has {}", verb(), index, counted(layout.size.y, "row")),
            i18n("{} layer {} of a surface, which has {}", verb(), index, counted(layout.size.z, "layer"))};
        warp.fault(FindingKind::OutOfBounds, lane, deeds[axis],
                   translated("Check the coordinates against the array's size first, or pass cudaBoundaryModeClamp or "
                              "cudaBoundaryModeZero."));
    }

    const char* verb() const { return access.use == Use::Load ? translated("read") : translated("wrote"); }

    TextureAddress address_;
    Beyond beyond_;
};

Action loadOrStoreSurface(Form& form) {
    const bool loads = form.is("suld");
    if (!form.take(".b")) throw Refusal("formatted data");
    const std::size_t length = 1U << (form.takeOneOf({".v2", ".v4"}) + 1);
    const int size = form.type().width() / 8;
    const auto slots = loads ? form.outAll(form.operand(0)) : form.inAll(form.operand(1), form.type());
    if (slots.size() != length) throw Refusal("a vector of another length");
    SurfaceAccess surface(form, form.operand(loads ? 1 : 0), size * static_cast<int>(length),
                          loads ? Use::Load : Use::Store);
    if (!loads) surface.access.stored = slots;
    return [=](Warp& warp, Mask lanes) {
        Mask left = lanes;
        surface.forEachPlace(warp, lanes, [&](int lane, char* place) {
            left &= ~laneBits[lane];
            for (const Slot slot : slots) {
                Bits value = loads ? 0 : warp.get(slot, lane);
                if (loads) {
                    std::memcpy(&value, place, size);
                    warp.set(slot, lane, value);
                } else {
                    std::memcpy(place, &value, size);
                }
                place += size;
            }
        });
        forEachLane(loads ? left : 0, [&](int lane) {
            for (const Slot slot : slots) warp.set(slot, lane, 0);
        });
    };
}

/// Blocks that use atomics run on one thread, so no host atomics are needed.
Action reduceIntoSurface(Form& form) {
    if (!form.take(".b")) throw Refusal("formatted data");
    const int operation = form.takeOneOf({".add", ".min", ".max", ".and", ".or"});
    const Type type = form.type();
    if (operation < 0 || type.isReal()) throw Refusal("this operation");
    SurfaceAccess surface(form, form.operand(0), type.width() / 8, Use::Atomic);
    surface.access.sharing = operation == 0 ? Sharing::Sum : Sharing::Attempt;
    form.symbols.program.blocksInteract = true;
    return [=, operand = form.in(1)](Warp& warp, Mask lanes) {
        surface.forEachPlace(warp, lanes, [&](int lane, char* place) {
            Bits old = 0;
            std::memcpy(&old, place, surface.access.bytes);
            const auto a = type.whole(old);
            const auto b = type.whole(warp.get(operand, lane));
            const auto updated =
                static_cast<Bits>(std::array{a + b, std::min(a, b), std::max(a, b), a & b, a | b}[operation]);
            std::memcpy(place, &updated, surface.access.bytes);
            if (warp.block.tracer) warp.block.tracer->noteAtomic(lane, 0, {old, updated, true});
        });
    };
}

} // namespace

Action decodeSurface(Form& form) { return form.is("sured") ? reduceIntoSurface(form) : loadOrStoreSurface(form); }

} // namespace gg::sim
