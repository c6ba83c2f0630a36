#include "core/ptx/names.h"

#include "core/base/text.h"

#include <cxxabi.h>

#include <algorithm>
#include <array>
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

} // namespace gg
