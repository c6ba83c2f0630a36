// Branches, calls and exits.
#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/sim/block.h"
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

/// Each function has one set of registers, so a recursive call saves the lane's values of those.
std::uint32_t enter(Warp& warp, int lane, Bits address, const std::vector<FrameField>& arguments,
                    const std::vector<FrameField>& results) {
    constexpr std::size_t deepest = 1024;
    const Program& program = warp.block.program;
    auto& calls = warp.calls[lane];
    const auto found = program.routineAt.find(address);
    if (found == program.routineAt.end())
        warp.fault(FindingKind::Crash, lane, translated("called through a pointer that is not a function's"));
    const std::uint32_t number = found->second;
    if (calls.size() == deepest)
        warp.fault(FindingKind::Crash, lane, i18n("overflowed its stack, {} calls deep", deepest));
    const Routine& callee = program.routines[number];
    Warp::Call call{warp.pc, number, warp.get(program.framePointer, lane), results, {}};
    if (std::ranges::count(calls, number, &Warp::Call::routine) > 0)
        for (const Slot slot : callee.registers) call.saved.push_back(warp.get(slot, lane));
    const Bits frame = warp.locals[lane].size();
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
    while (lanes != 0) {
        const auto target = targets[firstLane(lanes)];
        const Mask same = lanesWhere(lanes, [&](int lane) { return targets[lane] == target; });
        lanes &= ~same;
        warp.jump(same, target);
    }
}

/// A loop that waits must give others a turn. But lanes that have left it then go on alone, so a loop that seldom waits
/// first gets the time to end.
Action branch(Form& form) {
    constexpr int patience = 1024;
    const auto target = static_cast<std::uint32_t>(form.symbol(form.operand(0)).value);
    if (form.waits == Form::Waits::No) return [=](Warp& warp, Mask lanes) { warp.jump(lanes, target); };
    return [=, laps = form.waits == Form::Waits::Often ? 0 : patience](Warp& warp, Mask lanes) {
        warp.jump(lanes, target, ++warp.laps > laps ? Warp::Wait::Turn : Warp::Wait::None);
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
        if (form.operand(position).text == "malloc" || form.operand(position).text == "free")
            form.symbols.program.blocksInteract = true;
        return [=](Warp& warp, Mask lanes) {
            forEachLane(lanes, [&](int lane) {
                char* frame = warp.localMemory(lane) + warp.get(warp.block.program.framePointer, lane);
                std::vector<Bits> values(arguments.size());
                for (std::size_t k = 0; k < values.size(); ++k)
                    std::memcpy(&values[k], frame + arguments[k].offset, std::min(arguments[k].size, 8U));
                const Bits result = function(warp, lane, values);
                copyFields(frame, results, reinterpret_cast<const char*>(&result), {{0, sizeof result}});
            });
        };
    }
    form.waits = Form::Waits::Seldom;
    return [=, callee = form.in(position, u64)](Warp& warp, Mask lanes) {
        scatter(warp, lanes, [&](int lane) { return enter(warp, lane, warp.get(callee, lane), arguments, results); });
    };
}

} // namespace

Action decodeControl(Form& form) {
    if (!form.is("bra", "call", "ret", "exit", "trap", "nanosleep")) return nullptr;
    form.take(".uni");
    form.endsBasicBlock = true;
    form.costs(1, 10);
    if (form.is("call")) return call(form);
    if (form.is("trap"))
        return [](Warp& warp, Mask lanes) {
            warp.fault(FindingKind::Crash, firstLane(lanes), translated("ran into a trap"));
        };
    if (form.is("nanosleep"))
        return [length = form.in(0)](Warp& warp, Mask lanes) {
            warp.cost.latency += static_cast<float>(warp.get(length, firstLane(lanes)));
        };
    if (form.is("bra")) return branch(form);
    if (form.is("exit") || &form.routine == form.symbols.program.routines.data())
        return [](Warp& warp, Mask lanes) { warp.exit(lanes); };
    return [](Warp& warp, Mask lanes) { scatter(warp, lanes, [&](int lane) { return leave(warp, lane); }); };
}

} // namespace gg::sim
