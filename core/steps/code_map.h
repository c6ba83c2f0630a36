#pragma once

#include "core/steps/script.h"

/// Ties a script to the PTX that it was compiled to. Instructions are numbered in the order of the whole module.
namespace gg::steps {

struct InstructionPlace {
    std::int32_t file = 0;
    std::int32_t line = 0; ///< 0 if the instruction belongs to whichever line the thread is on, as a library's do
    std::int32_t scope = -1;
    GG_TABLE(file, line, scope)
};

/// Just before this instruction, the variable may have got a new value, which is in this register.
struct RegisterHome {
    int instruction = 0, variable = 0;
    std::string name;
    GG_FIELDS(instruction, variable, name)
};

/// The variable lies in local memory, this far into a PTX variable of the function that starts at the instruction.
struct FrameHome {
    int instruction = 0, variable = 0;
    std::string symbol;
    std::int64_t offset = 0;
    GG_FIELDS(instruction, variable, symbol, offset)
};

struct CodeMap {
    Script script;
    std::vector<InstructionPlace> places; ///< For each instruction
    std::vector<RegisterHome> registerHomes;
    std::vector<FrameHome> frameHomes;
    std::vector<int> parameters; ///< The variable of each of the kernel's parameters, or -1
    int firstLine = 0;           ///< The kernel's heading
    GG_FIELDS(script, places, registerHomes, frameHomes, parameters, firstLine)
};

} // namespace gg::steps
