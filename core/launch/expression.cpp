#include "core/launch/expression.h"

#include "core/base/error.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

namespace gg {
namespace {

using Whole = std::int64_t;
using enum Expression::Operation;

/// Saturates where C's conversion is undefined.
Whole wholeOf(double real) {
    constexpr double limit = 0x1p63;
    if (std::isnan(real)) return 0;
    return real >= limit ? std::numeric_limits<Whole>::max() : static_cast<Whole>(std::max(real, -limit));
}

/// Evaluates a node for a batch of indices at a time, since a buffer's fill runs for millions of them.
class BatchEvaluator {
public:
    static constexpr std::size_t width = 256;
    template <class T> using Column = std::array<T, width>;
    /// The indices whose value is used. The others are not errors: `i > 0 ? 8 / i : 0` divides by zero there.
    using Mask = Column<bool>;

    BatchEvaluator(const std::vector<Expression::Node>& nodes, std::string_view text, Whole first)
        : nodes_(nodes), text_(text), first_(first) {}

    template <class T> Column<T> column(const Expression::Node& node, const Mask& used) const {
        if (node.isReal) return converted<T>(compute<double>(node, used));
        if (node.hasRealOperands) return converted<T>(converted<Whole>(compute<double>(node, used)));
        return converted<T>(compute<Whole>(node, used));
    }

private:
    template <class To, class From> static Column<To> converted(const Column<From>& from) {
        if constexpr (std::is_same_v<To, From>)
            return from;
        else if constexpr (std::is_same_v<To, Whole>)
            return map<To>(from, wholeOf);
        else
            return map<To>(from, [](From value) { return static_cast<To>(value); });
    }
    template <class To, class From> static Column<To> map(const Column<From>& from, const auto& function) {
        Column<To> result; // NOLINT(*-member-init): filled below
        for (std::size_t k = 0; k < width; ++k) result[k] = static_cast<To>(function(from[k]));
        return result;
    }
    template <class T> static Column<T> zip(Column<T> left, const Column<T>& right, const auto& function) {
        for (std::size_t k = 0; k < width; ++k) left[k] = static_cast<T>(function(left[k], right[k]));
        return left;
    }

    const Expression::Node& operand(const Expression::Node& node, std::size_t k) const {
        return nodes_[node.operands[k]];
    }

    template <class T> Column<T> compute(const Expression::Node& node, const Mask& used) const {
        Column<T> result; // NOLINT(*-member-init): filled below
        switch (node.operation) {
        case Constant: result.fill(std::get<T>(node.constant)); return result;
        case Index: std::iota(result.begin(), result.end(), static_cast<T>(first_)); return result;
        case Read: return read<T>(node, used);
        case Choose:
        case And:
        case Or: return branch<T>(node, used);
        default: break;
        }
        result = column<T>(operand(node, 0), used);
        if (node.operands.size() == 1) return unary(node.operation, result);
        return binary(node.operation, result, column<T>(operand(node, 1), used), used);
    }

    template <class T> Column<T> read(const Expression::Node& node, const Mask& used) const {
        std::vector<Column<Whole>> columns;
        for (const auto subscript : node.operands) columns.push_back(column<Whole>(nodes_[subscript], used));
        Column<T> result{};
        std::vector<Whole> subscripts(columns.size());
        for (std::size_t k = 0; k < width; ++k) {
            if (!used[k]) continue;
            for (std::size_t axis = 0; axis < columns.size(); ++axis) subscripts[axis] = columns[axis][k];
            result[k] = std::get<T>(node.readable.read(first_ + static_cast<Whole>(k), subscripts));
        }
        return result;
    }

    template <class T> Column<T> branch(const Expression::Node& node, const Mask& used) const {
        const Mask condition = column<bool>(operand(node, 0), used);
        const Mask whereTrue = zip(condition, used, std::logical_and());
        const Mask whereFalse = zip(whereTrue, used, std::not_equal_to());
        if (node.operation == And)
            return converted<T>(zip(condition, column<bool>(operand(node, 1), whereTrue), std::logical_and()));
        if (node.operation == Or)
            return converted<T>(zip(condition, column<bool>(operand(node, 1), whereFalse), std::logical_or()));
        auto result = column<T>(operand(node, 1), whereTrue);
        const auto otherwise = column<T>(operand(node, 2), whereFalse);
        for (std::size_t k = 0; k < width; ++k) result[k] = condition[k] ? result[k] : otherwise[k];
        return result;
    }

    /// Whole numbers wrap on overflow.
    template <class T> using Wrapping = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;

