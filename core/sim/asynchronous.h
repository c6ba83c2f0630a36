#pragma once

#include "core/launch/tensor_map.h"
#include "core/sim/access.h"

/// What the asynchronous copies, their barriers and tensor maps need from each other.
namespace gg::sim {

/// An operand that is the address of an mbarrier.
Access barrierAt(Form& form, std::size_t position, std::optional<Space> space = {});
/// Tells a barrier that so many of the bytes which it awaits have come. `base` stands for the access's own.
void completeBytes(Warp& warp, int lane, const Access& barrier, Bits base, std::int64_t bytes);

/// The map at a generic address. Throws KernelFault unless it is one that a copy can use.
TensorMap tensorMapAt(Warp& warp, int lane, Bits address);

/// For a form whose .async and .bulk have been taken.
Action decodeBulkCopy(Form& form);
Action decodeTensorMap(Form& form);

} // namespace gg::sim
