#pragma once

#include "core/detail/detail.h"

namespace gg {

/// What the text of an instruction says, in SASS or in PTX. It refers to that text.
struct Mnemonic {
    explicit Mnemonic(std::string_view text);

    bool is(auto... names) const { return ((opcode == names) || ...); }
    /// Takes a modifier with its dot.
    bool has(std::string_view modifier) const;

    std::string_view guard, opcode, modifiers, operands;
};

/// The address in an instruction's brackets, in SASS or in PTX: a register or a variable, and a constant.
struct NamedAddress {
    explicit NamedAddress(const std::string& text);
    auto operator<=>(const NamedAddress&) const = default;

    std::string_view base;
    std::int64_t offset = 0;
};

/// What a machine instruction does, as far as the counts depend on it.
struct MachineOperation : Mnemonic {
    enum class Control {
        None,
        Jump,
        Call,
        Leave,  ///< EXIT or RET
        Split,  ///< BSSY names the place where the lanes that are here will meet again.
        Rejoin, ///< BSYNC waits for them, and WARPSYNC for the lanes that it names.
    };

    explicit MachineOperation(std::string_view text);

    bool isPredicated() const { return !guard.empty(); }
    /// Whether Nsight Compute counts it among its branch instructions.
    bool isBranch() const { return (control != Control::None && control != Control::Split) || is("BREAK"); }
    /// For each lane, with a multiply-add as two.
    int flops() const;

    Control control = Control::None;
    bool mayFallThrough = true;
    std::optional<Site::Kind> access;
    std::optional<Area> area; ///< Of an access, unless its address is generic
    int bytes = 4;
};

} // namespace gg
