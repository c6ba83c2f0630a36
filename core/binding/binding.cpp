#include "core/binding/binding.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/binding/data_file.h"
#include "core/binding/expectation.h"
#include "core/binding/misfits.h"
#include "core/launch/argument_text.h"
#include "core/launch/snapshot.h"

#include <algorithm>

namespace gg {
namespace {

constexpr std::int64_t mostElements = std::int64_t{1} << 40;

std::string parameterList(const std::vector<Parameter>& parameters) {
    std::vector<std::string> names;
    names.reserve(parameters.size());
    for (const auto& parameter : parameters) names.push_back(parameter.name);
    return names.empty() ? translated("the kernel has no parameters")
                         : i18n("the kernel's parameters are {}", join(names));
}

std::string boundFill(std::string_view fill, const Scope& scope) {
    return fill == "random" ? "random" : Expression(fill, scope, Expression::Index::Allowed).boundText();
}

/// Takes "[4][8]" off the front of `text`.
std::vector<std::int64_t> takeExtents(std::string_view& text, const Scope& scope) {
    std::vector<std::int64_t> extents;
    while (text.starts_with('[') && text.find(']') != std::string_view::npos) {
        const auto close = text.find(']');
        extents.push_back(Expression(text.substr(1, close - 1), scope).wholeValue(translated("the count")));
        text = trim(text.substr(close + 1));
    }
    return extents;
}

Contents bufferOf(std::string_view spec, const Scope& scope, std::size_t position) {
    if (spec.starts_with('@')) return readDataFile(fileOf(spec));
    if (spec.starts_with('&') || partsOf(spec, "offset"))
        throw Refusal("'{}' points into a buffer, and a whole buffer is needed here", spec);
    const auto open = spec.find('[');
    const auto element = elementNamed(trim(spec.substr(0, open)));
    if (!element)
        throw Refusal("'{}' is not an element type; use i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32 or f64",
                      spec.substr(0, open));
    auto rest = spec.substr(std::min(open, spec.size()));
    const auto extents = takeExtents(rest, scope);
    if (extents.empty() || (!rest.empty() && !rest.starts_with(':')))
        throw Refusal("'{}' is not a buffer; write TYPE[COUNT]:FILL", spec);

    Contents contents{*element, 1};
    for (const std::int64_t extent : extents) {
        if (extent < 1 || extent > mostElements / contents.count)
            throw Refusal("the count is {}, and must be from 1 to {}", grouped(extent),
                          grouped(mostElements / contents.count));
        contents.count *= extent;
    }
    if (extents.size() > 1) contents.shape = extents;
    contents.fill = rest.empty() ? "0" : boundFill(trim(rest.substr(1)), scope);
    contents.seed = position;
    return contents;
}

std::string scalarOf(const Expression& expression, const Parameter& parameter) {
    return withType(parameter.element, [&]<class T>(T value) {
        if (parameter.isBool) return std::string(1, realOf(expression.value()) != 0 ? '\1' : '\0');
        if constexpr (std::is_integral_v<T>) {
            std::int64_t whole = 0;
            expression.evaluate(0, std::span(&whole, 1));
            constexpr int bits = 8 * sizeof(T);
            if constexpr (bits < 64) {
                if (whole < -(std::int64_t{1} << (bits - 1)) || whole >= std::int64_t{1} << bits)
                    throw Refusal("{} does not fit in its {} bits", grouped(whole), bits);
            }
            value = static_cast<T>(whole);
        } else {
            value = static_cast<T>(realOf(expression.value()));
        }
        std::string bytes(reinterpret_cast<const char*>(&value), sizeof value);
        if constexpr (std::is_integral_v<T>) {
            const bool isNegative = std::is_signed_v<T> && realOf(expression.value()) <= -1;
            if (parameter.bytes == 16) bytes.resize(16, isNegative ? '\xff' : '\0'); // It is an __int128.
        }
        return bytes;
    });
}

bool isBufferSpec(std::string_view spec) {
    return spec.starts_with('&') || spec.find_first_of("@[") != std::string::npos;
}

/// Appends the values within braces, however those are nested.
void flatten(std::string_view spec, std::vector<std::string>& values, int depth = 0) {
    if (depth > 16) throw Refusal("its braces are nested more than 16 deep");
    if (!spec.starts_with('{')) {
        if (!spec.empty()) values.emplace_back(spec);
        return;
    }
    if (!spec.ends_with('}')) throw Refusal("'{}' lacks its closing brace", spec);
    for (const auto& part : splitValues(spec.substr(1, spec.size() - 2))) flatten(part, values, depth + 1);
}

class Binder {
public:
    Binder(const Scope& scope, std::vector<BoundArgument>& bound) : scope_(scope), bound_(bound) {}

    std::vector<std::string> notes;

