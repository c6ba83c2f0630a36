#include "core/ptx/launches.h"

#include "core/base/numbers.h"

#include <algorithm>

namespace gg::ptx {

std::string_view calleeOf(const Instruction& instruction) {
    const auto named = std::ranges::find(instruction.operands, Operand::Kind::Name, &Operand::kind);
    return instruction.opcode == "call" && named != instruction.operands.end() ? named->text : std::string_view();
}

bool callsDeviceRuntime(const std::vector<const Function*>& functions) {
    bool calls = false;
    for (const Function* function : functions)
        forEach<Instruction>(function->body, [&](const Instruction& instruction) {
            calls = calls || calleeOf(instruction).starts_with(deviceRuntimePrefix);
        });
    return calls;
}

std::vector<std::int64_t> parameterOffsets(const Function& entry) {
    std::vector<std::int64_t> offsets{0};
    for (const Variable& parameter : entry.parameters) {
        // The .align of a scalar is about what it points to.
        const std::int64_t alignment = parameter.dimensions.empty() ? parameter.bytes() : parameter.alignment();
        offsets.back() = roundUp(offsets.back(), std::max<std::int64_t>(alignment, 1));
        offsets.push_back(offsets.back() + parameter.bytes());
    }
    return offsets;
}

std::vector<std::string> argumentsIn(const char* buffer, const Function& entry) {
    const auto offsets = parameterOffsets(entry);
    std::vector<std::string> arguments;
    arguments.reserve(entry.parameters.size());
    for (const Variable& parameter : entry.parameters)
        arguments.emplace_back(buffer + offsets[arguments.size()], parameter.bytes());
    return arguments;
}

} // namespace gg::ptx
