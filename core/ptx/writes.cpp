#include "core/ptx/writes.h"

#include <algorithm>
#include <set>

namespace gg::ptx {
namespace {

/// Follows one parameter's value through the registers, in no particular order of execution.
class Flow {
public:
    Flow(const Function& entry, const std::string& parameter) : parameter_(parameter) {
        std::size_t known = 0;
        do {
            known = holders_.size();
            forEach<Instruction>(entry.body, [&](const Instruction& instruction) { follow(instruction); });
        } while (holders_.size() > known && !written_);
    }

    bool written() const { return written_; }

private:
    void follow(const Instruction& instruction) {
        bool readsParameter = false;
        bool readsHolder = false;
        bool touchesMemory = instruction.opcode == "call";
        for (const auto& operand : instruction.operands) {
            touchesMemory = touchesMemory || operand.kind == Operand::Kind::Address;
            forEachName(operand, [&](const std::string& name) {
                readsParameter = readsParameter || name == parameter_;
                readsHolder = readsHolder || holders_.contains(registerOf(name));
            });
        }
        const bool loads = instruction.opcode == "ld" || instruction.opcode == "ldu";
        if (loads ? readsParameter : readsHolder && !touchesMemory) {
            forEachName(instruction.operands[0], [&](const std::string& name) { holders_.insert(registerOf(name)); });
        } else if (!loads && (readsHolder || readsParameter)) {
            written_ = true; // A store through the pointer, or the pointer itself goes where it cannot be followed.
        }
    }

    static std::string registerOf(const std::string& name) { return name.substr(0, name.find('.')); }

    std::string parameter_;
    std::set<std::string> holders_;
    bool written_ = false;
};

} // namespace

std::vector<bool> parametersWrittenThrough(const Function& entry) {
    std::vector<bool> written;
    written.reserve(entry.parameters.size());
    for (const auto& parameter : entry.parameters) written.push_back(Flow(entry, parameter.name).written());
    return written;
}

} // namespace gg::ptx
