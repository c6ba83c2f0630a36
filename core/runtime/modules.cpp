#include "core/runtime/modules.h"

#include "core/base/text.h"
#include "core/device/limits.h"
#include "core/device/occupancy.h"
#include "core/machine/hints.h"
#include "core/probes/block_probes.h"
#include "core/probes/stamps.h"
#include "core/protocol/capture_log.h"
#include "core/ptx/launches.h"
#include "core/ptx/link.h"
#include "core/ptx/names.h"
#include "core/ptx/parser.h"
#include "core/ptx/printer.h"
#include "core/ptx/writes.h"
#include "core/runtime/log.h"
#include "core/source/source_text.h"
#include "core/toolkit/disassembler.h"

namespace gg::runtime {
namespace {

/// A conditional node's handle is the address of its value.
constexpr const char* setConditional = R"(
.weak .func cudaGraphSetConditional(.param .b64 handle, .param .b32 value) {
    .reg .b64 %address;
    .reg .b32 %value;
    ld.param.u64 %address, [handle];
    ld.param.u32 %value, [value];
    st.global.u32 [%address], %value;
    ret;
})";

} // namespace

Registry& registry() {
    static Registry& registered = *new Registry; // It outlives the program's static objects.
    return registered;
}

void Module::read() {
    text = units.at(0);
    if (needsLinking) {
        std::vector<std::string> all = units;
        if (std::ranges::any_of(units,
                                [](const std::string& unit) { return hasWord(unit, "cudaGraphSetConditional"); }))
            all.emplace_back(setConditional);
        text = ptx::print(ptx::link(all));
    }
    ptx = ptx::parse(text);
    for (const std::string& unit : units) {
        const ptx::Module separate = needsLinking ? ptx::parse(unit) : ptx::Module();
        const ptx::Module& own = needsLinking ? separate : ptx;
        int ownSource = source;
        ptx::forEach<ptx::Variable>(own.items, [&](const ptx::Variable& variable) {
            if (variable.name.starts_with(capture::sourceMark))
                ownSource = std::stoi(variable.name.substr(capture::sourceMark.size()));
        });
        for (const auto* entry : own.entries()) sourceOfEntry.try_emplace(entry->name, ownSource);
        writeToLog(capture::ModuleLoaded{ownSource, needsLinking ? ptx::print(ptx::withEntriesOf(own, ptx)) : text});
    }
}

const void* Module::handleOf(const std::string& entry) {
    const auto [known, isNew] = handles.try_emplace(entry);
    if (!isNew) return known->second;
    for (const auto& [handle, registered] : registry().functions)
        if (registered.module == this && registered.entry == entry) return known->second = handle;
    // Any address will do that nothing else has.
    return known->second = registry().functions.try_emplace(&known->first, Function{this, entry}).first->first;
}

const Function& Module::function(const std::string& entry, const DeviceInfo& device) {
    Function& found = registry().functions.at(handleOf(entry));
    found.prepare(device);
    return found;
}

void Module::load(Streams& streams, const DeviceInfo& device) {
    if (text.empty()) read();
    if (!device.isPreset() && probedCubin.empty()) {
        plain = assemble(text, "", device.compiledArchitecture());
        probedCubin = assembleProbed(ptx, plain, device, {.countsCycles = streams.timerStepNs() > coarseTimerNs}).cubin;
    }
    std::vector<std::string> entries;
    for (const auto* entry : ptx.entries()) entries.push_back(entry->name);
    number = streams.load(device.isPreset() ? text : probedCubin, entries);
    // No start-up code registers the variables of PTX that the program has loaded itself.
    ptx::forEach<ptx::Variable>(ptx.items, [&](const ptx::Variable& variable) {
        if (source >= 0 && (variable.space == ".global" || variable.space == ".const"))
            variables[variable.name] = streams.variable(*number, variable.name);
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
    source = module->sourceOfEntry.at(entry);
    // With the device runtime, one entry takes as long to assemble as all of them.
    if (module->plain.cubin.empty() && module->text.find(ptx::deviceRuntimePrefix) != std::string::npos)
        module->plain = assemble(module->text, "", device.compiledArchitecture());
    if (module->plain.cubin.empty()) {
        const Assembled own = assemble(module->text, entry, device.compiledArchitecture());
        resources = own.resources.at(entry);
        if (const SiteMap map = findSites(module->ptx, *code); needsHints(map.sites, resources.spillBytes))
            hints = disassemble(own.cubin, module->text, entry, map, resources.spillBytes).hints;
    } else {
        resources = module->plain.resources.at(entry);
    }
    name = shortName(entry);
    file = sourceFileOf(module->ptx, *code);
    writesThrough = ptx::parametersWrittenThrough(*code);
    const auto functions = module->ptx.reachableFrom(*code);
    handles = ptx::handlesOf(*code, functions);
    callsRuntime = ptx::callsDeviceRuntime(functions);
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
            loadsPointers = loadsPointers || has(".tensor"); // A tensor map holds one.
            mayTellHost =
                mayTellHost || has(".sys") || (instruction.opcode == "st" && has(".volatile") && !has(".shared"));
        });
    // A GPU tells of children as late as the program's exit, when the static objects that this needs are gone.
    if (callsRuntime && !device.isPreset())
        for (const auto* child : module->ptx.entries()) module->function(child->name, device);
}

int Function::mostThreads(const DeviceInfo& device) const {
    std::int64_t threads = code->blockBound().value_or(Dim3{maxThreadsPerBlock}).volume();
    while (threads > threadsPerWarp &&
           occupancyOf(device, {.registers = resources.registers}, {{}, {threads}}).blocksPerSm == 0)
        threads -= threadsPerWarp;
    return static_cast<int>(threads);
}

int Function::blocksPerSm(const DeviceInfo& device, std::int64_t threads, std::size_t sharedBytes) const {
    if (threads > mostThreads(device) || std::cmp_greater(sharedBytes, dynamicSharedLimit())) return 0;
    return occupancyOf(device, resources, {{}, {threads}, static_cast<std::int64_t>(sharedBytes)}).blocksPerSm;
}

} // namespace gg::runtime
