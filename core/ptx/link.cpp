#include "core/ptx/link.h"

#include "core/base/error.h"
#include "core/ptx/launches.h"
#include "core/ptx/lexer.h"
#include "core/ptx/names.h"
#include "core/ptx/parser.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <utility>

namespace gg::ptx {
namespace {

using Names = std::set<std::string, std::less<>>;

/// The names that other units cannot see.
Names ownNamesOf(const Module& unit) {
    Names names;
    const auto add = [&](const auto& item) {
        if (item.linkage.empty()) names.insert(item.name);
    };
    forEach<Variable>(unit.items, add);
    forEach<Function>(unit.items, add);
    return names;
}

int fileNumberOf(const Token& token) {
    int number = 0;
    if (std::from_chars(token.text.begin(), token.text.end(), number).ec != std::errc())
        throw Refusal("line {} of the PTX has '{}' where a file's number belongs", token.line, token.text);
    return number;
}

/// Gives the unit's files the numbers after `filesBefore`, and puts the suffix on the clashing names and on the labels
/// of its debug strings.
std::string renamed(const std::string& unit, const Names& clashing, const std::string& suffix, int filesBefore) {
    std::string text;
    const char* copied = unit.data();
    for (std::string_view before; const Token& token : tokenize(unit)) {
        const bool isFile = before == ".file" || before == ".loc" || before == "inlined_at";
        before = token.text;
        if (!isFile && !clashing.contains(token.text) && !token.text.starts_with("$L__info_string")) continue;
        text.append(copied, token.text.data());
        text +=
            isFile ? std::to_string(std::int64_t{filesBefore} + fileNumberOf(token)) : std::string(token.text) + suffix;
        copied = token.text.data() + token.text.size();
    }
    return text.append(copied, unit.data() + unit.size());
}

bool isDefinition(const Variable& variable) { return variable.linkage != ".extern"; }
bool isDefinition(const Function& function) { return function.isDefined; }

/// The variables or the functions of all units, once each.
template <class Item> class SymbolTable {
public:
    void add(const Item& item) {
        const auto [place, isNew] = places_.try_emplace(item.name, items.size());
        if (isNew) return items.push_back(item);
        Item& known = items[place->second];
        if (!isDefinition(item) || (isDefinition(known) && item.linkage != ".visible")) return;
        if (isDefinition(known) && known.linkage == ".visible")
            throw Refusal("the program does not link: two of its sources define the device code's {}",
                          fullName(item.name));
        known = item;
    }

    std::vector<Item> items;

private:
    std::map<std::string, std::size_t> places_;
};

bool isUsed(const std::string& name, const std::vector<Function>& functions) {
    return std::ranges::any_of(functions, [&](const Function& function) { return mentions(function, name); });
}

void refuseUndefined(const std::vector<Variable>& variables, const std::vector<Function>& functions) {
    const auto refuseIfUsed = [&](const std::string& name) {
        if (isUsed(name, functions))
            throw Refusal(
                "the program does not link: nothing defines the device code's {}. Give all of its source files",
                fullName(name));
    };
    for (const Variable& variable : variables)
        if (!isDefinition(variable) && variable.space != ".shared") refuseIfUsed(variable.name);
    for (const Function& function : functions)
        if (!function.isDefined && !function.name.starts_with(deviceRuntimePrefix) &&
            std::ranges::count(driversFunctions, function.name) == 0)
            refuseIfUsed(function.name);
}

/// A variable that starts as another's address must follow that one.
void appendInOrder(const Variable& variable, const std::vector<Variable>& all, Names& placed, Module& linked) {
    if (!placed.insert(variable.name).second) return;
    for (const Token& token : tokenize(variable.initializer))
        if (token.kind == Token::Kind::Name)
            if (const auto other = std::ranges::find(all, token.text, &Variable::name); other != all.end())
                appendInOrder(*other, all, placed, linked);
    linked.items.emplace_back(variable);
}

} // namespace

Module link(const std::vector<std::string>& units) {
    Module linked;
    SymbolTable<Variable> variables;
    SymbolTable<Function> functions;
    std::vector<Directive> others;
    Names taken;
    for (int files = 0; const std::string& text : units) {
        Names clashing;
        for (const std::string& name : ownNamesOf(parse(text)))
            if (!taken.insert(name).second) clashing.insert(name);
        const Module unit = parse(renamed(text, clashing, fmt::format("${}$", &text - units.data()), files));
        if (const auto named = sourceFilesOf(unit); !named.empty()) files = named.rbegin()->first;
        forEach<Variable>(unit.items, [&](const Variable& variable) { variables.add(variable); });
        forEach<Function>(unit.items, [&](const Function& function) { functions.add(function); });
        forEach<Directive>(unit.items, [&](const Directive& directive) {
            if (directive.name != ".version" && directive.name != ".target" && directive.name != ".address_size")
                others.push_back(directive);
            else if (&text == units.data())
                linked.items.emplace_back(directive);
            else if (directive.name == ".target" &&
                     directive.rest.ends_with('a')) // One unit is for one chip, so all are.
                forEach<Directive>(linked.items, [&](Directive& own) {
                    if (own.name == directive.name) own = directive;
                });
        });
    }
    refuseUndefined(variables.items, functions.items);

    // PTX knows a name only from its declaration on.
    for (Function declared : functions.items) {
        if (std::exchange(declared.isDefined, false))
            std::erase_if(declared.directives,
                          [](const Directive& directive) { return directive.name != ".noreturn"; });
        else if (!isUsed(declared.name, functions.items))
            continue;
        declared.body.clear();
        linked.items.emplace_back(std::move(declared));
    }
    for (Names placed; const Variable& variable : variables.items)
        if (isDefinition(variable) || variable.space == ".shared")
            appendInOrder(variable, variables.items, placed, linked);
    std::ranges::copy_if(functions.items, std::back_inserter(linked.items), &Function::isDefined);
    linked.items.insert(linked.items.end(), others.begin(), others.end());
    return linked;
}

Module withEntriesOf(const Module& unit, Module linked) {
    Names wanted;
    for (const Function* entry : unit.entries()) wanted.insert(entry->name);
    forEach<Function>(linked.items, [&](const Function& function) {
        forEach<Instruction>(function.body, [&](const Instruction& instruction) {
            if (instruction.opcode == "mov" && !instruction.operands.empty())
                wanted.insert(instruction.operands.back().text);
        });
    });
    forEach<Variable>(linked.items, [&](const Variable& variable) {
        for (const Token& token : tokenize(variable.initializer)) wanted.emplace(token.text);
    });
    std::erase_if(linked.items, [&](const Module::Item& item) {
        const auto* function = std::get_if<Function>(&item);
        return function && function->isEntry && !wanted.contains(function->name);
    });
    return linked;
}

} // namespace gg::ptx
