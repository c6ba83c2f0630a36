#include "core/binding/misfits.h"

#include "core/base/i18n.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <limits>

namespace gg {
namespace {

bool isUnsigned(Element element) { return nameOf(element).starts_with('u'); }

/// Whether the value survives its conversion, apart from rounding and from the fraction that an integer drops.
template <class T> bool isInRange(double value) {
    if constexpr (std::is_integral_v<T>)
        return std::trunc(value) >= static_cast<double>(std::numeric_limits<T>::min()) &&
               std::trunc(value) <= static_cast<double>(std::numeric_limits<T>::max());
    else
        return !std::isfinite(value) || std::isfinite(static_cast<double>(static_cast<T>(value)));
}

/// What an element holds once it is given the expression's value at an index.
std::string storedText(Element element, const Expression& expression, std::int64_t index) {
    return withType(element, [&]<class T>(T) {
        std::conditional_t<std::is_integral_v<T>, std::int64_t, double> value = 0;
        expression.evaluate(index, std::span(&value, 1));
        if constexpr (std::is_integral_v<T>)
            return std::to_string(static_cast<T>(value));
        else
            return fmt::format("{}", static_cast<double>(static_cast<T>(value)));
    });
}

bool isDecimalLiteral(std::string_view text) { return text.find_first_not_of("0123456789uUlL") == std::string::npos; }

bool fitsScalar(const Expression& expression, const Parameter& scalar) {
    const double value = realOf(expression.value());
    if (scalar.isBool) return true;
    if (!isReal(scalar.element)) {
        if (value != std::trunc(value)) return false;
        // PTX does not tell signed from unsigned, so without the source either reading may be the right one.
        if (!scalar.isExact && !expression.isReal()) return true;
        // Expressions are signed, so the upper half of a u64 looks negative unless the text is asked.
        if (sizeOf(scalar.element) == 8 && !expression.isReal() && value < 0)
            return isUnsigned(scalar.element) ? expression.boundText().find('-') == std::string::npos
                                              : !isDecimalLiteral(expression.boundText());
        if (!scalar.isExact) return std::abs(value) <= 0x1p63;
    }
    return withType(scalar.element, [&]<class T>(T) {
        return isInRange<T>(value) && (value == 0 || static_cast<double>(static_cast<T>(value)) != 0);
    });
}

/// Whether a kernel may well mean to take the buffer's bits as elements of the wanted type. `isPacked` says that those
/// are the parts of a vector or a struct.
bool isUsualPun(const Contents& buffer, Element wanted, bool isPacked) {
    const Element given = buffer.element;
    const bool areIntegers = !isReal(given) && !isReal(wanted);
    if (areIntegers && sizeOf(given) == sizeOf(wanted)) return true;
    if (wanted == Element::BF16 && !isReal(given) && sizeOf(given) == 2) return true; // NumPy has no bf16.
    if (isPacked && (sizeOf(given) < sizeOf(wanted) || buffer.fill == "0")) return true;
    // Bytes stand for raw memory, but a file of bytes for a float* is an image that was not converted.
    return sizeOf(given) == 1 && (areIntegers || !buffer.fill.empty());
}

/// The type of all of a variable's fields, if they have one.
std::optional<Element> commonElementOf(const Parameter& variable) {
    const std::span fields =
        variable.kind == Parameter::Kind::Aggregate ? std::span(variable.fields) : std::span(&variable, 1);
    const auto isLikeFirst = [&](const Parameter& field) {
        return field.kind == Parameter::Kind::Scalar && field.isExact && field.element == fields[0].element;
    };
    if (fields.empty() || !std::ranges::all_of(fields, isLikeFirst)) return std::nullopt;
    return fields[0].element;
}

/// "float32" for f32
std::string numpyNameOf(Element element) {
    const char* kind = isUnsigned(element) ? "uint" : "int";
    return fmt::format("{}{}", isReal(element) ? "float" : kind, 8 * sizeOf(element));
}

} // namespace

std::string valueMisfit(const std::string& name, const Expression& value, const Parameter& scalar) {
    if (fitsScalar(value, scalar)) return "";
    const std::string& text = value.boundText();
    const std::string type =
        scalar.symbol.empty() && !scalar.type.empty() ? scalar.type : std::string(nameOf(scalar.element));
    return i18n("{} does not fit {}, whose type is {}, so the kernel gets {}.",
                isDecimalLiteral(text) ? text : numberText(value.value()), name, type,
                storedText(scalar.element, value, 0));
}

std::string fillMisfit(const std::string& name, const Contents& buffer) {
    if (buffer.fill.empty() || buffer.fill == "random") return "";
    const Expression fill(buffer.fill, {}, Expression::Index::Allowed);
    const bool holdsAnyInteger = sizeOf(buffer.element) == 8 || buffer.element == Element::F32;
    if (!fill.isReal() && holdsAnyInteger) return "";
    // This runs at every move of a slider, so it looks at no more than 33 stretches, the last one among them.
    std::array<double, 256> stretch{};
    const std::int64_t length = std::min(buffer.count, std::ssize(stretch));
    const std::span values(stretch.data(), static_cast<std::size_t>(length));
    const std::int64_t step = std::max(length, buffer.count / 32);
    for (std::int64_t next = 0; next < buffer.count + step; next += step) {
        const std::int64_t first = std::min(next, buffer.count - length);
        fill.evaluate(first, values);
        const auto misfit =
            withType(buffer.element, [&]<class T>(T) { return std::ranges::find_if_not(values, isInRange<T>); });
        if (misfit == values.end()) continue;
        const std::int64_t index = first + (misfit - values.begin());
        return i18n("The fill of {0} gives {1} at index {2}, which does not fit {3}, so that element holds {4}.", name,
                    *misfit, index, nameOf(buffer.element), storedText(buffer.element, fill, index));
    }
    return "";
}

std::string typeMisfit(const std::string& name, const Contents& buffer, const Parameter& receiver) {
    const bool isPointer = receiver.kind == Parameter::Kind::Pointer;
    if (isPointer && !receiver.isExact) return "";
    const std::optional<Element> wanted = isPointer ? receiver.pointee : commonElementOf(receiver);
    if (!wanted || wanted == buffer.element) return "";
    const bool isPacked = isPointer && receiver.pointeeBytes > sizeOf(*wanted);
    const bool takesBytes = sizeOf(*wanted) == 1 && receiver.type.find("bool") == std::string::npos;
    if (takesBytes || isUsualPun(buffer, *wanted, isPacked)) return "";

    std::string note =
        isPointer ? i18n("{} has the type {}, which points to {}, but its buffer holds {}.", name, receiver.type,
                         nameOf(*wanted), nameOf(buffer.element))
                  : i18n("{} holds {}, but it is given a buffer of {}.", name, nameOf(*wanted), nameOf(buffer.element));
    note += translated(" The bytes are not converted, so the kernel sees other numbers.");
    if (buffer.fill.empty() && wanted != Element::BF16)
        note += i18n(" Save the {} array with astype('{}').", numpyNameOf(buffer.element), numpyNameOf(*wanted));
    return note;
}

} // namespace gg
