#include "core/runtime/modules.h"

#include "core/base/text.h"
#include "core/device/limits.h"
#include "core/device/occupancy.h"
#include "core/probes/block_probes.h"
#include "core/probes/stamps.h"
#include "core/protocol/capture_log.h"
#include "core/ptx/names.h"
#include "core/ptx/parser.h"
#include "core/ptx/writes.h"

namespace gg::runtime {

Registry& registry() {
    static Registry& registered = *new Registry; // It outlives the program's static objects.
    return registered;
}

void Module::load(Streams& streams, const DeviceInfo& device) {
    if (ptx.items.empty()) ptx = ptx::parse(text);
    if (!device.isPreset() && probedCubin.empty()) {
        plain = assemble(text, "", device.compiledArchitecture());
        probedCubin = assembleProbed(ptx, plain, device, {.countsCycles = streams.timerStepNs() > coarseTimerNs}).cubin;
    }
    number = streams.load(device.isPreset() ? text : probedCubin);
    ptx::forEach<ptx::Variable>(ptx.items, [&](const ptx::Variable& variable) {
        if (variable.name.starts_with(capture::sourceMark))
            source = std::stoi(variable.name.substr(capture::sourceMark.size()));
    });
    for (const auto& [host, variable] : registry().variables)
        if (variable.first == this) variables[variable.second] = streams.variable(*number, variable.second);
    for (const auto& [pointer, name] : managed) {
        variables[name] = streams.variable(*number, name);
        *pointer = variables[name].data();
    }
}

void Function::prepare(const DeviceInfo& device) {
    if (code) return;
    code = &module->ptx.entry(entry);
    resources = (device.isPreset() ? assemble(module->text, entry, device.compiledArchitecture()) : module->plain)
                    .resources.at(entry);
    name = shortName(entry);
    file = sourceFileOf(module->ptx, *code);
    writesThrough = ptx::parametersWrittenThrough(*code);
    const auto functions = module->ptx.reachableFrom(*code);
    handles = ptx::handlesOf(*code, functions);
    prints = ptx::mentions(functions, "vprintf");
    ptx::forEach<ptx::Variable>(module->ptx.items, [&](const ptx::Variable& variable) {
        if (!ptx::mentions(functions, variable.name)) return;
        if (variable.space == ".const") resources.constantBytes += variable.bytes();
        if (module->variables.contains(variable.name)) variables.push_back(variable.name);
    });
    for (const auto* function : functions)
        ptx::forEach<ptx::Instruction>(function->body, [&](const ptx::Instruction& instruction) {
            const auto has = [&](const char* modifier) {
                return std::ranges::count(instruction.modifiers, modifier) > 0;
            };
            loadsPointers =
                loadsPointers || (instruction.opcode == "ld" && !has(".param") && (has(".u64") || has(".b64")));
            mayTellHost =
                mayTellHost || has(".sys") || (instruction.opcode == "st" && has(".volatile") && !has(".shared"));
        });
}

int Function::mostThreads(const DeviceInfo& device) const {
    std::int64_t threads = code->blockBound().value_or(Dim3{maxThreadsPerBlock}).volume();
    while (threads > threadsPerWarp &&
           occupancyOf(device, {.registers = resources.registers}, {{}, {threads}}).blocksPerSm == 0)
        threads -= threadsPerWarp;
    return static_cast<int>(threads);
}

} // namespace gg::runtime
