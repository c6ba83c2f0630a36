#pragma once

#include "core/ptx/module.h"

namespace gg::ptx {

/// Throws Refusal, with the line, on bad syntax. Opcodes are not checked: that is the assembler's job.
Module parse(std::string_view source);

/// Parses a piece of a function's body.
std::vector<Statement> parseStatements(std::string_view source);

inline void appendCode(std::vector<Statement>& body, std::string_view code) {
    for (auto& statement : parseStatements(code)) body.push_back(std::move(statement));
}

} // namespace gg::ptx
