#pragma once

#include "core/base/fields.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gg {

/// What a CUtensorMap says: a tensor in global memory, and the box that one copy moves. The choices are numbered as in
/// the driver's header.
///
/// A GPU keeps this in a form of its own. The simulator and snapshots keep it as `bytes` gives it. That form starts
/// with the address, which a snapshot moves like any other pointer.
struct TensorMap {
    static constexpr std::size_t byteCount = 128, alignment = 64;
    static constexpr int mostAxes = 5;

    enum class Type { U8, U16, U32, I32, U64, I64, F16, F32, F64, BF16, FlushedF32, TF32, FlushedTF32 };
    /// The first axis is the one along which elements are neighbours.
    struct Axis {
        std::uint64_t size = 0;
        std::uint64_t stride = 0; ///< In bytes. The first axis has none.
        std::uint32_t box = 0, step = 1;
        GG_FIELDS(size, stride, box, step)
    };

    std::uint64_t address = 0;
    Type type = Type::U8;
    std::uint32_t rank = 0;
    std::array<Axis, mostAxes> axes{};
    std::uint32_t interleave = 0, swizzle = 0, promotion = 0, fill = 0;
    GG_FIELDS(type, rank, axes, interleave, swizzle, promotion, fill)

    /// Empty unless the bytes start with what `bytes` gave.
    static std::optional<TensorMap> in(std::string_view bytes);
    std::string bytes() const;

    /// Why the driver of a Hopper GPU would refuse it, as a clause in the words of cuTensorMapEncodeTiled. Empty if it
    /// would not.
    std::string misfit() const;
    /// These need a map that has no misfit.
    int elementBytes() const;
    int swizzleBytes() const { return 16 << swizzle; }
};

} // namespace gg