    template <class T> static Column<T> unary(Expression::Operation operation, const Column<T>& a) {
        switch (operation) {
        case Negate: return map<T>(a, [](Wrapping<T> x) { return -x; });
        case Not: return map<T>(a, [](T x) { return x == 0; });
        case Complement: return map<T>(a, [](T x) { return ~static_cast<Whole>(x); });
        case Abs:
            return map<T>(a, [](T x) { return x < 0 ? -static_cast<Wrapping<T>>(x) : static_cast<Wrapping<T>>(x); });
        case Sqrt: return map<T>(a, [](T x) { return std::sqrt(x); });
        case Exp: return map<T>(a, [](T x) { return std::exp(x); });
        case Log: return map<T>(a, [](T x) { return std::log(x); });
        case Sin: return map<T>(a, [](T x) { return std::sin(x); });
        case Cos: return map<T>(a, [](T x) { return std::cos(x); });
        default: return map<T>(a, [](T x) { return std::floor(x); });
        }
    }

    template <class T>
    Column<T> binary(Expression::Operation operation, const Column<T>& a, const Column<T>& b, const Mask& used) const {
        switch (operation) {
        case Equal: return zip(a, b, std::equal_to());
        case NotEqual: return zip(a, b, std::not_equal_to());
        case Less: return zip(a, b, std::less());
        case LessEqual: return zip(a, b, std::less_equal());
        case Greater: return zip(a, b, std::greater());
        case GreaterEqual: return zip(a, b, std::greater_equal());
        case Add: return zip(a, b, std::plus<Wrapping<T>>());
        case Subtract: return zip(a, b, std::minus<Wrapping<T>>());
        case Multiply: return zip(a, b, std::multiplies<Wrapping<T>>());
        case Min: return zip(a, b, [](T x, T y) { return std::min(x, y); });
        case Max: return zip(a, b, [](T x, T y) { return std::max(x, y); });
        default: break;
        }
        if constexpr (std::is_integral_v<T>)
            return wholeOnly(operation, a, b, used);
        else
            return zip(a, b, std::divides());
    }

    Column<Whole> wholeOnly(Expression::Operation operation, const Column<Whole>& a, Column<Whole> b,
                            const Mask& used) const {
        switch (operation) {
        case BitOr: return zip(a, b, std::bit_or());
        case BitXor: return zip(a, b, std::bit_xor());
        case BitAnd: return zip(a, b, std::bit_and());
        default: break;
        }
        const bool shifts = operation == ShiftLeft || operation == ShiftRight;
        for (std::size_t k = 0; k < width; ++k) {
            const bool overflows = b[k] == -1 && a[k] == std::numeric_limits<Whole>::min();
            if (shifts ? b[k] >= 0 && b[k] < 64 : b[k] != 0 && !overflows) continue;
            if (used[k] && shifts) throw Refusal("in '{}': a shift by {} is outside 0 to 63", text_, b[k]);
            if (used[k] && !overflows) throw Refusal("in '{}': division by zero", text_);
            b[k] = 1;
        }
        switch (operation) {
        case ShiftLeft: return zip(a, b, [](Whole x, Whole y) { return x << y; });
        case ShiftRight: return zip(a, b, [](Whole x, Whole y) { return x >> y; });
        case Remainder: return zip(a, b, std::modulus());
        case CeilDiv:
            return zip(a, b, [](Whole x, Whole y) { return x / y + (x % y != 0 && (x < 0) == (y < 0) ? 1 : 0); });
        default: return zip(a, b, std::divides());
        }
    }

    const std::vector<Expression::Node>& nodes_;
    std::string_view text_;
    Whole first_;
};

template <class T>
void evaluateInBatches(const std::vector<Expression::Node>& nodes, std::string_view text, Whole first,
                       std::span<T> values) {
    for (std::size_t done = 0; done < values.size(); done += BatchEvaluator::width) {
        const auto count = std::min(BatchEvaluator::width, values.size() - done);
        BatchEvaluator::Mask used{};
        std::fill_n(used.begin(), count, true);
        const auto batch = BatchEvaluator(nodes, text, first + static_cast<Whole>(done)).column<T>(nodes.back(), used);
        std::copy_n(batch.begin(), count, values.subspan(done).begin());
    }
}

} // namespace

double realOf(const Number& number) {
    return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

Number numberAt(Element element, const char* bytes) {
    return withType(element, [&]<class T>(T) -> Number {
        std::array<char, sizeof(T)> own{};
        std::copy_n(bytes, own.size(), own.begin());
        return static_cast<std::conditional_t<std::is_integral_v<T>, Whole, double>>(std::bit_cast<T>(own));
    });
}

void Expression::evaluate(Whole first, std::span<Whole> values) const {
    evaluateInBatches(nodes_, boundText_, first, values);
}

void Expression::evaluate(Whole first, std::span<double> values) const {
    evaluateInBatches(nodes_, boundText_, first, values);
}

Number Expression::value() const {
    Number number = isReal() ? Number(0.0) : Number(Whole{0});
    std::visit([&](auto& result) { evaluate(0, std::span(&result, 1)); }, number);
    return number;
}

Whole Expression::wholeValue(std::string_view what) const {
    const Number number = value();
    if (!isReal()) return std::get<Whole>(number);
    const double real = std::get<double>(number);
    if (real != std::trunc(real)) throw Refusal("{} must be a whole number, not {}", what, real);
    return wholeOf(real);
}

} // namespace gg
