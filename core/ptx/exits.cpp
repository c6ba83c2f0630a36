#include "core/ptx/exits.h"

#include <map>

namespace gg::ptx {

std::set<std::string> exitLabels(const Function& function) {
    std::map<std::string, int> uses;
    std::set<std::string> labels;
    std::vector<std::string> pending;
    for (const auto& statement : function.body) {
        if (const auto* label = std::get_if<Label>(&statement)) {
            pending.push_back(label->name);
            ++uses[label->name];
        } else if (const auto* instruction = std::get_if<Instruction>(&statement)) {
            if (!instruction->guard && leavesThread(*instruction, function, {}))
                labels.insert(pending.begin(), pending.end());
            pending.clear();
        }
    }
    std::erase_if(labels, [&](const auto& label) { return uses[label] > 1; });
    return labels;
}

bool leavesThread(const Instruction& instruction, const Function& function, const std::set<std::string>& exitLabels) {
    if (instruction.opcode == "bra")
        return !instruction.operands.empty() && exitLabels.contains(instruction.operands[0].text);
    return instruction.opcode == "exit" || (instruction.opcode == "ret" && function.isEntry);
}

} // namespace gg::ptx
