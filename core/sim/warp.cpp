#include "core/sim/warp.h"

#include "core/base/i18n.h"
#include "core/device/device.h"
#include "core/sim/block.h"
#include "core/sim/checks/block_checks.h"
#include "core/sim/tracing/block_tracer.h"
#include "core/sim/vector_units.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

namespace gg::sim {

constexpr auto nowhere = std::numeric_limits<std::uint32_t>::max();

Warp::Warp(Block& owner, int number, std::uint32_t* words) : Registers(words), block(owner), index(number) {
    const Program& program = block.program;
    known.resize(program.memoryInstructions);
    for (int lane = 0; lane < laneCount; ++lane) {
        const Dim3 thread = program.shape.block.indexAt(index * laneCount + lane);
        for (std::size_t axis = 0; axis < 3; ++axis)
            threadIndex_[axis][lane] = static_cast<std::uint32_t>(thread[axis]);
    }
    if (index > 0 && !program.warpsWait) return;
    std::ranges::copy(program.words, words);
    for (std::size_t axis = 0; axis < 3; ++axis) whole<std::uint32_t>(program.threadIndex[axis]) = threadIndex_[axis];
    for (const std::uint32_t op : program.settledOps) program.ops[op].act(*this, allLanes);
}

void Warp::start() {
    const Program& program = block.program;
    const auto threads = std::min<std::int64_t>(laneCount, program.shape.block.volume() - index * laneCount);
    live = static_cast<Mask>(lowBits(allLanes, static_cast<int>(threads)));
    atClusterBarrier = busy = 0;
    active = live;
    pc = program.routines[0].start;
    rejoinPc_ = nowhere;
    groups.clear();
    cost = {};
    work = {};
    missedLoads = 0;
    hasRun_ = program.warpsWait;
    if (program.warpsWait) setRegisters();
}

void Warp::setRegisters() {
    const Program& program = block.program;
    quickly([&] {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (!program.warpsWait && program.shape.block[axis] > 1)
                copyLanes<laneCount>(whole<std::uint32_t>(program.threadIndex[axis]).data(), threadIndex_[axis].data());
            const auto own = static_cast<std::uint32_t>(block.index[axis]);
            if (auto& values = whole<std::uint32_t>(program.blockIndex[axis]); values[0] != own) values.fill(own);
        }
        for (const Slot slot : program.maybeUnset) spoil(slot);
    });
    if (program.routines.size() == 1 && program.routines[0].frameBytes == 0) return;
    clear(program.framePointer);
    for (auto& memory : locals) memory.assign(program.routines[0].frameBytes, 0);
    for (auto& stack : calls) stack.clear();
}

bool Warp::run() {
    static constexpr bool always = true;
    static constexpr bool never = false;
    if (!std::exchange(hasRun_, true)) setRegisters();
    release(Wait::Turn);
    laps = 0;
    Observer* const observer = block.observer;
    BlockTracer* const tracer = block.tracer;
    UndefinedValues* const undefined = block.checks ? &block.checks->undefined : nullptr;
    const bool& needsCare = tracer ? always : undefined ? undefined->areAbout() : never;
    const Op* const ops = block.program.ops.data();
    const Shortcuts::Way* const ways = block.program.shortcuts[observer ? 1 : 0].ways();
    std::int64_t& instructions = block.traffic.instructions;
    const std::int64_t before = instructions;
    while (active != 0 || resume()) {
        while (active != 0 && pc < rejoinPc_) {
            const std::uint32_t start = pc;
            const Mask all = active;
            if (!needsCare) {
                const auto [first, last, end] = ways[start];
                for (const auto* stride = first; stride != last && !needsCare; ++stride) {
                    pc = stride->pc;
                    stride->call(stride->state, *this, all);
                }
                if (!needsCare) pc = end;
            }
            const Op& op = ops[pc++];
            instructions += pc - start;
            if (op.cost.issue > 0) charge(op);
            const Mask lanes = op.guard.bits == 0 ? all : all & predicate(op.guard);
            if (op.step >= 0 && observer) observer->step(*this, op.step, all);
            if (op.site >= 0 && observer) observer->pass(*this, op.site, lanes);
            if (needsCare && undefined && undefined->areAbout()) undefined->pass(*this, lanes);
            if (tracer)
                tracer->run(*this, op, lanes);
            else if (lanes != 0)
                op.act(*this, lanes);
        }
        if (active != 0) park({pc, active, Wait::None, 0});
    }
    missedLoads += std::exchange(block.tally.missedLoads, 0);
    return instructions > before;
}

