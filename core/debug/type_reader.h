#pragma once

#include "core/debug/die.h"
#include "core/steps/script.h"

#include <map>

namespace gg::debug {

/// Adds DWARF's types to a script, each once, without their typedefs and qualifiers.
class TypeReader {
public:
    explicit TypeReader(std::vector<steps::Type>& types) : types_(types) {}

    /// The type of a variable or a member, or the one that another type is made from.
    int typeOf(const Die& user);

private:
    int add(steps::Type type);
    steps::Type read(const Die& entry);
    steps::Type arrayOf(const Die& entry);
    steps::Member memberOf(const Die& entry);

    std::vector<steps::Type>& types_;
    std::map<Dwarf_Off, int> known_;
    int depth_ = 0;
};

} // namespace gg::debug
