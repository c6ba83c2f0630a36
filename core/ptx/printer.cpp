#include "core/ptx/printer.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace gg::ptx {
namespace {

std::string textOf(const Operand& operand);
std::string textOf(const Variable& variable);

template <class T> std::string listText(const std::vector<T>& list, std::string_view separator = ", ") {
    std::vector<std::string> parts;
    parts.reserve(list.size());
    for (const auto& element : list) parts.push_back(textOf(element));
    return join(parts, separator);
}

std::string textOf(const Operand& operand) {
    switch (operand.kind) {
    case Operand::Kind::Address: return "[" + listText(operand.parts) + "]";
    case Operand::Kind::Vector: return "{" + listText(operand.parts) + "}";
    case Operand::Kind::List: return "(" + listText(operand.parts) + ")";
    case Operand::Kind::Pair: return listText(operand.parts, "|");
    default: return (operand.negated ? "!" : "") + operand.text + operand.offset;
    }
}

std::string textOf(const Variable& variable) {
    std::string text =
        fmt::format("{} {} {} {}", variable.linkage, variable.space, join(variable.qualifiers, " "), variable.name);
    if (variable.range) text += fmt::format("<{}>", *variable.range);
    for (const auto extent : variable.dimensions) text += extent == 0 ? "[]" : fmt::format("[{}]", extent);
    if (!variable.initializer.empty()) text += " = " + variable.initializer;
    return std::string(trim(text));
}

struct LinePrinter {
    std::string text;

    void line(std::string_view content) { text.append(trim(content)).push_back('\n'); }

    void operator()(const Variable& variable) { line(textOf(variable) + ";"); }
    void operator()(const Label& label) { line(label.name + ":"); }
    void operator()(const Directive& directive) { line(directive.name + " " + directive.rest); }
    void operator()(Brace brace) { line(brace == Brace::Open ? "{" : "}"); }

    void operator()(const Instruction& instruction) { line(print(instruction)); }

    void operator()(const Function& function) {
        const std::string results = function.results.empty() ? "" : "(" + listText(function.results) + ") ";
        line(fmt::format("{} {}{} {}{}({})", function.linkage, function.isEntry ? ".entry" : ".func",
                         function.attribute, results, function.name, listText(function.parameters)));
        for (const auto& directive : function.directives) (*this)(directive);
        line(function.isDefined ? "{" : ";");
        for (const auto& statement : function.body) std::visit(*this, statement);
        if (function.isDefined) line("}");
    }
};

} // namespace

std::string print(const Instruction& instruction) {
    const std::string guard = instruction.guard ? "@" + textOf(*instruction.guard) + " " : "";
    const std::string operands = instruction.operands.empty() ? "" : " " + listText(instruction.operands);
    return fmt::format("{}{}{}{};", guard, instruction.opcode, join(instruction.modifiers, ""), operands);
}

std::string print(const Module& module) {
    LinePrinter printer;
    for (const auto& item : module.items) std::visit(printer, item);
    return printer.text;
}

} // namespace gg::ptx
