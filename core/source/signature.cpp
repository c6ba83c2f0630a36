#include "core/source/signature.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/launch/tensor_map.h"
#include "core/ptx/names.h"
#include "core/ptx/writes.h"
#include "core/source/source_text.h"
#include "core/source/types.h"

#include <algorithm>

namespace gg {
namespace {

/// The parameter declarations of each definition of a function called `name`.
std::vector<std::vector<std::string>> definitionsOf(const std::string& name, const std::string& code) {
    const auto skipBlanks = [&](std::size_t at) {
        return std::min(code.find_first_not_of(" \t\r\n", at), code.size());
    };
    std::vector<std::vector<std::string>> definitions;
    for (auto at = findWord(code, name); at != std::string::npos; at = findWord(code, name, at + 1)) {
        const auto open = skipBlanks(at + name.size());
        if (code[open] != '(') continue;
        const auto end = afterBrackets(code, open, ')');
        if (code[skipBlanks(end)] == '{')
            definitions.push_back(splitList(code.substr(open + 1, end - open - 2), "()[]<>{}"));
    }
    return definitions;
}

/// A layout whose size differs from the PTX's was misread, and is not used.
Parameter describe(const ptx::Variable& variable, std::optional<TypeLayout> layout) {
    using enum Parameter::Kind;
    const std::string type = variable.type();
    const bool isAggregate = !variable.dimensions.empty() || type.empty();
    if (layout && (layout->bytes != variable.bytes() || layout->fields.empty())) layout.reset();
    Parameter described;
    if (layout && layout->fields.size() == 1 && (!isAggregate || layout->fields[0].name.empty())) {
        described = layout->fields[0];
    } else if (isAggregate) {
        described.kind = Aggregate;
        if (layout) described.fields = layout->fields;
    } else {
        described.element = elementNamed((type[1] == 'f' ? "f" : "i") + type.substr(2)).value_or(Element::I32);
        if (described.element == Element::I64)
            described.kind = std::ranges::count(variable.qualifiers, ".ptr") > 0 ? Pointer : PointerOrScalar;
    }
    described.bytes = variable.bytes();
    if (isAggregate)
        described.type = counted(described.bytes, "byte");
    else
        described.type = described.kind == Pointer ? "pointer" : nameOf(described.element);
    return described;
}

std::vector<Parameter> parametersOf(const ptx::Function& entry, const std::string& code) {
    const auto count = entry.parameters.size();
    auto types = parameterTypes(entry.name); // In a mangled name, aliases and templates are resolved.
    types.resize(count);
    auto definitions = definitionsOf(bareName(entry.name), code);
    std::erase_if(definitions, [&](const auto& declarations) { return declarations.size() != count; });
    // With overloads of one length, a wrong name would be worse than none.
    const auto declarations = definitions.size() == 1 ? definitions[0] : std::vector<std::string>(count);

    const auto written = ptx::parametersWrittenThrough(entry);
    std::vector<Parameter> parameters;
    for (std::size_t k = 0; k < count; ++k) {
        const Declaration declared(declarations[k]);
        const std::string own = declared.type + (declared.extents.empty() ? "" : "*");
        const std::string& type = types[k].empty() ? own : types[k];
        auto& parameter = parameters.emplace_back(describe(entry.parameters[k], layoutOf(type, code)));
        if (parameter.kind == Parameter::Kind::PointerOrScalar && type.find('*') != std::string::npos)
            parameter.kind = Parameter::Kind::Pointer;
        if (!type.empty()) parameter.type = own.empty() ? type : own;
        parameter.name = declared.name.empty() ? fmt::format("arg{}", k) : declared.name;
        parameter.mayBeWritten = written[k];
    }
    return parameters;
}

bool usesClusters(const std::vector<const ptx::Function*>& functions) {
    bool uses = false;
    for (const ptx::Function* function : functions)
        ptx::forEach<ptx::Instruction>(function->body, [&](const ptx::Instruction& it) {
            uses = uses || it.opcode == "mapa" || std::ranges::count(it.modifiers, ".cluster") > 0 ||
                   (it.opcode == "mov" && it.operands.size() == 2 && it.operands[1].text.starts_with("%cluster"));
        });
    return uses;
}

} // namespace

Signature signatureOf(const ptx::Module& module, const ptx::Function& entry, std::string_view source) {
    const std::string code = codeOf(source);
    Signature signature{parametersOf(entry, code)};
    const auto functions = module.reachableFrom(entry);
    for (const int axis : {1, 2})
        for (const char* index : {"%tid", "%ctaid"})
            if (ptx::mentions(functions, fmt::format("{}.{}", index, axisNames[axis]))) signature.dimensions = axis + 1;
    ptx::forEach<ptx::Variable>(module.items, [&](const ptx::Variable& variable) {
        if (!isName(variable.name) || !ptx::mentions(functions, variable.name)) return;
        if (variable.space == ".shared") {
            signature.usesDynamicShared = signature.usesDynamicShared || variable.bytes() == 0;
            return;
        }
        const std::string name = bareName(variable.name);
        auto& described = signature.variables.emplace_back(describe(variable, layoutOfVariable(name, code)));
        described.name = name;
        described.symbol = variable.name;
        described.type = (variable.space == ".const" ? "__constant__, " : "__device__, ") + described.type;
    });
    signature.name = bareName(entry.name);
    signature.blockBound = entry.blockBound();
    signature.requiresBound = std::ranges::count(entry.directives, ".reqntid", &ptx::Directive::name) > 0;
    signature.cluster = entry.clusterSize();
    signature.usesClusters = entry.needsClusters() || usesClusters(functions);
    return signature;
}

void takeParameters(Signature& signature, const Prebuilt& built) {
    const auto isAsLarge = [](const Parameter& own, const Prebuilt::Parameter& given) {
        const bool isTensorMap = given.isPointer && own.bytes == TensorMap::byteCount;
        return given.element <= Element::F64 &&
               (isTensorMap || own.bytes == (given.isPointer ? 8 : sizeOf(given.element)));
    };
    if (!std::ranges::equal(signature.parameters, built.parameters, isAsLarge))
        throw Refusal("this version of {} passes a kernel's arguments in a way that Gridglass does not know",
                      built.compiler);
    for (std::size_t k = 0; const auto& [name, element, isPointer, isImplied] : built.parameters) {
        Parameter& parameter = signature.parameters[k++];
        parameter = {.name = name,
                     .kind = isPointer ? Parameter::Kind::Pointer : Parameter::Kind::Scalar,
                     .element = isPointer ? Element::I64 : element,
                     .mayBeWritten = parameter.mayBeWritten,
                     .type = fmt::format("{}{}", nameOf(element), isPointer ? "*" : ""),
                     .bytes = parameter.bytes,
                     .pointee = isPointer ? std::optional(element) : std::nullopt,
                     .pointeeBytes = isPointer ? sizeOf(element) : 0,
                     .isExact = true,
                     .isImplied = isImplied};
        if (parameter.bytes != TensorMap::byteCount) continue;
        parameter.kind = Parameter::Kind::Aggregate;
        parameter.type = "CUtensorMap";
    }
    signature.variables.clear(); // They are the framework's own.
}

} // namespace gg
