#pragma once

#include "core/debug/numbered_module.h"

#include <elfutils/libdw.h>

#include <memory>

namespace gg::debug {

/// The DWARF that a PTX module lists as numbers, laid out as an object file so that libdw can read it. An address in
/// code is an instruction's number, and an address in data stands for a name.
class DwarfImage {
public:
    DwarfImage(const ptx::Module& module, const NumberedModule& numbered);

    /// Null if the module has no debug information.
    Dwarf* dwarf() const { return dwarf_.get(); }
    /// Empty if the address stands for no name.
    std::string symbolAt(Dwarf_Addr address) const;

private:
    std::string bytesOf(std::string_view listing, const NumberedModule& numbered);
    std::uint64_t valueOf(std::string_view text, const NumberedModule& numbered);

    std::vector<std::string> symbols_;
    std::string file_;
    std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, elf_end};
    std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf_{nullptr, dwarf_end};
};

/// DWARF ends a list at the address 0, so the first instruction lies here.
constexpr Dwarf_Addr firstAddress = 1;

} // namespace gg::debug
