#include "core/sim/watchdog.h"

#include "core/sim/block.h"

namespace gg::sim {

bool LoopProgress::hasProgressed(const Warp& warp, int lane, std::int64_t firstUses) {
    constexpr Bits outOfReach = Bits{1} << 40; // No simulation takes so many steps.
    bool hasProgressed = std::exchange(firstUses_, firstUses) != firstUses;
    const auto& effects = warp.block.program.effects;
    for (std::size_t op = 0; op < effects.size(); ++op) {
        if (effects[op].kind != Effect::Kind::Compare) continue;
        const Slot first = effects[op].operands[1];
        const Bits a = warp.get(first, lane);
        const Bits b = warp.get(effects[op].operands[2], lane);
        const Bits distance = std::min(lowBits(a - b, first.bits), lowBits(b - a, first.bits));
        // Registers that the warp has not set yet are equal, and must not hide what they hold later.
        if (distance == 0 || (distance > outOfReach && !effects[op].isOfReals)) continue;
        Bits& closest = closest_.try_emplace({warp.index, op}, distance).first->second;
        hasProgressed = hasProgressed || distance < closest;
        closest = std::min(closest, distance);
    }
    return hasProgressed;
}

} // namespace gg::sim
