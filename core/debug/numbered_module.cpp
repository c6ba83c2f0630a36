#include "core/debug/numbered_module.h"

#include "core/ptx/names.h"

#include <sstream>

namespace gg::debug {
namespace {

/// Reads "1 25 9" or "3 107 3, function_name f, inlined_at 1 25 9".
std::vector<NumberedModule::Position> positionsIn(const std::string& text) {
    constexpr std::string_view inlinedAt = "inlined_at";
    std::vector<NumberedModule::Position> positions;
    const auto add = [&](std::size_t from) {
        auto& [file, line, column] = positions.emplace_back();
        std::istringstream(text.substr(from)) >> file >> line >> column;
    };
    add(0);
    if (const auto at = text.find(inlinedAt); at != std::string::npos) add(at + inlinedAt.size());
    return positions;
}

} // namespace

NumberedModule::NumberedModule(const ptx::Module& module) : files(sourceFilesOf(module)) {
    ptx::forEach<ptx::Function>(module.items, [&](const ptx::Function& function) {
        if (!function.isDefined) return;
        const auto first = static_cast<int>(instructions.size());
        Entry next;
        for (const auto& statement : function.body) {
            if (const auto* directive = std::get_if<ptx::Directive>(&statement); directive && directive->name == ".loc")
                next = {nullptr, positionsIn(directive->rest), true};
            if (const auto* label = std::get_if<ptx::Label>(&statement)) {
                labels[label->name] = static_cast<int>(instructions.size());
                next.isLabelled = next.isLabelled && label->name.find("BB") == std::string::npos;
            }
            next.instruction = std::get_if<ptx::Instruction>(&statement);
            if (next.instruction) instructions.push_back(next);
        }
        functions[function.name] = {first, static_cast<int>(instructions.size())};
    });
}

} // namespace gg::debug
