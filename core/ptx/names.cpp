#include "core/ptx/names.h"

#include "core/base/text.h"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>

namespace gg {
namespace {

std::string withoutTemplate(const std::string& name) { return name.substr(0, name.find('<')); }

std::string withoutNamespaces(const std::string& name) {
    const auto last = withoutTemplate(name).rfind("::");
    return last == std::string::npos ? name : name.substr(last + 2);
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

/// PTX writes a backslash before a backslash, and bytes beyond ASCII as three octal digits after one.
std::string unescaped(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool isEscape = text[at] == '\\' && at + 1 < text.size();
        if (isEscape) ++at;
        const auto digits = text.substr(at, 3);
        const bool isOctal =
            isEscape && digits.size() == 3 && digits.find_first_not_of("01234567") == std::string::npos;
        plain += isOctal ? static_cast<char>(std::stoi(std::string(digits), nullptr, 8)) : text[at];
        if (isOctal) at += 2;
    }
    return plain;
}

} // namespace

std::string fullName(const std::string& entry) {
    // Separate compilation puts a length and a name for the source before that of a static kernel or variable.
    if (constexpr std::string_view mark = "__nv_static_"; entry.starts_with(mark)) {
        char* end = nullptr;
        const std::size_t length = std::strtoul(entry.c_str() + mark.size(), &end, 10);
        if (const std::string_view rest = end; length < rest.size() && rest.size() - length > 2)
            return fullName(std::string(rest.substr(length + 2)));
    }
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
    const std::string wanted = withoutBlanks(std::string(name));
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

std::string bareName(const std::string& symbol) {
    const std::string name = readableName(symbol);
    return name.ends_with('>') ? withoutTemplate(withoutNamespaces(name)) : name.substr(name.rfind(':') + 1);
}

std::string shortName(const std::string& entry) {
    constexpr std::size_t longest = 100;
    const std::string name = readableName(entry);
    return name.size() <= longest || !name.ends_with('>') ? name : bareName(entry) + "<…>";
}

std::vector<std::string> parameterTypes(const std::string& entry) {
    const std::string full = fullName(entry);
    const auto open = parametersStart(full);
    return open < full.size() ? splitList(full.substr(open + 1, full.size() - open - 2), "()[]<>{}")
                              : std::vector<std::string>();
}

std::string quotedIn(std::string_view text) {
    const auto open = text.find('"') + 1;
    return unescaped(text.substr(open, text.rfind('"') - open));
}

std::map<int, std::string> sourceFilesOf(const ptx::Module& module) {
    std::map<int, std::string> files;
    ptx::forEach<ptx::Directive>(module.items, [&](const ptx::Directive& directive) {
        if (directive.name != ".file") return;
        files[static_cast<int>(std::strtol(directive.rest.c_str(), nullptr, 10))] = quotedIn(directive.rest);
    });
    return files;
}

std::string sourceFileOf(const ptx::Module& module, const ptx::Function& entry) {
    long number = 0;
    ptx::forEach<ptx::Directive>(entry.body, [&](const ptx::Directive& directive) {
        if (directive.name == ".loc" && number == 0) number = std::strtol(directive.rest.c_str(), nullptr, 10);
    });
    return std::filesystem::path(sourceFilesOf(module)[static_cast<int>(number)]).filename();
}

} // namespace gg
