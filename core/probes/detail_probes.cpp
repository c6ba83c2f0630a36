#include "core/probes/detail_probes.h"

#include "core/detail/sites.h"
#include "core/ptx/parser.h"
#include "kernels/detail_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

namespace gg {
namespace {

unsigned probeKindOf(const Site& site) {
    switch (site.kind) {
    case Site::Kind::Branch: return probe::Branching;
    case Site::Kind::Load: return probe::Reading;
    case Site::Kind::Store: return probe::Writing;
    case Site::Kind::Atomic: return probe::Updating;
    default: return probe::Passing;
    }
}

class SiteProber {
public:
    SiteProber(const ptx::Module& module, const ptx::Function& entry) : map_(findSites(module, entry)) {
        ptx::forEach<ptx::Variable>(module.items, [&](const ptx::Variable& variable) { declare(variable); });
    }

    void probe(ptx::Function& function) {
        std::vector<ptx::Statement> body;
        for (auto& statement : function.body) {
            if (const auto* variable = std::get_if<ptx::Variable>(&statement)) declare(*variable);
            const auto* instruction = std::get_if<ptx::Instruction>(&statement);
            if (const auto found = map_.marks.find(instruction); found != map_.marks.end())
                for (const int site : {found->second.step, found->second.own})
                    if (site >= 0) ptx::appendCode(body, callFor(site, *instruction, function.isEntry));
            body.push_back(std::move(statement));
        }
        probed_.push_back(std::exchange(function.body, std::move(body))); // The map still holds these addresses.
    }

private:
    void declare(const ptx::Variable& variable) {
        if (const auto area = areaNamedBy({.modifiers = {variable.space}})) variables_[variable.name] = *area;
    }

    /// Sets %gg_address, and returns the area that it is in.
    unsigned findAddress(const ptx::Instruction& instruction, std::string& code) const {
        const ptx::Operand& address = *addressIn(instruction);
        const auto variable = variables_.find(address.text);
        const auto area = variable != variables_.end() ? variable->second : areaNamedBy(instruction);
        // Addresses in the small spaces may be in registers of either width.
        const bool isNarrow = area && area != OtherGlobalArea;
        const bool isRegister = variable == variables_.end() && address.kind == ptx::Operand::Kind::Name;
        code += fmt::format("{} %gg_address, {}; add.s64 %gg_address, %gg_address, 0{};",
                            isNarrow && isRegister ? "cvt.u64.u32" : "mov.u64", address.text, address.offset);
        if (isNarrow) code += "and.b64 %gg_address, %gg_address, 0xffffffff;";
        return area ? static_cast<unsigned>(*area) : probe::AnyArea;
    }

    std::string callFor(int number, const ptx::Instruction& instruction, bool inEntry) const {
        using enum Site::Kind;
        const Site& site = map_.sites[number];
        std::string code = "{ .reg .b64 %gg_state, %gg_address; .reg .b32 %gg_acts; mov.u64 %gg_address, 0;";
        code += inEntry ? "ld.param.u64 %gg_state, [gg_state];" : "ld.global.u64 %gg_state, [gg_shared_state];";
        const auto& guard = instruction.guard;
        code += guard && site.kind != Step
                    ? fmt::format("selp.u32 %gg_acts, {}, {};", guard->negated ? "0, 1" : "1, 0", guard->text)
                    : "mov.u32 %gg_acts, 1;";
        unsigned area = 0;
        if (site.kind == Texture) area = probe::TextureArea;
        if (site.isAccess()) area = findAddress(instruction, code);
        return code + fmt::format(".param .b64 gg_0; .param .b32 gg_1; .param .b32 gg_2; .param .b64 gg_3;"
                                  ".param .b32 gg_4; st.param.b64 [gg_0], %gg_state; st.param.b32 [gg_1], {};"
                                  "st.param.b32 [gg_2], {}; st.param.b64 [gg_3], %gg_address;"
                                  "st.param.b32 [gg_4], %gg_acts; call gg_probe, (gg_0, gg_1, gg_2, gg_3, gg_4); }}",
                                  number,
                                  probeKindOf(site) | area << probe::areaShift | site.bytes << probe::bytesShift);
    }

    SiteMap map_;
    std::map<std::string, Area> variables_;
    std::vector<std::vector<ptx::Statement>> probed_;
};

/// Puts the probe's function before all others. Hand-written PTX may name a version or a target too old for it.
void addLibrary(ptx::Module& module, const ptx::Module& library) {
    ptx::forEach<ptx::Directive>(library.items, [&](const ptx::Directive& needed) {
        ptx::forEach<ptx::Directive>(module.items, [&](ptx::Directive& own) {
            if (own.name == needed.name &&
                (own.name == ".version" || (own.name == ".target" && !own.rest.ends_with('a'))))
                own.rest = needed.rest;
        });
    });
    auto added = ptx::parse(".global .u64 gg_shared_state;").items;
    ptx::forEach<ptx::Function>(library.items, [&](ptx::Function function) {
        // Its lines are in a file that the module does not name.
        std::erase_if(function.body, [](const ptx::Statement& statement) {
            const auto* directive = std::get_if<ptx::Directive>(&statement);
            return directive && directive->name == ".loc";
        });
        if (!function.isEntry) added.emplace_back(std::move(function));
    });
    module.insertBeforeFunctions(added);
}

} // namespace

ptx::Module withDetailProbes(ptx::Module module, const std::string& entry, const ptx::Module& library,
                             int maxRegisters) {
    SiteProber prober(module, module.entry(entry));
    const bool hasCalls = module.reachableFrom(module.entry(entry)).size() > 1;
    ptx::forEach<ptx::Function>(module.items, [&](ptx::Function& function) {
        prober.probe(function);
        if (function.name != entry) return;
        function.parameters.push_back({.space = ".param", .qualifiers = {".u64"}, .name = "gg_state"});
        if (!function.isDefined) return;
        function.limitRegisters(maxRegisters);
        // A called function cannot read the entry's parameters.
        const auto share = ptx::parseStatements("{ .reg .b64 %gg_state; ld.param.u64 %gg_state, [gg_state];"
                                                "st.global.u64 [gg_shared_state], %gg_state; }");
        if (hasCalls) function.body.insert(function.body.begin(), share.begin(), share.end());
    });
    addLibrary(module, library);
    return module;
}

} // namespace gg
