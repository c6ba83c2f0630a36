#include "core/probes/print_probe.h"

#include "core/ptx/parser.h"

#include <fmt/core.h>

#include <algorithm>

namespace gg {

void countPrints(ptx::Module& module) {
    const auto count = std::get<ptx::Instruction>(
        ptx::parseStatements(fmt::format("red.global.add.u64 [{}], 1;", printCounter)).at(0));
    bool prints = false;
    ptx::forEach<ptx::Function>(module.items, [&](ptx::Function& function) {
        if (!ptx::mentions(function, "vprintf")) return;
        prints = true;
        std::vector<ptx::Statement> body;
        for (const ptx::Statement& statement : function.body) {
            body.push_back(statement);
            const auto* call = std::get_if<ptx::Instruction>(&statement);
            if (!call || call->opcode != "call" ||
                std::ranges::count(call->operands, "vprintf", &ptx::Operand::text) == 0)
                continue;
            std::get<ptx::Instruction>(body.emplace_back(count)).guard = call->guard;
        }
        function.body = std::move(body);
    });
    if (prints) module.insertBeforeFunctions(ptx::parse(fmt::format(".global .u64 {};", printCounter)).items);
}

} // namespace gg
