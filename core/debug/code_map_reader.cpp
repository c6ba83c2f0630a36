#include "core/debug/code_map_reader.h"

#include "core/debug/dwarf_image.h"
#include "core/debug/lost_bools.h"
#include "core/debug/type_reader.h"

#include <algorithm>

namespace gg::debug {
namespace {

using Span = NumberedModule::Span;

/// NVIDIA spells a register's name in the bytes of its number.
std::string registerNamed(Dwarf_Word number) {
    std::string name;
    for (; number != 0; number >>= 8) name.insert(name.begin(), static_cast<char>(number));
    return name;
}

bool sets(const ptx::Instruction& instruction, const std::string& name) {
    if (instruction.operands.empty() || instruction.operands[0].kind == ptx::Operand::Kind::Address) return false;
    bool found = false;
    ptx::forEachName(instruction.operands[0], [&](const std::string& target) { found = found || target == name; });
    return found;
}

/// The compiler adds these where paths join, and they stand under whichever line was written out last.
bool isGlue(const ptx::Instruction& instruction) {
    return !instruction.guard && (instruction.opcode == "mov" || instruction.opcode == "bra");
}

std::string constantOf(const Die& variable, std::int64_t bytes) {
    auto attribute = variable.attribute(DW_AT_const_value);
    if (!attribute) return "";
    if (Dwarf_Block block; dwarf_formblock(&*attribute, &block) == 0)
        return {reinterpret_cast<char*>(block.data), block.length};
    const std::int64_t value = variable.number(DW_AT_const_value).value_or(0);
    return {reinterpret_cast<const char*>(&value), static_cast<std::size_t>(std::clamp<std::int64_t>(bytes, 0, 8))};
}

class CodeMapReader {
public:
    CodeMapReader(const ptx::Module& module, const std::string& entry, std::vector<Source> files)
        : numbered_(module), image_(module, numbered_), kernel_(numbered_.functions.at(entry)) {
        map.script.files = std::move(files);
        findUsersFiles();
        placeInstructions();
        Dwarf_Die unit;
        for (Dwarf_CU* at = nullptr;
             image_.dwarf() && dwarf_get_units(image_.dwarf(), at, &at, nullptr, nullptr, &unit, nullptr) == 0;)
            readChildren(Die(unit), {});
        findLostBools(map, numbered_);
    }

    steps::CodeMap map;

private:
    /// Where in the tree the reader is.
    struct Within {
        int scope = -1; ///< The innermost that is the user's
        bool isUsers = false;
        Span function; ///< The one that the code was compiled into
        int depth = 0;
    };

    void findUsersFiles() {
        const auto& files = map.script.files;
        for (const auto& [number, path] : numbered_.files)
            if (const auto file = std::ranges::find(files, Path(path).filename().string(), &Source::name);
                file != files.end())
                usersFiles_[number] = static_cast<int>(file - files.begin());
        // The compiler may have been given another name for the kernel's file.
        for (int k = kernel_.first; k < kernel_.end; ++k) {
            if (numbered_.instructions[k].positions.empty()) continue;
            usersFiles_[numbered_.instructions[k].positions.back().file] = 0;
            map.firstLine = numbered_.instructions[k].positions.back().line;
            break;
        }
    }

    void placeInstructions() {
        for (const auto& [instruction, positions, isLabelled] : numbered_.instructions) {
            steps::InstructionPlace& place = map.places.emplace_back();
            const auto own =
                std::ranges::find_if(positions, [&](const auto& it) { return usersFiles_.contains(it.file); });
            if (own == positions.end() || (isGlue(*instruction) && !isLabelled)) continue;
            // Column 0 is the code that a function runs before its first statement.
            place = {usersFiles_[own->file], own->column == 0 ? 0 : own->line};
            if (instruction->opcode == "ret") unplaceSharedExit();
        }
    }

    /// All of a function's returns jump to one exit. Unless that has a line of its own, it stands under the last
    /// return, which a thread that left early has never come to.
    void unplaceSharedExit() {
        auto first = map.places.size() - 1;
        const auto& instructions = numbered_.instructions;
        while (first > 0 && !instructions[first].isLabelled && instructions[first - 1].instruction->opcode != "bra")
            --first;
        if (!instructions[first].isLabelled)
            for (steps::InstructionPlace& place : std::span(map.places).subspan(first)) place.line = 0;
    }

    Span spanOf(Dwarf_Addr low, Dwarf_Addr high) const {
        const auto number = [&](Dwarf_Addr address) {
            return static_cast<int>(std::min<Dwarf_Addr>(address - firstAddress, numbered_.instructions.size()));
        };
        return {number(low), number(high)};
    }

    void readChildren(const Die& parent, Within within) {
        if (constexpr int deepest = 500; ++within.depth > deepest) return;
        for (const Die& child : parent.children()) {
            switch (child.tag()) {
            case DW_TAG_subprogram:
            case DW_TAG_inlined_subroutine:
            case DW_TAG_lexical_block: readScope(child, within); break;
            case DW_TAG_formal_parameter:
            case DW_TAG_variable: readVariable(child, within); break;
            case DW_TAG_namespace: readChildren(child, within); break;
            default: break;
            }
        }
    }

