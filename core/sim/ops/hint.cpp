// Instructions that only tune a GPU or order its work. Here every access is seen at once, nothing is cached, registers
// are never short, and a launch starts after the one before it has ended.
#include "core/sim/actions.h"

namespace gg::sim {

Action decodeHint(Form& form) {
    if (!form.is("membar", "fence", "prefetch", "prefetchu", "discard", "applypriority", "createpolicy", "setmaxnreg",
                 "griddepcontrol", "pmevent"))
        return nullptr;
    form.takeStartingWith(".");
    const auto takeOperands = [&](std::size_t least, std::size_t most) {
        for (std::size_t k = 0; k < std::clamp(form.operandCount(), least, most); ++k)
            form.takeOperand(form.operand(k));
    };
    if (form.is("prefetch", "prefetchu", "setmaxnreg", "pmevent")) takeOperands(1, 1);
    if (form.is("setmaxnreg")) form.takeType(u32);
    if (form.is("discard", "applypriority")) takeOperands(2, 2);
    if (form.is("fence") && form.operandCount() == 2) takeOperands(2, 2); // The bytes of a tensor map
    if (!form.is("createpolicy")) return [](Warp&, Mask) {};
    form.takeType(b64);
    takeOperands(1, form.operandCount() > 1 && !form.operand(1).parts.empty() ? 4 : 2);
    return laneByLane(form.out(), {}, [](const Operands&) { return 0; });
}

} // namespace gg::sim
