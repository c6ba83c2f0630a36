#include "core/ptx/handles.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace gg::ptx {
namespace {

/// Follows registers back to the parameters that their values come from.
class HandleOrigins {
public:
    explicit HandleOrigins(const Function& entry) : entry_(entry) {
        forEach<Instruction>(entry.body, [&](const Instruction& instruction) {
            if (instruction.operands.empty() || instruction.operands[0].kind == Operand::Kind::Address) return;
            forEachName(instruction.operands[0],
                        [&](const std::string& name) { writers_.emplace(name, &instruction); });
        });
    }

    void follow(const std::string& name, bool isSurface) {
        if (!followed_.emplace(name, isSurface).second) return;
        for (auto [at, end] = writers_.equal_range(name); at != end; ++at) {
            const Instruction& writer = *at->second;
            if (writer.opcode == "ld" && writer.operands.size() == 2 && writer.operands[0].parts.empty()) {
                followLoad(writer.operands[1].parts.at(0), isSurface);
            } else if (writer.opcode == "mov" || writer.opcode == "selp") {
                for (const Operand& source : writer.operands | std::views::drop(1) | std::views::take(2)) {
                    found.areAllKnown = found.areAllKnown && source.parts.empty();
                    follow(source.text, isSurface);
                }
            } else {
                found.areAllKnown = false;
            }
        }
    }

    Handles found;

private:
    void followLoad(const Operand& address, bool isSurface) {
        const auto parameter = std::ranges::find(entry_.parameters, address.text, &Variable::name);
        if (parameter == entry_.parameters.end())
            found.areAllKnown = false;
        else
            found.places.insert({static_cast<std::size_t>(parameter - entry_.parameters.begin()),
                                 std::strtoull(address.offset.c_str(), nullptr, 0), isSurface});
    }

    const Function& entry_;
    std::multimap<std::string, const Instruction*> writers_;
    std::set<std::pair<std::string, bool>> followed_;
};

} // namespace

Handles handlesOf(const Function& entry, const std::vector<const Function*>& functions) {
    static const std::map<std::string, bool> isForSurfaces{{"tex", false}, {"tld4", false}, {"txq", false},
                                                           {"suld", true}, {"sust", true},  {"sured", true},
                                                           {"suq", true}};
    HandleOrigins origins(entry);
    for (const Function* function : functions)
        forEach<Instruction>(function->body, [&](const Instruction& instruction) {
            const auto kind = isForSurfaces.find(instruction.opcode);
            const auto address = std::ranges::find(instruction.operands, Operand::Kind::Address, &Operand::kind);
            if (kind == isForSurfaces.end() || address == instruction.operands.end()) return;
            if (function == &entry)
                origins.follow(address->parts.at(0).text, kind->second);
            else
                origins.found.areAllKnown = false;
        });
    return origins.found;
}

} // namespace gg::ptx
