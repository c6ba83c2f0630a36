#pragma once

#include "core/ptx/module.h"

#include <map>

namespace gg::debug {

/// A module's instructions in one row, with the source position that the PTX gives for each.
struct NumberedModule {
    explicit NumberedModule(const ptx::Module& module);

    struct Position {
        int file = 0, line = 0, column = 0;
    };

    struct Entry {
        const ptx::Instruction* instruction = nullptr;
        std::vector<Position> positions; ///< Its own, and then that of the call which it was inlined at
        bool isLabelled = false; ///< Whether its position was written out after the last label that is jumped to
    };

    struct Span {
        int first = 0, end = 0;
    };

    std::vector<Entry> instructions;
    std::map<std::string, Span> functions;
    std::map<std::string, int> labels; ///< The instruction that follows each
    std::map<int, std::string> files;  ///< Their paths, by their numbers
};

} // namespace gg::debug