    void bindParameter(std::size_t position, const std::string& spec, const Parameter& parameter) {
        using enum Parameter::Kind;
        BoundArgument argument{parameter.name};
        const bool isSurface = partsOf(spec, "surface").has_value();
        if (const auto parts = partsOf(spec, isSurface ? "surface" : "texture")) {
            if (parameter.kind == Pointer || sizeOf(parameter.element) != 8)
                throw Refusal("it is not a {}", isSurface ? "cudaSurfaceObject_t" : "cudaTextureObject_t");
            if (parts->front().empty()) throw Refusal("a texture needs a buffer, as in texture(f32[64]:i)");
            const Contents& texels = argument.buffer.emplace(bufferOf(parts->front(), scope_, position));
            note(fillMisfit(parameter.name, texels));
            argument.texture =
                (isSurface ? surfaceOf : textureOf)(texels.element, texels.count, std::span(*parts).subspan(1), scope_);
            argument.mayBeWritten = isSurface;
        } else if (parameter.kind != Aggregate && parameter.kind != Scalar && isBufferSpec(spec) &&
                   !spec.starts_with('&') && !partsOf(spec, "offset")) {
            argument.buffer = bufferFor(parameter.name, parameter, spec, position);
            argument.mayBeWritten = parameter.mayBeWritten;
        } else {
            bound_[position] = argument;
            return bindValue(position, spec, parameter);
        }
        bound_[position] = std::move(argument);
    }

    void bindVariable(const std::string& spec, const Parameter& variable) {
        const std::size_t position = bound_.size();
        bound_.push_back({.name = variable.symbol, .role = BoundArgument::Role::Variable});
        if (!isBufferSpec(spec) || spec.starts_with('{') || variable.kind == Parameter::Kind::Pointer)
            return bindValue(position, spec, variable);
        const Contents contents = bufferFor(variable.name, variable, spec, position);
        if (contents.bytes() > variable.bytes)
            throw Refusal("it has {} bytes, and '{}' has {}", grouped(variable.bytes), spec, grouped(contents.bytes()));
        bound_[position].scalar.resize(variable.bytes);
        contents.writeTo(bound_[position].scalar);
    }

    /// This comes last, because a pointer into another argument's buffer may come before that argument.
    void resolveAliases() {
        for (const Alias& alias : aliases_) {
            BoundArgument& target = findBuffer(bound_, alias.target);
            target.mayBeWritten = true;
            note(typeMisfit(alias.name, target.buffer.value(), alias.pointer));
            point(alias.position, alias.pointer.offset, &target - bound_.data(), alias.index);
        }
    }

private:
    struct Alias {
        std::size_t position;
        Parameter pointer;
        std::string name, target;
        std::int64_t index;
    };

    void note(std::string sentence) {
        constexpr std::size_t mostNotes = 8;
        if (!sentence.empty() && notes.size() < mostNotes) notes.push_back(std::move(sentence));
    }

    Contents bufferFor(const std::string& name, const Parameter& receiver, std::string_view spec,
                       std::size_t position) {
        Contents buffer = bufferOf(spec, scope_, position);
        note(typeMisfit(name, buffer, receiver));
        note(fillMisfit(name, buffer));
        return buffer;
    }

    void bindValue(std::size_t position, const std::string& spec, const Parameter& whole) {
        bound_[position].scalar.assign(
            std::max(whole.bytes, whole.kind == Parameter::Kind::Aggregate ? 0 : sizeOf(whole.element)), '\0');
        const bool isWideInHalves = whole.bytes == 16 && spec.starts_with('{'); // An __int128 may be given as two.
        if (whole.kind != Parameter::Kind::Aggregate && !isWideInHalves)
            return bindField(position, spec, whole, whole.name);
        if (!spec.starts_with('{'))
            throw Refusal("it is a struct or an array; give its values in braces, as in {{1, 2.5, f32[64]:i}}");
        std::vector<std::string> values;
        flatten(spec, values);
        if (!whole.fields.empty() && values.size() > whole.fields.size())
            throw Refusal("it has {}, and {} are given", counted(std::ssize(whole.fields), "field"), values.size());
        std::int64_t end = 0;
        for (std::size_t k = 0; k < values.size(); ++k) {
            const Parameter field = whole.fields.empty() ? fieldFor(values[k], end) : whole.fields[k];
            end = field.offset + field.bytes;
            if (end > whole.bytes) throw Refusal("its {} bytes end before '{}'", whole.bytes, values[k]);
            const std::string name = field.name.empty() ? std::to_string(k) : field.name;
            bindField(position, values[k], field, name.starts_with(whole.name + "[") ? name : whole.name + "." + name);
        }
        if (whole.fields.empty() && !values.empty() && whole.symbol.empty() &&
            roundUp<std::int64_t>(end, 8) < whole.bytes)
            throw Refusal("its definition could not be read, and these values fill {} of its {} bytes; give their "
                          "types, as in {{i64(1), f64(2.5)}}",
                          end, whole.bytes);
    }

    /// Where the struct's definition is not known, a value gives its field's type. "f64(2.5)" is then left as "2.5".
    Parameter fieldFor(std::string& value, std::int64_t after) const {
        Parameter field{.element = Element::I64};
        const std::string head = value.substr(0, value.find('('));
        if (const auto parts = elementNamed(head) ? partsOf(value, head) : std::nullopt; parts && parts->size() == 1) {
            field.element = elementNamed(head).value();
            field.isExact = true;
            value = parts->front();
        } else if (isBufferSpec(value) || value == "nullptr") {
            field.kind = Parameter::Kind::Pointer;
        } else {
            field.element = Expression(value, scope_).isReal() ? Element::F32 : Element::I32;
        }
        field.bytes = sizeOf(field.element);
        field.offset = roundUp(after, field.bytes);
        return field;
    }

