#include "core/probes/block_probes.h"

#include "core/device/occupancy.h"
#include "core/probes/child_probes.h"
#include "core/probes/print_probe.h"
#include "core/ptx/exits.h"
#include "core/ptx/launches.h"
#include "core/ptx/parser.h"
#include "core/ptx/printer.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace gg {
namespace {

/// Writes the probes' PTX. Each piece is a scope of its own, so its registers cannot clash with the kernel's.
class ProbeText {
public:
    /// A called function cannot read the entry's parameters, so it reads copies of them from global memory.
    ProbeText(const ProbeOptions& options, bool inEntry) : options_(options), inEntry_(inEntry) {}

    /// Thread 0 stamps the block's start.
    std::string entry() const {
        return scope(linear("%gg_slot", "%tid", "%ntid") +
                     "setp.ne.u32 %gg_skip, %gg_slot, 0; @%gg_skip bra $gg_started;" +
                     stamp("mul.lo.u32 %gg_slot, %gg_block, %gg_slots;", 0) + "$gg_started:");
    }

    /// Lanes that leave together store the same stamp to their warp's slot, so the last to leave is the one that stays.
    std::string exit() const {
        return scope(stamp(linear("%gg_slot", "%tid", "%ntid") + "shr.u32 %gg_slot, %gg_slot, 5;"
                                                                 "mad.lo.u32 %gg_slot, %gg_block, %gg_slots, %gg_slot;",
                           1));
    }

    static std::string shareParameters() {
        return scope("ld.param.u64 %gg_address, [gg_records]; st.global.u64 [gg_shared_records], %gg_address;"
                     "ld.param.u32 %gg_slots, [gg_slots]; st.global.u32 [gg_shared_slots], %gg_slots;");
    }

    /// Code that never runs and needs more registers than it may have. PTX has no other way to ask for a minimum.
    std::string ballast() const {
        std::string loads;
        std::string stores;
        for (int k = 0; k < options_.maxRegisters - ballastOverhead; ++k) {
            loads += fmt::format("ld.volatile.global.u32 %gg_weight{}, [%gg_address+{}];", k, 4 * k);
            stores += fmt::format("st.volatile.global.u32 [%gg_address+{}], %gg_weight{};", 4 * k, k);
        }
        return scope(
            ".reg .b32 %gg_weight<256>; ld.param.u32 %gg_slots, [gg_slots]; setp.ne.u32 %gg_skip, %gg_slots, 0;"
            "@%gg_skip bra $gg_light; ld.param.u64 %gg_address, [gg_records];" +
            loads + stores + "$gg_light:");
    }

private:
    static constexpr int ballastOverhead = 6; // The address, and what ptxas keeps for itself

    static std::string scope(const std::string& code) {
        return "{ .reg .pred %gg_skip; .reg .b64 %gg_time, %gg_cycles, %gg_address;"
               ".reg .b32 %gg_slot, %gg_slots, %gg_block, %gg_low, %gg_high, %gg_sm, %gg_size, %gg_index;" +
               code + "}";
    }

    std::string linear(std::string_view result, std::string_view index, std::string_view size) const {
        constexpr std::string_view axes = "xyz";
        std::string code = fmt::format("mov.u32 {}, {}.{};", result, index, axes[options_.dimensions - 1]);
        for (int axis = options_.dimensions - 2; axis >= 0; --axis)
            code += fmt::format(
                "mov.u32 %gg_size, {2}.{3}; mov.u32 %gg_index, {1}.{3}; mad.lo.u32 {0}, {0}, %gg_size, %gg_index;",
                result, index, size, axes[axis]);
        return code;
    }

    /// `findSlot` sets %gg_slot from %gg_block and %gg_slots; the stamp goes `offset` slots further.
    std::string stamp(const std::string& findSlot, int offset) const {
        const int slotBytes = options_.countsCycles ? 16 : 8;
        std::string code = linear("%gg_block", "%ctaid", "%nctaid");
        code += inEntry_
                    ? "ld.param.u64 %gg_address, [gg_records]; ld.param.u32 %gg_slots, [gg_slots];"
                    : "ld.global.u64 %gg_address, [gg_shared_records]; ld.global.u32 %gg_slots, [gg_shared_slots];";
        code += findSlot + fmt::format("mad.wide.u32 %gg_address, %gg_slot, {}, %gg_address;", slotBytes);
        code += "mov.u32 %gg_sm, %smid; mov.u64 %gg_time, %globaltimer;";
        if (options_.countsCycles) code += "mov.u64 %gg_cycles, %clock64;";
        code += "mov.b64 {%gg_low, %gg_high}, %gg_time; prmt.b32 %gg_high, %gg_high, %gg_sm, 0x5410;"
                "mov.b64 %gg_time, {%gg_low, %gg_high};";
        return code + fmt::format("st.global{} [%gg_address+{}], {};", options_.countsCycles ? ".v2.u64" : ".u64",
                                  offset * slotBytes, options_.countsCycles ? "{%gg_time, %gg_cycles}" : "%gg_time");
    }

