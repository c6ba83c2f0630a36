#include "core/debug/lost_bools.h"

#include "core/base/text.h"

#include <algorithm>
#include <set>
#include <sstream>

namespace gg::debug {
namespace {

/// `selp.u16 %rs1, 1, 0, %p1` is how a comparison becomes a bool.
bool makesBool(const ptx::Instruction& instruction) {
    const auto& operands = instruction.operands;
    return instruction.opcode == "selp" && instruction.modifiers == std::vector<std::string>{".u16"} &&
           operands.size() == 4 && operands[1].text == "1" && operands[2].text == "0";
}

std::string lineOf(const Source& source, int number) {
    std::istringstream lines(source.text);
    std::string line;
    while (number-- > 0 && std::getline(lines, line)) {
    }
    return line.substr(0, line.find("//"));
}

/// The names that a line assigns to or initializes, in order. Members such as `p.ok` are not among them.
std::vector<std::string> assignedIn(std::string_view line) {
    std::vector<std::string> names;
    std::string_view previous;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const auto first = at;
        while (at < line.size() && isNameCharacter(line[at])) ++at;
        if (at == first) continue;
        const auto name = line.substr(first, at - first);
        auto rest = trim(line.substr(at));
        const bool isInitialized = previous == "bool" && (rest.starts_with('(') || rest.starts_with('{'));
        if (rest.size() > 1 && std::string_view("|&^").find(rest[0]) != std::string_view::npos) rest.remove_prefix(1);
        const bool isMember = line.substr(0, first).ends_with('.') || line.substr(0, first).ends_with("->");
        if (!isMember && (isInitialized || (rest.starts_with('=') && !rest.starts_with("=="))))
            names.emplace_back(name);
        previous = name;
    }
    return names;
}

/// The bool in a register that the name stands for at a place, or -1.
int boolNamed(const steps::CodeMap& map, const std::string& name, const steps::InstructionPlace& place) {
    const steps::Script& script = map.script;
    int found = -1;
    for (int number = 0; const steps::ThreadVariable& variable : script.variables) {
        if (variable.name == name && variable.line <= place.line && script.encloses(variable.scope, place.scope) &&
            script.functionOf(variable.scope) == script.functionOf(place.scope) &&
            (found < 0 || variable.scope > script.variables[found].scope))
            found = number;
        ++number;
    }
    const bool isBool = found >= 0 && script.types[script.variables[found].type].kind == steps::Type::Kind::Bool;
    return isBool && std::ranges::count(map.frameHomes, found, &steps::FrameHome::variable) == 0 ? found : -1;
}

} // namespace

void findLostBools(steps::CodeMap& map, const NumberedModule& numbered) {
    std::map<std::tuple<int, int, int>, std::vector<int>> comparisons; // By function, file and line
    std::set<std::pair<int, std::string>> seen;                        // By function and predicate
    std::set<std::pair<int, std::string>> repeats;                     // The instructions after, and their registers
    for (int number = 0; number + 1 < std::ssize(numbered.instructions); ++number) {
        const ptx::Instruction& instruction = *numbered.instructions[number].instruction;
        const auto& [file, line, scope] = map.places[number];
        if (!makesBool(instruction) || line == 0 || scope < 0) continue;
        const int function = map.script.functionOf(scope);
        if (seen.emplace(function, instruction.operands[3].text).second)
            comparisons[{function, file, line}].push_back(number);
        else
            repeats.emplace(number + 1, instruction.operands[0].text);
    }

    std::set<int> found;
    std::set<int> unpaired;
    std::vector<steps::RegisterHome> homes;
    for (const auto& [where, instructions] : comparisons) {
        const steps::InstructionPlace& place = map.places[instructions.back()];
        std::vector<int> bools;
        for (const std::string& name : assignedIn(lineOf(map.script.files[place.file], place.line)))
            if (const int variable = boolNamed(map, name, place); variable >= 0) bools.push_back(variable);
        if (bools.empty()) continue;

        // With one bool, as in `if (a) ok = true; else ok = x > 1;`, it does not matter which assignment is which.
        const bool hasOne = std::ranges::count(bools, bools[0]) == std::ssize(bools);
        if (!hasOne && bools.size() != instructions.size()) {
            unpaired.insert(bools.begin(), bools.end());
            continue;
        }
        for (std::size_t k = 0; k < instructions.size(); ++k) {
            homes.push_back({instructions[k] + 1, bools[hasOne ? 0 : k],
                             numbered.instructions[instructions[k]].instruction->operands[0].text});
            found.insert(homes.back().variable);
        }
    }

    // The compiler may make the same bool again where it is next used, and that is no new assignment.
    std::erase_if(map.registerHomes, [&](const steps::RegisterHome& home) {
        return found.contains(home.variable) && repeats.contains({home.instruction, home.name});
    });
    map.registerHomes.insert(map.registerHomes.end(), homes.begin(), homes.end());
    for (const int variable : found)
        map.script.variables[variable].isFollowed =
            !map.script.variables[variable].isParameter || map.script.variables[variable].isFollowed;
    for (const int variable : unpaired) map.script.variables[variable].isFollowed = false;
}

} // namespace gg::debug