    void bindField(std::size_t position, const std::string& spec, const Parameter& field, const std::string& name) {
        const std::string subject = field.name == name ? "it" : name;
        if (partsOf(spec, "texture") || partsOf(spec, "surface"))
            throw Refusal("a texture can be given only to a parameter of the kernel itself");
        if (isBufferSpec(spec)) {
            if (field.kind == Parameter::Kind::Scalar)
                throw Refusal("{} is a scalar, but '{}' is a buffer", subject, spec);
            return bindPointer(position, spec, field, name);
        }
        const Expression expression(spec == "nullptr" ? "0" : spec, scope_);
        if (field.kind == Parameter::Kind::Pointer && realOf(expression.value()) != 0)
            throw Refusal("{} is a pointer, but '{}' is a number; give a buffer such as f32[1024]:i", subject, spec);
        const std::string bytes = scalarOf(expression, field);
        bound_[position].scalar.replace(field.offset, bytes.size(), bytes);
        note(valueMisfit(name, expression, field));
    }

    void bindPointer(std::size_t position, std::string spec, const Parameter& pointer, const std::string& name) {
        std::int64_t index = 0;
        for (int depth = 0; const auto parts = partsOf(spec, "offset"); ++depth) {
            if (parts->size() != 2 || depth == 16) throw Refusal("write offset(BUFFER, INDEX), not '{}'", spec);
            index += indexOf(parts->back());
            spec = parts->front();
        }
        if (spec.starts_with('&')) {
            const auto open = spec.ends_with(']') ? spec.rfind('[') : std::string::npos;
            if (open == std::string::npos) throw Refusal("write &BUFFER[INDEX], not '{}'", spec);
            index += indexOf(spec.substr(open + 1, spec.size() - open - 2));
            aliases_.push_back({position, pointer, name, std::string(trim(spec.substr(1, open - 1))), index});
            return;
        }
        bound_.push_back({.name = name,
                          .buffer = bufferFor(name, pointer, spec, bound_.size()),
                          .mayBeWritten = true,
                          .role = BoundArgument::Role::Pointee});
        point(position, pointer.offset, std::ssize(bound_) - 1, index);
    }

    std::int64_t indexOf(std::string_view text) const {
        const std::int64_t index = Expression(text, scope_).wholeValue(translated("the index"));
        if (index < -mostElements || index > mostElements) throw Refusal("index {} is outside any buffer", index);
        return index;
    }

    void point(std::size_t position, std::int64_t at, std::int64_t target, std::int64_t index) {
        const Contents& buffer = bound_[target].buffer.value();
        if (index < 0 || index > buffer.count)
            throw Refusal("index {} is outside {}, which has {}", grouped(index), bound_[target].name,
                          counted(buffer.count, "element"));
        bound_[position].pointers.push_back({at, target, index * sizeOf(buffer.element)});
    }

    const Scope& scope_;
    std::vector<BoundArgument>& bound_;
    std::vector<Alias> aliases_;
};

void naming(const std::string& argument, const auto& bind) {
    try {
        bind();
    } catch (const Refusal& refusal) {
        throw Refusal("argument {}: {}", argument, refusal.what());
    }
}

} // namespace

std::vector<BoundArgument> bindArguments(const LaunchSpec& spec, const Scope& scope,
                                         const std::vector<Parameter>& parameters,
                                         const std::vector<Parameter>& variables, std::vector<std::string>* notes) {
    std::vector<Argument> rest;
    const auto ordered = argumentsInOrder(spec, parameters, rest);
    auto bound =
        spec.captured ? namedFor(*spec.captured, parameters, variables) : std::vector<BoundArgument>(parameters.size());
    Binder binder(scope, bound);
    for (const auto& argument : rest) {
        const auto variable = std::ranges::find(variables, argument.name, &Parameter::name);
        if (argument.name.empty())
            throw Refusal("the argument '{}' is one too many: {}", argument.spec, parameterList(parameters));
        if (variable == variables.end())
            throw Refusal("there is no parameter {}, and the kernel uses no such variable: {}", argument.name,
                          parameterList(parameters));
        naming(argument.name, [&] { binder.bindVariable(argument.spec, *variable); });
    }
    for (std::size_t k = 0; k < ordered.size(); ++k) {
        if (!ordered[k].spec.empty())
            naming(parameters[k].name, [&] { binder.bindParameter(k, ordered[k].spec, parameters[k]); });
        else if (!spec.captured)
            throw Refusal("parameter {} has no argument; give each one an --arg: {}", parameters[k].name,
                          parameterList(parameters));
    }
    binder.resolveAliases();
    if (notes) *notes = std::move(binder.notes);
    dropUnreached(bound);
    for (const auto& expectation : spec.expected) bindExpectation(expectation, scope, parameters, bound);
    return bound;
}

} // namespace gg
