#pragma once

#include "core/sim/program.h"
#include "core/sim/real.h"

#include <map>
#include <set>

namespace gg::sim {

/// What a name in the PTX stands for.
struct Symbol {
    enum class Kind {
        Register,
        Address,  ///< Of a global, constant or shared variable
        Frame,    ///< A local variable or a call's parameter; `value` is its offset
        Argument, ///< A kernel parameter; `value` is the address of its bytes
        Label,    ///< `value` is an instruction's number
        Table,    ///< The targets of an indexed branch, which are in `labels`
        Routine
    };
    Kind kind = Kind::Register;
    Slot slot;
    Bits value = 0;
    std::uint32_t size = 0;
    std::vector<std::string> labels;
};

/// Gives registers, constants and variables their places in a program, and finds them by name through nested scopes.
class Symbols {
public:
    Symbols(Program& decoded, GlobalMemory& global, Variables& variables);

    void open() { scopes_.emplace_back(); }
    void close() { scopes_.pop_back(); }
    void define(const std::string& name, const Symbol& symbol) { scopes_.back().names[name] = symbol; }
    /// `routine` is null outside functions.
    Symbol declare(const ptx::Variable& variable, Routine* routine);
    /// Its variables get their places on first use: headers bring in thousands that the kernel never names.
    void declareModule(const ptx::Module& module);
    void declareArgument(const ptx::Variable& parameter, const std::string& bytes);
    /// Null if the name is not declared. A register of a range such as %r<99> gets its place on first use.
    const Symbol* find(const std::string& name, Routine& routine);
    const Symbol* findInModule(const std::string& name);

    Slot temporary(int bits);
    Slot constant(Bits value, int bits);
    Slot perLane(const std::function<Bits(int)>& valueOf);
    /// The bits of a literal or a constant expression, as an operand of this type.
    static Bits literal(const std::string& text, const Type& type);

    Program& program;
    GlobalMemory& memory;
    std::set<std::uint32_t> varying; ///< The words of registers that may differ from lane to lane

private:
    struct NameScope {
        std::map<std::string, Symbol> names;
        std::map<std::string, int> ranges; ///< The bits of each range's registers
    };
    std::shared_ptr<Region> allocate(const std::string& name, std::uint64_t size, const std::string& initial,
                                     bool isManaged = false);
    Slot newRegister(int bits, Routine& routine);
    Bits placeGlobal(const ptx::Variable& variable);
    Bits placeShared(const ptx::Variable& variable);
    std::string initialBytes(const ptx::Variable& variable);

    Variables& variables_;
    std::vector<NameScope> scopes_{1};
    std::map<std::pair<Bits, int>, Slot> constants_;
    std::map<std::string, const ptx::Variable*> unused_;
    std::optional<Bits> dynamicShared_;
    std::uint32_t nextPredicate_ = 0;
};

} // namespace gg::sim
