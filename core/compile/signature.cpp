#include "core/compile/signature.h"

#include "core/base/text.h"
#include "core/ptx/writes.h"

#include <cxxabi.h>

#include <algorithm>
#include <memory>

namespace gg {
namespace {

constexpr auto nowhere = std::string_view::npos;

std::string withoutBlanks(std::string_view text) {
    std::string result(text);
    std::erase(result, ' ');
    return result;
}

std::string withoutTemplate(const std::string& name) { return name.substr(0, name.find('<')); }

std::string withoutNamespaces(const std::string& name) {
    const auto last = withoutTemplate(name).rfind("::");
    return last == nowhere ? name : name.substr(last + 2);
}

/// The source with blanks in place of its comments and strings.
std::string codeOf(std::string_view source) {
    std::string code(source);
    for (std::size_t at = 0; at < code.size(); ++at) {
        const auto rest = source.substr(at);
        std::size_t length = 0;
        if (rest.starts_with("//"))
            length = rest.find('\n');
        else if (rest.starts_with("/*"))
            length = std::min(rest.find("*/", 2), rest.size()) + 2;
        else if (rest.starts_with('"'))
            length = std::min(rest.find_first_of("\"\n", 1), rest.size()) + 1;
        length = std::min(length, rest.size());
        code.replace(at, length, length, ' ');
        if (length > 0) at += length - 1;
    }
    return code;
}

/// The position after the bracket that closes the one at `open`.
std::size_t afterBrackets(std::string_view code, std::size_t open, char closing) {
    int depth = 0;
    for (std::size_t at = open; at < code.size(); ++at) {
        depth += code[at] == code[open] ? 1 : code[at] == closing ? -1 : 0;
        if (depth == 0) return at + 1;
    }
    return code.size();
}

/// The parameter declarations of each definition of a function called `name`.
std::vector<std::vector<std::string>> definitionsOf(const std::string& name, std::string_view source) {
    const std::string code = codeOf(source);
    const auto skipBlanks = [&](std::size_t at) {
        return std::min(code.find_first_not_of(" \t\r\n", at), code.size());
    };
    std::vector<std::vector<std::string>> definitions;
    for (auto at = code.find(name); at != nowhere; at = code.find(name, at + 1)) {
        if (at > 0 && isNameCharacter(code[at - 1])) continue;
        const auto open = skipBlanks(at + name.size());
        if (code[open] != '(') continue;
        const auto end = afterBrackets(code, open, ')');
        if (code[skipBlanks(end)] == '{')
            definitions.push_back(splitList(code.substr(open + 1, end - open - 2), "()[]<>{}"));
    }
    return definitions;
}

/// The words of a declaration, without its default value and array extents: the type's, then the name.
std::vector<std::string> wordsOf(std::string_view declaration) {
    std::vector<std::string> words(1);
    for (const char character : declaration.substr(0, declaration.find_first_of("=["))) {
        if (isNameCharacter(character))
            words.back() += character;
        else
            words.emplace_back();
    }
    std::erase_if(words,
                  [](const auto& word) { return word.empty() || word == "const" || word.starts_with("__restrict"); });
    return words;
}

/// `type` is the demangled type, which has seen through typedefs and templates; an extern "C" kernel has none.
Parameter parameterOf(const ptx::Variable& variable, std::string_view declaration, std::string_view type) {
    using enum Parameter::Kind;
    const auto words = wordsOf(declaration);
    const auto typeIs = [&](auto... names) {
        return ((type == names || (!words.empty() && words[0] == names)) || ...);
    };
    Parameter parameter;
    if (words.size() > 1) parameter.name = words.back();
    const std::string ptxType = variable.type();
    const bool marked = std::ranges::count(variable.qualifiers, ".ptr") > 0;
    if (!variable.dimensions.empty() || ptxType.empty()) {
        const bool isHalf = typeIs("half", "__half");
        parameter.kind = isHalf || typeIs("nv_bfloat16", "__nv_bfloat16") ? Scalar : Aggregate;
        parameter.element = isHalf ? Element::F16 : Element::BF16;
        return parameter;
    }
    parameter.element = elementNamed((ptxType[1] == 'f' ? "f" : "i") + ptxType.substr(2)).value_or(Element::I32);
    parameter.isBool = parameter.element == Element::I8 && typeIs("bool");
    if (parameter.element != Element::I64) return parameter;
    if (!type.empty())
        parameter.kind = type.find('*') != nowhere ? Pointer : Scalar;
    else
        parameter.kind = marked || declaration.find_first_of("*[") != nowhere ? Pointer : PointerOrScalar;
    return parameter;
}

/// Where the parameter list opens in a full name.
std::size_t parametersStart(std::string_view name) {
    int depth = 0;
    for (std::size_t at = name.size(); at-- > 0;) {
        depth += name[at] == ')' ? 1 : name[at] == '(' ? -1 : 0;
        if (depth == 0) return name[at] == '(' ? at : name.size();
    }
    return name.size();
}

} // namespace

std::string fullName(const std::string& entry) {
    if (!entry.starts_with("_Z")) return entry;
    const std::unique_ptr<char, decltype(&std::free)> demangled(
        abi::__cxa_demangle(entry.c_str(), nullptr, nullptr, nullptr), std::free);
    std::string name = demangled ? demangled.get() : entry;
    for (const std::string_view prefix : {"void ", "(anonymous namespace)::"})
        if (name.starts_with(prefix)) name.erase(0, prefix.size());
    return name;
}

std::string readableName(const std::string& entry) {
    const std::string name = fullName(entry);
    return name.substr(0, parametersStart(name));
}

std::vector<const ptx::Function*> entriesNamed(const ptx::Module& module, std::string_view name) {
    auto entries = module.entries();
    const std::string wanted = withoutBlanks(name);
    std::erase_if(entries, [&](const ptx::Function* entry) {
        const std::string readable = readableName(entry->name);
        const std::array spellings{std::string(),
                                   entry->name,
                                   fullName(entry->name),
                                   readable,
                                   withoutNamespaces(readable),
                                   withoutTemplate(readable),
                                   withoutTemplate(withoutNamespaces(readable))};
        return std::ranges::find(spellings, wanted, withoutBlanks) == spellings.end();
    });
    return entries;
}

std::vector<Parameter> parametersOf(const ptx::Function& entry, std::string_view source) {
    const auto count = entry.parameters.size();
    const std::string full = fullName(entry.name);
    const auto open = parametersStart(full);
    auto types = open < full.size() ? splitList(full.substr(open + 1, full.size() - open - 2), "()[]<>{}")
                                    : std::vector<std::string>();
    types.resize(count);

    auto definitions = definitionsOf(withoutTemplate(withoutNamespaces(readableName(entry.name))), source);
    std::erase_if(definitions, [&](const auto& declarations) { return declarations.size() != count; });
    // With overloads of one length, a wrong name would be worse than none.
    const auto declarations = definitions.size() == 1 ? definitions[0] : std::vector<std::string>(count);

    const auto written = ptx::parametersWrittenThrough(entry);
    std::vector<Parameter> parameters;
    for (std::size_t k = 0; k < count; ++k) {
        auto& parameter = parameters.emplace_back(parameterOf(entry.parameters[k], declarations[k], types[k]));
        if (parameter.name.empty()) parameter.name = "arg" + std::to_string(k);
        parameter.mayBeWritten = written[k];
    }
    return parameters;
}

} // namespace gg
