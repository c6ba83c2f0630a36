// The instructions with which a kernel makes or changes a tensor map.
#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/sim/asynchronous.h"

namespace gg::sim {
namespace {

constexpr int tensorMapWords = TensorMap::byteCount / 4;

std::string_view tensorMapBytesAt(Warp& warp, int lane, Bits address) {
    constexpr int half = TensorMap::alignment;
    locateGeneric(warp, lane, address + half, half, half, forTranslation("read"));
    return {locateGeneric(warp, lane, address, half, half, forTranslation("read")), TensorMap::byteCount};
}

[[noreturn]] void refuseAsTensorMap(const Warp& warp, int lane) {
    warp.fault(FindingKind::Crash, lane,
               translated("used a tensor map that the simulator cannot read: cuTensorMapEncodeTiled did not make it, "
                          "or a kernel changed it on a real GPU"),
               translated("Pass the kernel a map that was encoded without an error, as a const __grid_constant__ "
                          "parameter or in device memory."));
}

/// The whole map that a lane's address names, as the access uses it.
char* locateTensorMap(Warp& warp, int lane, const Access& words) {
    Lanes<Bits> bases{};
    char* first = nullptr;
    for (int word = tensorMapWords; word-- > 0;) {
        bases[lane] = warp.get(words.base, lane) + 4 * word;
        first = words.locate(warp, laneBits[lane], bases)[lane];
    }
    return first;
}

enum class TensorMapField { Address, Rank, Type, Interleave, Swizzle, Fill, Box, Size, Stride, Step };

void setField(TensorMap& map, TensorMapField field, std::size_t axis, Bits value) {
    using enum TensorMap::Type;
    // PTX has the types in another order than the driver.
    constexpr std::array types{U8, U16, U32, I32, U64, I64, F16, F32, FlushedF32, F64, BF16, TF32, FlushedTF32};
    const auto narrow = static_cast<std::uint32_t>(value);
    switch (field) {
    case TensorMapField::Address: map.address = value; break;
    case TensorMapField::Rank: map.rank = narrow + 1; break;
    case TensorMapField::Type: map.type = narrow < types.size() ? types[narrow] : TensorMap::Type(narrow); break;
    case TensorMapField::Interleave: map.interleave = narrow; break;
    case TensorMapField::Swizzle: map.swizzle = narrow; break;
    case TensorMapField::Fill: map.fill = narrow; break;
    case TensorMapField::Box: map.axes[axis].box = narrow; break;
    case TensorMapField::Size: map.axes[axis].size = narrow; break;
    case TensorMapField::Stride: map.axes[axis].stride = value; break;
    case TensorMapField::Step: map.axes[axis].step = narrow; break;
    }
}

Action replaceField(Form& form) {
    const int number = form.takeOneOf({".global_address", ".rank", ".elemtype", ".interleave_layout", ".swizzle_mode",
                                       ".fill_mode", ".box_dim", ".global_dim", ".global_stride", ".element_stride"});
    if (number < 0 || !form.take(".tile") || !form.take(".b1024")) return nullptr;
    const auto field = static_cast<TensorMapField>(number);
    const bool isOfAxis = field >= TensorMapField::Box;
    const std::size_t axis = isOfAxis ? form.literal(1) + (field == TensorMapField::Stride ? 1 : 0) : 0;
    if (axis >= TensorMap::mostAxes) throw Refusal("so many dimensions");
    return [=, words = Access(form, form.operand(0), 4, Use::Store), value = form.in(isOfAxis ? 2 : 1)](Warp& warp,
                                                                                                        Mask lanes) {
        forEachLane(lanes, [&](int lane) {
            const std::span bytes(locateTensorMap(warp, lane, words), TensorMap::byteCount);
            auto map = TensorMap::in({bytes.data(), bytes.size()});
            // Triton makes its maps from zeros, whose sizes of 0 stand for 1.
            if (std::ranges::count(bytes, 0) == std::ssize(bytes)) {
                map = TensorMap{.rank = 1};
                map->axes.fill({.size = 1, .box = 1});
            }
            if (!map) refuseAsTensorMap(warp, lane);
            setField(*map, field, axis, warp.get(value, lane));
            std::ranges::copy(map->bytes(), bytes.begin());
        });
    };
}

/// The warp copies a map from shared to global memory.
Action publishTensorMap(Form& form) {
    for (const char* part : {".global", ".shared::cta", ".tensormap::generic", ".release", ".sync", ".aligned"})
        if (!form.take(part)) return nullptr;
    form.takeOneOf({".cta", ".cluster", ".gpu", ".sys"});
    if (form.literal(2) != TensorMap::byteCount) throw Refusal("this size");
    const Meeting then = [to = Access(form, form.operand(0), 4, Use::Store, Space::Global),
                          from = Access(form, form.operand(1), 4, Use::Load, Space::Shared)](Warp& warp, Mask lanes,
                                                                                             Mask) {
        const char* source = locateTensorMap(warp, firstLane(lanes), from);
        std::memcpy(locateTensorMap(warp, firstLane(lanes), to), source, TensorMap::byteCount);
    };
    return [then](Warp& warp, Mask lanes) { warp.meet(lanes, {}, then); };
}

} // namespace

TensorMap tensorMapAt(Warp& warp, int lane, Bits address) {
    if (address >> windowBits == localBase >> windowBits)
        warp.fault(FindingKind::Crash, lane, translated("used a copy of a tensor map that lies in local memory"),
                   translated("Declare the kernel's parameter as const __grid_constant__ CUtensorMap."));
    const auto map = TensorMap::in(tensorMapBytesAt(warp, lane, address));
    if (!map) refuseAsTensorMap(warp, lane);
    if (const auto why = map->misfit(); !why.empty())
        warp.fault(FindingKind::Crash, lane, i18n("used a tensor map in which {}", why));
    if (map->interleave != 0) throw Refusal("the simulator lacks copies of interleaved tensors");
    return *map;
}

Action decodeTensorMap(Form& form) {
    if (form.take(".replace")) return replaceField(form);
    return form.take(".cp_fenceproxy") ? publishTensorMap(form) : nullptr;
}

} // namespace gg::sim
