#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <optional>
#include <string>
#include <vector>

namespace gg::debug {

/// One entry of the DWARF tree. An inlined function's entries also have the attributes of the function's own.
class Die {
public:
    explicit Die(const Dwarf_Die& entry) : entry_(entry) {}

    int tag() const { return dwarf_tag(&entry_); }
    Dwarf_Off offset() const { return dwarf_dieoffset(&entry_); }

    std::string name() const {
        const char* text = dwarf_diename(&entry_);
        return text ? text : "";
    }

    std::optional<Dwarf_Attribute> attribute(unsigned name) const {
        Dwarf_Attribute found;
        return dwarf_attr_integrate(&entry_, name, &found) ? std::optional(found) : std::nullopt;
    }

    std::optional<std::int64_t> number(unsigned name) const {
        Dwarf_Word value = 0;
        if (auto found = attribute(name); !found || dwarf_formudata(&*found, &value) != 0) return std::nullopt;
        return static_cast<std::int64_t>(value);
    }

    std::optional<Dwarf_Addr> address(unsigned name) const {
        Dwarf_Addr value = 0;
        if (auto found = attribute(name); !found || dwarf_formaddr(&*found, &value) != 0) return std::nullopt;
        return value;
    }

    std::optional<Die> type() const {
        Dwarf_Die target;
        if (auto found = attribute(DW_AT_type); !found || !dwarf_formref_die(&*found, &target)) return std::nullopt;
        return Die(target);
    }

    std::vector<Die> children() const {
        std::vector<Die> all;
        Dwarf_Die child;
        for (int status = dwarf_child(&entry_, &child); status == 0; status = dwarf_siblingof(&child, &child))
            all.emplace_back(child);
        return all;
    }

private:
    mutable Dwarf_Die entry_; ///< libdw caches in it.
};

} // namespace gg::debug
