#include "core/ptx/module.h"

#include "core/base/text.h"

#include <algorithm>
#include <charconv>

namespace gg::ptx {
namespace {

/// The width of a scalar type such as .u32, .bf16 or .f16x2, or 0 for any other qualifier.
int bitsOf(std::string_view qualifier) {
    const auto digits = qualifier.find_first_not_of(".bsuf");
    if (digits < 2 || digits == std::string_view::npos) return 0;
    int bits = 0;
    std::from_chars(qualifier.data() + digits, qualifier.data() + qualifier.size(), bits);
    return qualifier.ends_with("x2") ? 2 * bits : bits;
}

/// The up to three numbers of the directive with this name.
std::optional<Dim3> sizeIn(const std::vector<Directive>& directives, std::string_view name) {
    const auto found = std::ranges::find(directives, name, &Directive::name);
    if (found == directives.end()) return std::nullopt;
    auto sizes = splitList(found->rest);
    sizes.resize(3, "1");
    const auto size = [&](int axis) { return std::strtoll(sizes[axis].c_str(), nullptr, 0); };
    return Dim3{size(0), size(1), size(2)};
}

} // namespace

std::string Variable::type() const {
    const auto found = std::ranges::find_if(qualifiers, [](const auto& qualifier) { return bitsOf(qualifier) > 0; });
    return found == qualifiers.end() ? "" : *found;
}

std::int64_t Variable::bytes() const {
    std::int64_t total = bitsOf(type()) / 8 * vectorLength();
    for (const auto extent : dimensions) total *= extent;
    return total;
}

int Variable::vectorLength() const {
    for (const auto& qualifier : qualifiers)
        if (qualifier == ".v2" || qualifier == ".v4" || qualifier == ".v8") return qualifier[2] - '0';
    return 1;
}

std::int64_t Variable::alignment() const {
    constexpr std::string_view start = ".align ";
    for (const auto& qualifier : qualifiers)
        if (qualifier.starts_with(start))
            return std::max(1LL, std::strtoll(qualifier.c_str() + start.size(), nullptr, 0));
    return 1;
}

void Function::limitRegisters(int most) {
    std::erase_if(directives, [](const Directive& directive) { return directive.name == ".maxnreg"; });
    directives.push_back({".maxnreg", std::to_string(most)});
}

bool mentions(const Function& function, std::string_view name) {
    bool found = false;
    forEach<Instruction>(function.body, [&](const Instruction& instruction) {
        for (const auto& operand : instruction.operands)
            forEachName(operand, [&](const std::string& used) { found = found || used == name; });
    });
    return found;
}

std::vector<const Function*> Module::entries() const {
    std::vector<const Function*> found;
    forEach<Function>(items, [&](const Function& function) {
        if (function.isEntry && function.isDefined) found.push_back(&function);
    });
    return found;
}

const Function& Module::entry(std::string_view name) const {
    const auto all = entries();
    return **std::ranges::find(all, name, &Function::name);
}

void Module::insertBeforeFunctions(const std::vector<Item>& added) {
    const auto isFunction = [](const Item& item) { return std::holds_alternative<Function>(item); };
    items.insert(std::ranges::find_if(items, isFunction), added.begin(), added.end());
}

std::vector<const Function*> Module::reachableFrom(const Function& entry) const {
    std::vector<const Function*> reached{&entry};
    const auto callsThroughPointer = [](const Function& function) {
        bool found = false;
        forEach<Instruction>(function.body, [&](const Instruction& instruction) {
            found = found || (instruction.opcode == "call" &&
                              std::ranges::any_of(instruction.operands, [](const Operand& operand) {
                                  return operand.text.starts_with('%');
                              }));
        });
        return found;
    };
    for (std::size_t next = 0; next < reached.size(); ++next) {
        const bool mayCallAny = callsThroughPointer(*reached[next]);
        forEach<Function>(items, [&](const Function& callee) {
            if (callee.isEntry || !callee.isDefined || std::ranges::count(reached, &callee) > 0) return;
            if (mayCallAny || mentions(*reached[next], callee.name)) reached.push_back(&callee);
        });
    }
    return reached;
}

bool mentions(const std::vector<const Function*>& functions, std::string_view name) {
    return std::ranges::any_of(functions, [&](const auto* function) { return mentions(*function, name); });
}

std::optional<Dim3> Function::blockBound() const {
    const auto required = sizeIn(directives, ".reqntid");
    return required ? required : sizeIn(directives, ".maxntid");
}

std::optional<Dim3> Function::clusterSize() const { return sizeIn(directives, ".reqnctapercluster"); }

std::optional<std::int64_t> Function::mostClusterBlocks() const {
    const auto most = sizeIn(directives, ".maxclusterrank");
    return most ? std::optional(most->x) : std::nullopt;
}

bool Function::needsClusters() const {
    return std::ranges::count(directives, ".explicitcluster", &Directive::name) > 0;
}

} // namespace gg::ptx
