#include "core/probes/detail_probes.h"

#include "core/base/text.h"
#include "core/detail/fragments.h"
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

constexpr const char* texelProbe = "gg_probe_texels";

unsigned formOfFetch(const ptx::Instruction& fetch) {
    return (fetch.modifiers.back() == ".f32" ? unsigned{probe::HasRealCoordinates} : 0) |
           (fetch.opcode == "tld4" ? unsigned{probe::Gathers} : 0);
}

/// Adds the place of each lane in one request of a wmma.load or a wmma.store to %gg_address. The places step evenly
/// from lane to lane within each four, and from four to four.
std::string addPlaces(const Lanes<FragmentRequests::Place>& places, const std::string& stride, int bits) {
    const auto along = [&](const char* target, int FragmentRequests::Place::* part) {
        const int first = places[0].*part;
        return fmt::format("mad.lo.s32 {0}, %gg_four, {2}, {1}; mad.lo.s32 {0}, %gg_within, {3}, {0};", target, first,
                           places[4].*part - first, places[1].*part - first);
    };
    return fmt::format(".reg .b32 %gg_four, %gg_within, %gg_line, %gg_byte, %gg_pitch; mov.u32 %gg_four, %laneid;"
                       "and.b32 %gg_within, %gg_four, 3; shr.u32 %gg_four, %gg_four, 2; {} {}"
                       "mov.u32 %gg_pitch, {}; mul.lo.u32 %gg_pitch, %gg_pitch, {}; shr.u32 %gg_pitch, %gg_pitch, 3;"
                       "mad.wide.u32 %gg_address, %gg_line, %gg_pitch, %gg_address;"
                       "mad.wide.u32 %gg_address, %gg_byte, 1, %gg_address;",
                       along("%gg_line", &FragmentRequests::Place::line),
                       along("%gg_byte", &FragmentRequests::Place::byte), stride, bits);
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
                for (const int site : {found->second.step, found->second.own, found->second.texels})
                    for (const Request& request : requestsAt(site, *instruction))
                        ptx::appendCode(body, callFor(request, *instruction, function.isEntry));
            // A warp that has given its registers away has too few for a probe.
            if (!instruction || instruction->opcode != "setmaxnreg") body.push_back(std::move(statement));
        }
        probed_.push_back(std::exchange(function.body, std::move(body))); // The map still holds these addresses.
    }