    ProbeOptions options_;
    bool inEntry_;
};

/// Gives every way out its own copy of the probe. With one shared copy, lanes that return early would wait there for
/// the rest of their warp, which may itself be waiting for them at a barrier. Returns the number of ways out.
int probeExits(ptx::Function& function, const std::string& probe) {
    const auto labels = ptx::exitLabels(function);
    int count = 0;
    std::vector<ptx::Statement> body;
    std::string outOfLine;
    for (auto& statement : function.body) {
        const auto* instruction = std::get_if<ptx::Instruction>(&statement);
        if (!instruction || !ptx::leavesThread(*instruction, function, labels)) {
            body.push_back(std::move(statement));
            continue;
        }
        const std::string label = fmt::format("$gg_exit{}", count++);
        if (const auto& guard = instruction->guard) {
            appendCode(body, fmt::format("@{}{} bra {};", guard->negated ? "!" : "", guard->text, label));
            outOfLine += fmt::format("{}: {} exit;", label, probe);
        } else {
            appendCode(body, probe + "exit;");
        }
    }
    if (!outOfLine.empty()) appendCode(body, (function.isEntry ? "" : "ret;") + outOfLine);
    function.body = std::move(body);
    return count;
}

void probeEntry(ptx::Function& entry, const ProbeOptions& options, bool sharesParameters) {
    const ProbeText text(options, true);
    appendCode(entry.body, "ret;"); // A thread may also run off the end.
    probeExits(entry, text.exit());
    std::string start = text.entry();
    if (sharesParameters) start += ProbeText::shareParameters();
    if (options.fillsRegisters) start += text.ballast();
    auto body = ptx::parseStatements(start);
    std::ranges::move(entry.body, std::back_inserter(body));
    entry.body = std::move(body);

    if (options.maxRegisters > 0) entry.limitRegisters(options.maxRegisters);
}

} // namespace

ptx::Module withProbes(ptx::Module module, const std::map<std::string, ProbeOptions>& entries) {
    if (entries.empty()) return module;
    std::vector<std::string> names;
    for (const auto& [entry, options] : entries) names.push_back(entry);
    children::probeLaunches(module, names, entries.begin()->second.countsCycles);
    std::set<const ptx::Function*> reachable;
    for (const auto& [entry, options] : entries)
        std::ranges::copy(module.reachableFrom(module.entry(entry)), std::inserter(reachable, reachable.end()));
    int exitsInFunctions = 0;
    ptx::forEach<ptx::Function>(module.items, [&](ptx::Function& function) {
        if (!function.isEntry && reachable.contains(&function))
            exitsInFunctions += probeExits(function, ProbeText(entries.begin()->second, false).exit());
    });

    const auto parameters = ptx::parseStatements(".param .u64 gg_records; .param .u32 gg_slots;");
    ptx::forEach<ptx::Function>(module.items, [&](ptx::Function& function) {
        if (!entries.contains(function.name)) return;
        ptx::forEach<ptx::Variable>(parameters,
                                    [&](const auto& parameter) { function.parameters.push_back(parameter); });
        if (function.isDefined) probeEntry(function, entries.at(function.name), exitsInFunctions > 0);
    });
    if (exitsInFunctions > 0)
        module.insertBeforeFunctions(ptx::parse(".global .u64 gg_shared_records; .global .u32 gg_shared_slots;").items);
    countPrints(module);
    return module;
}

Assembled assembleProbed(const ptx::Module& module, const Assembled& plain, const DeviceInfo& device,
                         const ProbeOptions& options) {
    std::map<std::string, ProbeOptions> entries;
    for (const auto& [entry, resources] : plain.resources) entries[entry] = options;
    const std::string only = entries.size() == 1 && module.entries().size() > 1 ? entries.begin()->first : "";
    // Any edit can move ptxas's register count up or down, and either could change how many blocks fit. A cap on the
    // registers cures most cases. For the rest, code that never runs makes the kernel use more.
    while (true) {
        Assembled probed = assemble(ptx::print(withProbes(module, entries)), only, device.compiledArchitecture());
        bool isSettled = true;
        for (auto& [entry, own] : entries) {
            // The device runtime's functions come with their registers, and a cap below those does not link.
            if (ptx::callsDeviceRuntime(module.reachableFrom(module.entry(entry)))) continue;
            const auto [least, most] = equivalentRegisters(device, plain.resources.at(entry).registers);
            const int registers = probed.resources.at(entry).registers;
            if (own.maxRegisters == 0 ? registers >= least && registers <= most
                                      : registers >= least || own.fillsRegisters)
                continue;
            own.fillsRegisters = std::exchange(own.maxRegisters, most) != 0;
            isSettled = false;
        }
        if (isSettled) return probed;
    }
}

} // namespace gg