    void readScope(const Die& entry, Within within) {
        const auto low = entry.address(DW_AT_low_pc);
        const auto high = entry.address(DW_AT_high_pc);
        // A function that is only ever inlined has no code of its own, but it may declare shared memory.
        if (!low || !high) return readChildren(entry, {.depth = within.depth});

        const Span span = spanOf(*low, *high);
        const bool isFunction = entry.tag() != DW_TAG_lexical_block;
        if (entry.tag() == DW_TAG_subprogram) within = {.function = span, .depth = within.depth};
        if (isFunction)
            within.isUsers = usersFiles_.contains(static_cast<int>(entry.number(DW_AT_decl_file).value_or(-1)));
        if (within.isUsers) {
            const std::string name = entry.name().empty() ? "?" : entry.name();
            map.script.scopes.push_back({within.scope, isFunction ? name : ""});
            within.scope = static_cast<int>(map.script.scopes.size()) - 1;
            for (int k = span.first; k < span.end; ++k) map.places[k].scope = within.scope;
        }
        readChildren(entry, within);
    }

    void readVariable(const Die& entry, const Within& within) {
        constexpr int registerClass = 2, localClass = 6, parameterClass = 7; // Of NVIDIA's address classes
        const auto space = entry.number(DW_AT_address_class).value_or(registerClass);
        if (space != registerClass && space != localClass && space != parameterClass) return readStatic(entry);
        if (!within.isUsers) return;

        const bool isParameter = entry.tag() == DW_TAG_formal_parameter;
        const bool isKernels =
            isParameter && within.function.first == kernel_.first && map.script.scopes[within.scope].parent < 0;
        const auto number = static_cast<int>(map.script.variables.size());
        const std::string name = entry.name();
        const bool isUsers = !name.empty() && !name.starts_with("__");
        if (isKernels) map.parameters.push_back(isUsers ? number : -1);
        if (!isUsers) return;

        const int type = types_.typeOf(entry);
        map.script.variables.push_back({.name = name,
                                        .type = type,
                                        .scope = within.scope,
                                        .line = static_cast<int>(entry.number(DW_AT_decl_line).value_or(0)),
                                        .isParameter = isParameter,
                                        .constant = constantOf(entry, map.script.types[type].bytes)});
        const bool isFollowed = readHomes(entry, number, within.function, isKernels);
        map.script.variables[number].isFollowed = isFollowed;
    }

    void readStatic(const Die& entry) {
        Dwarf_Op* operations = nullptr;
        std::size_t count = 0;
        auto location = entry.attribute(DW_AT_location);
        if (!location || dwarf_getlocation(&*location, &operations, &count) != 0 || count != 1) return;
        const std::string symbol = image_.symbolAt(operations->number);
        if (std::ranges::count(map.script.statics, symbol, &steps::StaticVariable::symbol) == 0)
            map.script.statics.push_back({entry.name(), symbol, types_.typeOf(entry)});
    }

    /// Returns whether all of the variable's homes are of a known form.
    bool readHomes(const Die& entry, int variable, const Span& function, bool isKernelParameter) {
        auto location = entry.attribute(DW_AT_location);
        if (!location) return isKernelParameter || !map.script.variables[variable].constant.empty();

        Dwarf_Addr base = 0;
        Dwarf_Addr low = 0;
        Dwarf_Addr high = 0;
        Dwarf_Op* first = nullptr;
        std::size_t count = 0;
        std::ptrdiff_t next = 0;
        while ((next = dwarf_getlocations(&*location, next, &base, &low, &high, &first, &count)) > 0) {
            const std::span operations(first, count);
            if (count == 1 && operations[0].atom == DW_OP_regx) {
                const bool isOnlyHome = low == 0;
                const Span span = isOnlyHome ? function : spanOf(low, high);
                if (span.first < function.end)
                    addRegisterHomes(variable, registerNamed(operations[0].number), span, isOnlyHome);
            } else if (count == 2 && operations[0].atom == DW_OP_addr && operations[1].atom == DW_OP_plus_uconst) {
                map.frameHomes.push_back({function.first, variable, image_.symbolAt(operations[0].number),
                                          static_cast<std::int64_t>(operations[1].number)});
            } else if (!isKernelParameter || count != 1 || operations[0].atom != DW_OP_addr) {
                return false;
            }
        }
        return next == 0;
    }

    /// DWARF's ranges follow the order of the text, which is not the order in which a thread runs it. So they are taken
    /// only for where a value arrives, and the simulator follows each thread from there.
    void addRegisterHomes(int variable, const std::string& name, const Span& span, bool isOnlyHome) {
        if (!isOnlyHome) map.registerHomes.push_back({span.first, variable, name});
        const steps::ThreadVariable& declared = map.script.variables[variable];
        for (int k = span.first; k + 1 < span.end; ++k) {
            if (!sets(*numbered_.instructions[k].instruction, name)) continue;
            // A variable that only renames an older value shares that one's register, and starts where it is declared.
            int arrival = k + 1;
            const auto isEarlier = [&](int at) { return map.places[at].line < declared.line; };
            if (isOnlyHome && !declared.isParameter && isEarlier(k) && isBorrowed(k, declared))
                while (arrival + 1 < span.end && isEarlier(arrival)) ++arrival;
            map.registerHomes.push_back({arrival, variable, name});
        }
    }

    /// Whether the instruction is a parameter's load or part of some line, and not just one that has lost its line.
    bool isBorrowed(int instruction, const steps::ThreadVariable& variable) const {
        const steps::InstructionPlace& place = map.places[instruction];
        const auto& script = map.script;
        return script.functionOf(place.scope) == script.functionOf(variable.scope) &&
               (place.line > 0 || !script.encloses(variable.scope, place.scope));
    }

    NumberedModule numbered_;
    DwarfImage image_;
    Span kernel_;
    TypeReader types_{map.script.types};
    std::map<int, int> usersFiles_; ///< From the PTX's numbers to the script's
};

} // namespace

steps::CodeMap codeMapOf(const ptx::Module& module, const std::string& entry, std::vector<Source> files) {
    return std::move(CodeMapReader(module, entry, std::move(files)).map);
}

} // namespace gg::debug
