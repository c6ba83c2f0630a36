// cvta and isspacep, which go between generic addresses and those of one space, and the stack that alloca grows.
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/sim/actions.h"
#include "core/sim/cluster.h"

namespace gg::sim {
namespace {

enum class Window { Shared, Cluster, Local, Global, Constant, Parameter };

std::optional<Window> takeWindow(Form& form) {
    using enum Window;
    constexpr std::array windows{Shared, Shared, Cluster, Local, Global, Constant, Parameter, Parameter};
    const int written = form.takeOneOf(
        {".shared", ".shared::cta", ".shared::cluster", ".local", ".global", ".const", ".param", ".param::entry"});
    return written < 0 ? std::nullopt : std::optional(windows[written]);
}

bool isIn(Window window, const Block& block, Bits address) {
    const Bits number = address >> windowBits;
    const Region* region = block.memory.regionAt(address);
    const bool isConstant = region && block.program.constants.contains(region->address);
    switch (window) {
    case Window::Shared:
        return number == sharedBase >> windowBits &&
               (namedRank(block.program, address) < 0 || namedRank(block.program, address) == block.rank);
    case Window::Cluster: return number == sharedBase >> windowBits;
    case Window::Local: return number == localBase >> windowBits;
    case Window::Global: return number > localBase >> windowBits && !isConstant;
    case Window::Constant: return isConstant;
    default: return region && std::ranges::count(block.program.arguments, region, &std::shared_ptr<Region>::get) > 0;
    }
}

/// Blocks that reach each other's memory may hand pointers on, so there a generic address always names its block.
Action convertShared(Form& form, bool toShared) {
    const Action plain = moveWithOffset(form, toShared ? -sharedBase : sharedBase);
    return [=, target = form.writes.at(0)](Warp& warp, Mask lanes) {
        plain(warp, lanes);
        const Program& program = warp.block.program;
        const int own = warp.block.rank;
        forEachLane(program.reachesOtherBlocks ? lanes : 0, [&](int lane) {
            const Bits address = warp.get(target, lane);
            if (namedRank(program, address) == (toShared ? own : -1))
                warp.set(target, lane, toShared ? withoutRank(program, address) : inRank(program, address, own));
        });
    };
}

Action convertParameter(Form& form) {
    const Action plain = moveWithOffset(form, 0);
    return [=, target = form.writes.at(0)](Warp& warp, Mask lanes) {
        plain(warp, lanes);
        forEachLane(lanes,
                    [&](int lane) { warp.set(target, lane, warp.block.program.widened(warp.get(target, lane))); });
    };
}

Action convertAddress(Form& form, Window window) {
    form.type();
    form.costs(0.25, 0); // ptxas folds most of these away.
    const bool isFromGeneric = form.take(".to");
    if (window == Window::Shared || window == Window::Cluster) return convertShared(form, isFromGeneric);
    if (window == Window::Parameter && !isFromGeneric) return convertParameter(form);
    const Bits base = window == Window::Local ? localBase : 0;
    form.reach = Op::Reach::Registers;
    if (window == Window::Constant && isFromGeneric) form.symbols.program.readsForeignConstants = true;
    return moveWithOffset(form, isFromGeneric ? -base : base);
}

/// A thread's stack ends where its local memory does.
Action changeStack(Form& form) {
    constexpr Bits mostBytes = 512 << 10;
    form.routine.frameBytes = std::max(form.routine.frameBytes, 16U); // So each thread starts with a new stack.
    if (form.is("stackrestore"))
        return [end = form.in(0)](Warp& warp, Mask lanes) {
            forEachLane(lanes, [&](int lane) {
                warp.locals[lane].resize(std::min<Bits>(warp.get(end, lane), warp.locals[lane].size()));
            });
        };
    form.type();
    const bool grows = form.is("alloca");
    const Bits alignment = !grows ? 1 : std::max<Bits>(form.operandCount() > 2 ? form.literal(2) : 0, 8);
    return [=, target = form.out(), size = grows ? form.in(1) : Slot()](Warp& warp, Mask lanes) {
        forEachLane(lanes, [&](int lane) {
            const Bits start = roundUp<Bits>(warp.locals[lane].size(), alignment);
            const Bits bytes = warp.get(size, lane);
            if (grows && (bytes > mostBytes || start + bytes > mostBytes))
                warp.fault(FindingKind::Crash, lane,
                           i18n("overflowed its stack, since alloca took it beyond {}", bytesText(mostBytes)),
                           translated("Take less, or use a buffer in global memory."));
            warp.locals[lane].resize(start + bytes);
            warp.set(target, lane, start);
        });
    };
}

} // namespace

Action decodeAddressSpace(Form& form) {
    if (form.is("alloca", "stacksave", "stackrestore")) return changeStack(form);
    const auto window = form.is("cvta", "isspacep") ? takeWindow(form) : std::nullopt;
    if (!window) return nullptr;
    if (form.is("cvta")) return convertAddress(form, *window);
    return [asked = *window, target = form.out(), address = form.in(1, u64)](Warp& warp, Mask lanes) {
        const auto holds = [&](int lane) { return isIn(asked, warp.block, warp.get(address, lane)); };
        warp.setPredicate(target, lanes, lanesWhere(lanes, holds));
    };
}

} // namespace gg::sim
