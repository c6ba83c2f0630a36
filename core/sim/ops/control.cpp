// Branches, calls and exits.
#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/sim/block.h"
#include "core/sim/checks/block_checks.h"
#include "core/sim/form.h"
#include "core/sim/library.h"

#include <algorithm>

namespace gg::sim {
namespace {

void copyFields(char* to, const std::vector<FrameField>& targets, const char* from,
                const std::vector<FrameField>& sources) {
    for (std::size_t k = 0; k < std::min(targets.size(), sources.size()); ++k)
        std::memcpy(to + targets[k].offset, from + sources[k].offset, std::min(targets[k].size, sources[k].size));
}

/// Only ptxas knows how large a function's frame is on a GPU, so this allows for the smallest that there can be.
std::size_t deepestCalls(std::size_t stackBytes) {
    constexpr std::size_t returnAddressBytes = 8, byDefault = 1024, mostStackBytes = 512 << 10;
    return std::max(byDefault, std::min(stackBytes, mostStackBytes) / returnAddressBytes);
}

/// Each function has one set of registers, so a recursive call saves the lane's values of those.
std::uint32_t enter(Warp& warp, int lane, Bits address, const std::vector<FrameField>& arguments,
                    const std::vector<FrameField>& results) {
    const Program& program = warp.block.program;
    auto& calls = warp.calls[lane];
    const auto found = program.routineAt.find(address);
    if (found == program.routineAt.end())
        warp.fault(
            FindingKind::Crash, lane, translated("called through a pointer that is not a function's"),
            translated("Take the function's address, or make the object that has virtual functions, in device code."));
    const std::uint32_t number = found->second;
    if (calls.size() == deepestCalls(program.stackBytes))
        warp.fault(
            FindingKind::Crash, lane, i18n("overflowed its stack, {} calls deep", grouped(std::ssize(calls))),
            translated(
                "If the recursion does end, ask for a larger stack with cudaDeviceSetLimit and cudaLimitStackSize."));
    const Routine& callee = program.routines[number];
    Warp::Call call{warp.pc, number, warp.get(program.framePointer, lane), results, {}};
    if (std::ranges::find(calls, number, &Warp::Call::routine) != calls.end())
        for (const Slot slot : callee.registers) call.saved.push_back(warp.get(slot, lane));
    const auto frame = roundUp<Bits>(warp.locals[lane].size(), callee.frameAlignment);
    warp.locals[lane].resize(frame + callee.frameBytes);
    copyFields(warp.localMemory(lane) + frame, callee.parameters, warp.localMemory(lane) + call.callerFrame, arguments);
    warp.set(program.framePointer, lane, frame);
    calls.push_back(std::move(call));
    return callee.start;
}

std::uint32_t leave(Warp& warp, int lane) {
    const Program& program = warp.block.program;
    const Warp::Call call = std::move(warp.calls[lane].back());
    warp.calls[lane].pop_back();
    const Routine& callee = program.routines[call.routine];
    const Bits frame = warp.get(program.framePointer, lane);
    copyFields(warp.localMemory(lane) + call.callerFrame, call.results, warp.localMemory(lane) + frame, callee.results);
    for (std::size_t k = 0; k < call.saved.size(); ++k) warp.set(callee.registers[k], lane, call.saved[k]);
    warp.locals[lane].resize(frame);
    warp.set(program.framePointer, lane, call.callerFrame);
    return call.returnPc;
}

/// Sends each lane to its own target.
void scatter(Warp& warp, Mask lanes, const auto& targetOf) {
    Lanes<std::uint32_t> targets{};
    forEachLane(lanes, [&](int lane) { targets[lane] = targetOf(lane); });
    forEachGroup(
        lanes, [&](int lane) { return targets[lane]; },
        [&](std::uint32_t target, Mask same) { warp.jump(same, target); });
}

/// A loop that waits must give other lanes a turn. Lanes that have already left the loop then go on without the rest,
/// so a loop that seldom waits first gets some time to end.
Action branch(Form& form) {
    constexpr int patience = 1024;
    const auto target = static_cast<std::uint32_t>(form.symbol(form.operand(0)).value);
    if (form.waits == Form::Waits::No)
        return [=](Warp& warp, Mask lanes) {
            if (warp.block.checks) warp.block.checks->branch(warp, lanes, target);
            warp.jump(lanes, target);
        };
    return [=, laps = form.waits == Form::Waits::Often ? 0 : patience](Warp& warp, Mask lanes) {
        warp.jump(lanes, target, ++warp.laps > laps ? Warp::Wait::Turn : Warp::Wait::None);
    };
}

/// brx.idx, which a `switch` with many cases becomes.
Action branchByTable(Form& form) {
    if (!form.take(".idx")) return nullptr;
    std::vector<std::uint32_t> targets;
    for (const auto& label : form.symbol(form.operand(1)).labels)
        targets.push_back(static_cast<std::uint32_t>(form.symbol({.text = label}).value));
    return [targets, index = form.in(0, u32)](Warp& warp, Mask lanes) {
        scatter(warp, lanes, [&](int lane) {
            if (warp.get(index, lane) >= targets.size())
                warp.fault(FindingKind::Crash, lane, translated("branched past the end of a table of labels"));
            return targets[warp.get(index, lane)];
        });
    };
}

Action call(Form& form) {
    const auto fieldsAt = [&](std::size_t position) {
        std::vector<FrameField> fields;
        if (position >= form.operandCount()) return fields;
        for (const auto& part : form.operand(position).parts) {
            const Symbol& symbol = form.symbol(part);
            if (symbol.kind != Symbol::Kind::Frame) throw Refusal("an argument in a register");
            fields.push_back({static_cast<std::uint32_t>(symbol.value), symbol.size});
        }
        return fields;
    };
    const std::size_t position = form.operand(0).kind == ptx::Operand::Kind::List ? 1 : 0;
    const auto results = position == 1 ? fieldsAt(0) : std::vector<FrameField>();
    const auto arguments = fieldsAt(position + 1);
    if (const auto function = libraryFunction(form.operand(position).text)) {
        form.takeOperand(form.operand(position));
        if (form.operand(position).text == "vprintf")
            form.symbols.program.prints = true;
        else if (form.operand(position).text != "__assertfail")
            form.symbols.program.blocksInteract = form.symbols.program.usesHeapOrRuntime = true;
        return [=](Warp& warp, Mask lanes) {
            forEachLane(lanes, [&](int lane) {
                char* frame = warp.localMemory(lane) + warp.get(warp.block.program.framePointer, lane);
                std::vector<Bits> values;
                for (const auto& [offset, size] : arguments)
                    for (std::uint32_t at = 0; at < size; at += sizeof(Bits))
                        std::memcpy(&values.emplace_back(), frame + offset + at, std::min(size - at, 8U));
                const Bits result = function(warp, lane, values);
                copyFields(frame, results, reinterpret_cast<const char*>(&result), {{0, sizeof result}});
            });
        };
    }
    // A call through a register ends with the callee's prototype, which the frames make needless.
    if (form.symbol(form.operand(position)).kind == Symbol::Kind::Register)
        form.takeOperand(form.operand(form.operandCount() - 1));
    form.waits = Form::Waits::Seldom;
    return [=, callee = form.in(position, u64)](Warp& warp, Mask lanes) {
        scatter(warp, lanes, [&](int lane) { return enter(warp, lane, warp.get(callee, lane), arguments, results); });
    };
}

} // namespace

Action decodeControl(Form& form) {
    if (!form.is("bra", "brx", "call", "ret", "exit", "trap", "brkpt", "nanosleep")) return nullptr;
    form.take(".uni");
    form.endsBasicBlock = true;
    form.costs(1, 10);
    if (form.is("call")) return call(form);
    if (form.is("trap", "brkpt")) // With no debugger, a breakpoint is a trap.
        return [](Warp& warp, Mask lanes) {
            warp.fault(FindingKind::Crash, firstLane(lanes), translated("ran into a trap"));
        };
    if (form.is("nanosleep"))
        return [length = form.in(0)](Warp& warp, Mask lanes) {
            warp.cost.latency += static_cast<float>(warp.get(length, firstLane(lanes)));
        };
    if (form.is("bra")) return branch(form);
    if (form.is("brx")) return branchByTable(form);
    if (form.is("exit") || &form.routine == form.symbols.program.routines.data())
        return [](Warp& warp, Mask lanes) { warp.exit(lanes); };
    return [](Warp& warp, Mask lanes) { scatter(warp, lanes, [&](int lane) { return leave(warp, lane); }); };
}

} // namespace gg::sim
