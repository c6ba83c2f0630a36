#pragma once

#include "core/launch/element.h"

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace gg {

using Number = std::variant<std::int64_t, double>;
using Scope = std::map<std::string, Number, std::less<>>;

/// Text that parses back to the same value and type.
std::string numberText(const Number& number);
double realOf(const Number& number);

/// An element's value. `bytes` holds at least one element.
Number numberAt(Element element, const char* bytes);

/// A value that a name in an expression stands for, and that may differ for each `i`.
struct Readable {
    bool isReal = false;
    std::function<Number(std::int64_t i, std::span<const std::int64_t> subscripts)> read;
};

/// Finds what is not in a scope. It is given the name without its subscripts' values, as in "tile[][]" or "p[].x".
using Readables = std::function<std::optional<Readable>(const std::string& name)>;

/// A C expression on 64-bit integers and doubles. Parsing and evaluating throw Refusal.
class Expression {
public:
    enum class Index { Refused, Allowed }; ///< Whether `i` may appear

    Expression(std::string_view text, const Scope& scope, Index index = Index::Refused,
               const Readables& readables = {});

    Number value() const;
    /// The value, which must be whole. `what` names it in the refusal.
    std::int64_t wholeValue(std::string_view what) const;
    bool isReal() const { return nodes_.back().isReal; }

    /// The values for i = first, first + 1, and so on, converted as C would.
    void evaluate(std::int64_t first, std::span<std::int64_t> values) const;
    void evaluate(std::int64_t first, std::span<double> values) const;

    /// The text with each variable replaced by its value, so that it needs no scope.
    const std::string& boundText() const { return boundText_; }

    // clang-format off
    enum class Operation {
        Constant, Index, Read, Choose, Negate, Not, Complement,
        Or, And, BitOr, BitXor, BitAnd, Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual,
        ShiftLeft, ShiftRight, Add, Subtract, Multiply, Divide, Remainder,
        Min, Max, CeilDiv, Abs, Sqrt, Exp, Log, Sin, Cos, Floor
    };
    // clang-format on

    struct Node {
        Operation operation = Operation::Constant;
        std::vector<std::size_t> operands; ///< Earlier nodes
        Number constant;
        bool isReal = false;
        bool hasRealOperands = false;
        int depth = 1;
        Readable readable;
    };

private:
    std::vector<Node> nodes_; ///< The root is last.
    std::string boundText_;
};

} // namespace gg