private:
    /// One call of the probe.
    struct Request {
        int site = 0;
        unsigned area = 0;
        std::string code;               ///< It sets %gg_address, and may clear %gg_acts.
        std::vector<std::string> point; ///< For a fetch from a texture: its layer, and its x, y and z
    };

    void declare(const ptx::Variable& variable) {
        if (const auto area = areaNamedBy({.modifiers = {variable.space}})) variables_[variable.name] = *area;
        if (variable.space == ".reg") arePredicates_[variable.name] = variable.type().empty();
    }

    bool isPredicate(const std::string& name) const {
        auto found = arePredicates_.find(name);
        if (found == arePredicates_.end()) // It may be one of a range, such as %p<9>.
            found = arePredicates_.find(name.substr(0, name.find_last_not_of("0123456789") + 1));
        return found != arePredicates_.end() && found->second;
    }

    Request requestTo(int site, const ptx::Operand& address, std::optional<Area> named) const {
        const auto variable = variables_.find(address.text);
        const auto area = variable != variables_.end() ? variable->second : named;
        // Addresses in the small spaces may be in registers of either width.
        const bool isNarrow = area && area != OtherGlobalArea;
        const bool isRegister = variable == variables_.end() && address.kind == ptx::Operand::Kind::Name;
        return {site, area ? static_cast<unsigned>(*area) : probe::AnyArea,
                fmt::format("{} %gg_address, {}; add.s64 %gg_address, %gg_address, 0{}; {}",
                            isNarrow && isRegister ? "cvt.u64.u32" : "mov.u64", address.text, address.offset,
                            isNarrow ? "and.b64 %gg_address, %gg_address, 0xffffffff;" : "")};
    }

    /// A lane of a cp.async may be told to read no bytes, or to ignore its source.
    std::vector<Request> requestsOfCopy(int site, const ptx::Instruction& copy) const {
        Request load = requestTo(site, copy.operands[1].parts.at(0), OtherGlobalArea);
        if (std::ssize(copy.operands) > 3 + std::ranges::count(copy.modifiers, ".L2::cache_hint")) {
            const ptx::Operand& given = copy.operands[3];
            load.code += isPredicate(given.text)
                             ? fmt::format("selp.u32 %gg_acts, {}, {};", given.negated ? "%gg_acts, 0" : "0, %gg_acts",
                                           given.text)
                             : fmt::format("min.u32 %gg_acts, %gg_acts, {};", given.text);
        }
        return {load, requestTo(site + 1, copy.operands[0].parts.at(0), SharedArea)};
    }

    /// The handle stands in for the address.
    static Request requestOfFetch(int site, const ptx::Instruction& fetch) {
        const auto& [handle, coordinates] = std::tie(fetch.operands[1].parts[0], fetch.operands[1].parts[1]);
        Request request{site, 0, fmt::format("mov.u64 %gg_address, {};", handle.text)};
        if (std::ranges::none_of(fetch.modifiers, [](const auto& it) { return it == ".a1d" || it == ".a2d"; }))
            request.point.emplace_back("0");
        for (const auto& part : coordinates.parts.empty() ? std::span(&coordinates, 1) : std::span(coordinates.parts))
            request.point.push_back(part.text);
        request.point.resize(4, "0");
        return request;
    }

    std::vector<Request> requestsAt(int site, const ptx::Instruction& instruction) const {
        if (site < 0) return {};
        if (!map_.sites[site].isAccess())
            return {{site, map_.sites[site].kind == Site::Kind::Texture ? unsigned{probe::TextureArea} : 0}};
        if (map_.sites[site].via == Site::Via::Texture) return {requestOfFetch(site, instruction)};
        if (isPieceCopy(instruction)) return requestsOfCopy(site, instruction);
        Request first = requestTo(site, *addressIn(instruction), areaNamedBy(instruction));
        const auto fragments = fragmentsOf(instruction);
        if (fragments.empty()) return {first};
        if (fragments[0].role == Fragment::Role::Tiles) {
            first.code += fmt::format(".reg .b32 %gg_lane, %gg_rows; mov.u32 %gg_lane, %laneid; mov.u32 %gg_rows, {};"
                                      "shr.u32 %gg_rows, %gg_rows, %gg_lane; and.b32 %gg_acts, %gg_acts, %gg_rows;",
                                      lanesWithRows(fragments[0]));
            return {first};
        }
        const FragmentRequests parts(instruction, fragments[0]);
        const std::string stride =
            instruction.operands.size() > 2 ? instruction.operands[2].text : std::to_string(parts.lineLength);
        std::vector<Request> requests;
        for (const auto& places : parts.places)
            requests.emplace_back(first).code += addPlaces(places, stride, widthOf(fragments[0].type));
        return requests;
    }

    std::string callFor(const Request& request, const ptx::Instruction& instruction, bool inEntry) const {
        const Site& site = map_.sites[request.site];
        std::string code = "{ .reg .b64 %gg_state, %gg_address; .reg .b32 %gg_acts; mov.u64 %gg_address, 0;";
        code += inEntry ? "ld.param.u64 %gg_state, [gg_state];" : "ld.global.u64 %gg_state, [gg_shared_state];";
        const auto& guard = instruction.guard;
        code += guard && site.kind != Site::Kind::Step
                    ? fmt::format("selp.u32 %gg_acts, {}, {};", guard->negated ? "0, 1" : "1, 0", guard->text)
                    : "mov.u32 %gg_acts, 1;";
        code += request.code;
        const bool isFetch = site.via == Site::Via::Texture;
        const unsigned form =
            isFetch ? formOfFetch(instruction)
                    : probeKindOf(site) | request.area << probe::areaShift | site.bytes << probe::bytesShift;
        std::vector<std::string> values{"%gg_state", std::to_string(request.site), std::to_string(form), "%gg_address",
                                        "%gg_acts"};
        std::ranges::copy(request.point, std::back_inserter(values));
        std::vector<std::string> names;
        for (const std::string& value : values) {
            const int bits = value == "%gg_state" || value == "%gg_address" ? 64 : 32;
            names.push_back(fmt::format("gg_{}", names.size()));
            code += fmt::format(".param .b{0} {1}; st.param.b{0} [{1}], {2};", bits, names.back(), value);
        }
        return code + fmt::format("call {}, ({}); }}", isFetch ? texelProbe : "gg_probe", join(names));
    }

    SiteMap map_;
    std::map<std::string, Area> variables_;
    std::map<std::string, bool> arePredicates_; ///< By the names of the latest registers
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
    bool probesTexels = false;
    ptx::forEach<ptx::Function>(
        module.items, [&](const ptx::Function& own) { probesTexels = probesTexels || ptx::mentions(own, texelProbe); });
    auto added = ptx::parse(".global .u64 gg_shared_state;").items;
    ptx::forEach<ptx::Function>(library.items, [&](ptx::Function function) {
        // Its lines are in a file that the module does not name.
        std::erase_if(function.body, [](const ptx::Statement& statement) {
            const auto* directive = std::get_if<ptx::Directive>(&statement);
            return directive && directive->name == ".loc";
        });
        if (!function.isEntry && (probesTexels || function.name != texelProbe)) added.emplace_back(std::move(function));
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
