// The special registers that are not the same for all blocks of a launch, or at all times.
#include "core/sim/block.h"
#include "core/sim/form.h"

namespace gg::sim {
namespace {

using RegisterReader = std::function<Bits(const Warp&)>;

/// Blocks are placed and timed only after they have run, so these are stand-ins that merely behave alike.
RegisterReader readerOfTimeOrPlace(const std::string& name) {
    constexpr auto cycles = [](const Warp& warp) { return 1 + static_cast<Bits>(warp.block.cyclesOf(warp)); };
    if (name == "%clock" || name == "%clock64" || name == "%globaltimer" || name == "%globaltimer_lo") return cycles;
    if (name == "%clock_hi" || name == "%globaltimer_hi") return [=](const Warp& warp) { return cycles(warp) >> 32; };
    if (name == "%smid") return [](const Warp& warp) { return warp.block.linear % warp.block.program.device.smCount; };
    if (name == "%warpid") return [](const Warp& warp) { return warp.index; };
    return nullptr;
}

RegisterReader readerOfBlock(const std::string& name, const Dim3& cluster) {
    if (name == "%cluster_ctarank") return [](const Warp& warp) { return warp.block.rank; };
    // Only the whole kernel tells this.
    if (name == "%total_smem_size") return [](const Warp& warp) { return warp.block.program.allocatedSharedBytes; };
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (name == std::string("%clusterid.") + axisNames[axis])
            return [=](const Warp& warp) { return warp.block.index[axis] / cluster[axis]; };
        if (name == std::string("%cluster_ctaid.") + axisNames[axis])
            return [=](const Warp& warp) { return warp.block.index[axis] % cluster[axis]; };
    }
    return nullptr;
}

} // namespace

Action decodeSpecialRegister(Form& form) {
    if (!form.is("mov") || !form.operand(1).text.starts_with('%')) return nullptr;
    const std::string& name = form.operand(1).text;
    RegisterReader read = readerOfTimeOrPlace(name);
    form.endsBasicBlock = read != nullptr; // So that the time up to here has been counted
    if (!read) read = readerOfBlock(name, form.symbols.program.shape.cluster);
    if (!read) return nullptr;
    form.type();
    form.costs(0.25, 0);
    form.takeOperand(form.operand(1));
    return [target = form.out(), read](Warp& warp, Mask lanes) {
        forEachLane(lanes, [&, value = read(warp)](int lane) { warp.set(target, lane, value); });
    };
}

} // namespace gg::sim