void Warp::charge(const Op& op) {
    cost = {cost.issue + op.cost.issue, cost.latency + op.cost.latency, cost.loads + op.cost.loads};
    work += op.work;
    if (cost.issue > 1e5F) block.bank(*this);
}

void Warp::park(Group group) {
    active &= ~group.lanes;
    if (group.wait == Wait::None) rejoinPc_ = std::min(rejoinPc_, group.pc);
    groups.push_back(group);
}

bool Warp::resume() {
    if (groups.size() == 1 && groups[0].wait == Wait::None) {
        pc = groups[0].pc;
        active = groups[0].lanes;
        rejoinPc_ = nowhere;
        groups.clear();
        return true;
    }
    const auto earliest = [&] {
        std::uint32_t least = nowhere;
        for (const auto& group : groups) least = group.wait == Wait::None ? std::min(least, group.pc) : least;
        return least;
    };
    const auto next = earliest();
    if (next == nowhere) return false;
    pc = next;
    std::erase_if(groups, [&](const Group& group) {
        const bool joins = group.wait == Wait::None && group.pc == pc;
        if (joins) active |= group.lanes;
        return joins;
    });
    rejoinPc_ = earliest();
    return true;
}

void Warp::jump(Mask lanes, std::uint32_t target, Wait wait, int barrier) {
    if (lanes == active && wait == Wait::None)
        pc = target;
    else
        park({target, lanes, wait, barrier});
}

void Warp::exit(Mask lanes) {
    active &= ~lanes;
    live &= ~lanes;
    if (block.checks) block.checks->exit(*this, lanes);
    if (!groups.empty()) endMeetings();
    block.threadsExited(lanes);
}

void Warp::meet(Mask lanes, Slot members, const Meeting& then) {
    Mask all = 0;
    if (isWhole(lanes, members)) {
        partners.fill(allLanes);
    } else {
        forEachLane(lanes,
                    [&](int lane) { all |= partners[lane] = members.bits == 0 ? allLanes : get(members, lane); });
        if (block.checks) block.checks->nameLanes(*this, lanes);
    }
    if ((all & live & ~lanes) == 0) {
        if (block.checks) block.checks->meet(*this, lanes);
        return then(*this, lanes, lanes);
    }
    park({pc, lanes, Wait::Partners, 0, &then});
    endMeetings();
}

void Warp::endMeetings() {
    Mask waiting = 0;
    for (const auto& group : groups) waiting |= group.wait == Wait::Partners ? group.lanes : 0;
    const Mask ready = lanesWhere(waiting, [&](int lane) {
        return lanesWhere(partners[lane] & live, [&](int other) {
                   return !hasLane(waiting, other) || partners[other] != partners[lane];
               }) == 0;
    });
    if (ready == 0) return;
    if (block.checks) block.checks->meet(*this, ready);
    std::map<std::uint32_t, Group> leaving; // Lanes that came to one instruction at different times leave it together.
    for (auto& group : groups) {
        if ((group.lanes & ready) == 0) continue;
        leaving.try_emplace(group.pc, Group{group.pc, 0, Wait::None, 0, group.then}).first->second.lanes |=
            group.lanes & ready;
        group.lanes &= ~ready;
    }
    std::erase_if(groups, [](const Group& group) { return group.lanes == 0; });
    for (const auto& [after, group] : leaving) {
        const auto own = std::exchange(pc, after); // A fault must name the line of that instruction.
        (*group.then)(*this, group.lanes, ready);
        pc = own;
        park(group);
    }
}

void Warp::release(Wait wait, int barrier) {
    for (auto& group : groups) {
        if (group.wait != wait || group.barrier != barrier) continue;
        group = {group.pc, group.lanes, Wait::None, 0};
        rejoinPc_ = std::min(rejoinPc_, group.pc);
    }
}

KernelFault Warp::faultOf(FindingKind kind, int lane, const std::string& what, const std::string& fix) const {
    const int line = block.program.lineBefore(pc);
    const int thread = index * laneCount + lane;
    return KernelFault(
        {.kind = kind,
         .line = line,
         .message = i18n("{}, {} {}.", onLine(line), threadText(block.program.shape, thread, block.linear), what),
         .fix = fix,
         .block = block.linear,
         .thread = thread});
}

void Warp::fault(FindingKind kind, int lane, const std::string& what, const std::string& fix) const {
    throw faultOf(kind, lane, what, fix);
}

} // namespace gg::sim
