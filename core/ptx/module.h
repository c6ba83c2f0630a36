#pragma once

#include "core/base/dim3.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

/// The syntax tree of a PTX file. Modifiers, types and spaces keep their leading dot.
namespace gg::ptx {

struct Operand {
    enum class Kind {
        Name,     ///< A register, variable, label or function
        Constant, ///< A number, or an expression of numbers
        Address,  ///< [parts]
        Vector,   ///< {parts}
        List,     ///< (parts), in a call
        Pair      ///< part|part
    };
    Kind kind = Kind::Name;
    std::string text;
    std::string offset; ///< What follows a name, such as "+-8"
    bool negated = false;
    std::vector<Operand> parts;

    bool operator==(const Operand&) const = default;
};

struct Instruction {
    std::optional<Operand> guard;
    std::string opcode;
    std::vector<std::string> modifiers;
    std::vector<Operand> operands;

    bool operator==(const Instruction&) const = default;
};

struct Variable {
    std::string linkage; ///< Such as .visible or .extern, or empty
    std::string space;
    std::vector<std::string> qualifiers; ///< In order: ".align 4", ".v2", ".f32", ".ptr"
    std::string name;
    std::optional<std::int64_t> range;    ///< The 8 of %r<8>
    std::vector<std::int64_t> dimensions; ///< 0 for []
    std::string initializer;

    /// The scalar type among the qualifiers, or "" for an opaque one such as .texref.
    std::string type() const;
    std::int64_t bytes() const;
    /// From .v2, .v4 or .v8, and otherwise 1.
    int vectorLength() const;
    /// From .align, and otherwise 1.
    std::int64_t alignment() const;
    bool operator==(const Variable&) const = default;
};

struct Label {
    std::string name;
    bool operator==(const Label&) const = default;
};

/// A directive that is kept as written: .version, .loc, .pragma, .maxntid, .section and the like.
struct Directive {
    std::string name;
    std::string rest;
    bool operator==(const Directive&) const = default;
};

enum class Brace { Open, Close };

using Statement = std::variant<Instruction, Variable, Label, Directive, Brace>;

struct Function {
    std::string linkage;
    bool isEntry = false;
    std::string attribute;
    std::vector<Variable> results;
    std::string name;
    std::vector<Variable> parameters;
    std::vector<Directive> directives; ///< Between the parameters and the body
    bool isDefined = false;
    std::vector<Statement> body;

    void limitRegisters(int most);
    /// From .reqntid or .maxntid.
    std::optional<Dim3> blockBound() const;
    /// From .reqnctapercluster, which __cluster_dims__ gives.
    std::optional<Dim3> clusterSize() const;
    /// From .maxclusterrank, the third number of __launch_bounds__.
    std::optional<std::int64_t> mostClusterBlocks() const;
    /// From .explicitcluster: the kernel or its launch must give the size of a cluster.
    bool needsClusters() const;
    bool operator==(const Function&) const = default;
};

struct Module {
    using Item = std::variant<Directive, Variable, Function>;
    std::vector<Item> items;

    std::vector<const Function*> entries() const;
    /// The module must have an entry of this name.
    const Function& entry(std::string_view name) const;
    /// The entry and every function that it may call, directly or through a pointer.
    std::vector<const Function*> reachableFrom(const Function& entry) const;
    void insertBeforeFunctions(const std::vector<Item>& added);
    bool operator==(const Module&) const = default;
};

/// Calls `visit` on each element of type T in a list of variants.
template <class T> void forEach(auto& variants, const auto& visit) {
    for (auto& item : variants)
        if (auto* element = std::get_if<T>(&item)) visit(*element);
}

/// Calls `visit` on each name in an operand, however deeply nested.
void forEachName(const Operand& operand, const auto& visit) {
    if (operand.kind == Operand::Kind::Name) visit(operand.text);
    for (const auto& part : operand.parts) forEachName(part, visit);
}

/// Whether any instruction of the function has an operand of this name.
bool mentions(const Function& function, std::string_view name);
bool mentions(const std::vector<const Function*>& functions, std::string_view name);

} // namespace gg::ptx
