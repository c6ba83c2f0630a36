#include "core/debug/dwarf_image.h"

#include "core/base/text.h"

#include <algorithm>
#include <cstring>
#include <sstream>

namespace gg::debug {
namespace {

constexpr Dwarf_Addr firstSymbolAddress = Dwarf_Addr{1} << 40;

std::string objectFileOf(std::vector<std::pair<std::string, std::string>> sections) {
    std::string names(1, '\0');
    sections.emplace_back(".shstrtab", "");
    std::string file(sizeof(Elf64_Ehdr), '\0');
    std::vector<Elf64_Shdr> headers(1);
    for (const auto& [name, contents] : sections) {
        const auto nameAt = static_cast<Elf64_Word>(names.size());
        names += name + '\0';
        const bool isNames = name == ".shstrtab";
        const std::string& bytes = isNames ? names : contents;
        headers.push_back({.sh_name = nameAt,
                           .sh_type = static_cast<Elf64_Word>(isNames ? SHT_STRTAB : SHT_PROGBITS),
                           .sh_offset = file.size(),
                           .sh_size = bytes.size()});
        file += bytes;
    }
    file.resize(file.size() + -file.size() % alignof(Elf64_Shdr));

    const Elf64_Ehdr header{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                            .e_type = ET_EXEC,
                            .e_machine = EM_CUDA,
                            .e_version = EV_CURRENT,
                            .e_shoff = file.size(),
                            .e_ehsize = sizeof(Elf64_Ehdr),
                            .e_shentsize = sizeof(Elf64_Shdr),
                            .e_shnum = static_cast<Elf64_Half>(headers.size()),
                            .e_shstrndx = static_cast<Elf64_Half>(headers.size() - 1)};
    std::memcpy(file.data(), &header, sizeof header);
    return file.append(reinterpret_cast<const char*>(headers.data()), headers.size() * sizeof(Elf64_Shdr));
}

} // namespace

DwarfImage::DwarfImage(const ptx::Module& module, const NumberedModule& numbered) {
    std::vector<std::pair<std::string, std::string>> sections;
    ptx::forEach<ptx::Directive>(module.items, [&](const ptx::Directive& directive) {
        const std::string_view rest = directive.rest;
        const auto open = rest.find('{');
        if (directive.name == ".section" && open != std::string_view::npos)
            sections.emplace_back(trim(rest.substr(0, open)),
                                  bytesOf(rest.substr(open + 1, rest.size() - open - 2), numbered));
    });
    file_ = objectFileOf(std::move(sections));
    elf_version(EV_CURRENT);
    elf_.reset(elf_memory(file_.data(), file_.size()));
    dwarf_.reset(dwarf_begin_elf(elf_.get(), DWARF_C_READ, nullptr));
}

std::string DwarfImage::symbolAt(Dwarf_Addr address) const {
    return address - firstSymbolAddress < symbols_.size() ? symbols_[address - firstSymbolAddress] : "";
}

/// Each line is like ".b8 108,103" or ".b64 $L__tmp17".
std::string DwarfImage::bytesOf(std::string_view listing, const NumberedModule& numbered) {
    std::string bytes;
    std::istringstream lines{std::string(listing)};
    for (std::string line; std::getline(lines, line);) {
        const auto text = trim(line);
        if (!text.starts_with(".b")) continue;
        char* values = nullptr;
        const auto size = std::clamp(std::strtol(text.data() + 2, &values, 10) / 8, 1L, 8L);
        for (const std::string& part : splitList(values)) {
            const std::uint64_t value = valueOf(part, numbered);
            bytes.append(reinterpret_cast<const char*>(&value), size);
        }
    }
    return bytes;
}

std::uint64_t DwarfImage::valueOf(std::string_view text, const NumberedModule& numbered) {
    if (const auto plus = text.find('+'); plus != std::string_view::npos)
        return valueOf(text.substr(0, plus), numbered) +
               std::strtoull(std::string(text.substr(plus)).c_str(), nullptr, 0);
    const std::string word(text);
    if (word.empty() || word.starts_with('.')) return 0; // A section's name stands for its start.
    if (word[0] == '-' || std::isdigit(static_cast<unsigned char>(word[0])) != 0)
        return std::strtoull(word.c_str(), nullptr, 0);
    if (const auto label = numbered.labels.find(word); label != numbered.labels.end())
        return firstAddress + label->second;
    symbols_.push_back(word);
    return firstSymbolAddress + symbols_.size() - 1;
}

} // namespace gg::debug
