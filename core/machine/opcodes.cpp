#include "core/machine/opcodes.h"

#include <algorithm>

namespace gg {
namespace {

struct AccessOpcode {
    std::string_view name;
    Site::Kind kind;
    std::optional<Area> area;
};

constexpr auto accessOpcodes = std::to_array<AccessOpcode>({{"LDG", Site::Kind::Load, OtherGlobalArea},
                                                            {"LDGSTS", Site::Kind::Load, OtherGlobalArea},
                                                            {"LDS", Site::Kind::Load, SharedArea},
                                                            {"LDSM", Site::Kind::Load, SharedArea},
                                                            {"LDL", Site::Kind::Load, LocalArea},
                                                            {"LDC", Site::Kind::Load, ConstantArea},
                                                            {"LD", Site::Kind::Load, {}},
                                                            {"STG", Site::Kind::Store, OtherGlobalArea},
                                                            {"STS", Site::Kind::Store, SharedArea},
                                                            {"STSM", Site::Kind::Store, SharedArea},
                                                            {"STL", Site::Kind::Store, LocalArea},
                                                            {"ST", Site::Kind::Store, {}},
                                                            {"ATOMG", Site::Kind::Atomic, OtherGlobalArea},
                                                            {"REDG", Site::Kind::Atomic, OtherGlobalArea},
                                                            {"RED", Site::Kind::Atomic, OtherGlobalArea},
                                                            {"ATOMS", Site::Kind::Atomic, SharedArea},
                                                            {"ATOM", Site::Kind::Atomic, {}}});

constexpr auto widthModifiers = std::to_array<std::pair<std::string_view, int>>(
    {{".U8", 1}, {".S8", 1}, {".U16", 2}, {".S16", 2}, {".64", 8}, {".128", 16}, {".256", 32}});

} // namespace

Mnemonic::Mnemonic(std::string_view text) {
    const auto takeUpTo = [&](std::string_view ends) {
        const std::string_view taken = text.substr(0, text.find_first_of(ends));
        text.remove_prefix(taken.size());
        return taken;
    };
    const auto skipBlanks = [&] { text.remove_prefix(std::min(text.find_first_not_of(' '), text.size())); };
    if (text.starts_with('@')) guard = takeUpTo(" ");
    skipBlanks();
    opcode = takeUpTo(". ;");
    modifiers = takeUpTo(" ;");
    skipBlanks();
    operands = text;
}

bool Mnemonic::has(std::string_view modifier) const {
    return modifiers.ends_with(modifier) || modifiers.find(std::string(modifier) + '.') != std::string_view::npos;
}

NamedAddress::NamedAddress(const std::string& text) {
    const auto start = std::min(text.find('['), text.size());
    const auto end = std::min(text.find_first_of("+]", start), text.size());
    base = std::string_view(text).substr(start, end - start);
    if (text[end] == '+') offset = static_cast<std::int32_t>(std::strtoll(&text[end + 1], nullptr, 0));
}

MachineOperation::MachineOperation(std::string_view text) : Mnemonic(text) {
    // Some chips leave a long loop with a call that never returns.
    const bool callsLabel = is("CALL") && has(".REL") && operands.starts_with("0x");
    if (is("BRA", "BRX", "BRXU", "JMP", "JMX") || callsLabel)
        control = Control::Jump;
    else if (is("CALL"))
        control = Control::Call;
    else if (is("EXIT", "RET"))
        control = Control::Leave;
    else if (is("BSSY", "BSYNC", "WARPSYNC"))
        control = is("BSSY") ? Control::Split : Control::Rejoin;
    const bool testsOperand =
        is("BRA") && (operands.find(',') != std::string_view::npos || has(".DIV") || has(".CONV"));
    if (control == Control::Jump || control == Control::Leave) mayFallThrough = isPredicated() || testsOperand;

    const auto* known = std::ranges::find(accessOpcodes, opcode, &AccessOpcode::name);
    if (known == accessOpcodes.end() || guard == "@!PT") return; // No lane passes that guard.
    access = known->kind;
    area = known->area;
    for (const auto& [modifier, width] : widthModifiers)
        if (has(modifier)) bytes = width;
}

int MachineOperation::flops() const {
    if (operands.find("-RZ, RZ") != std::string_view::npos) return 0; // This is how ptxas loads some constants.
    if (is("FADD", "FMUL", "DADD", "DMUL")) return 1;
    if (is("FFMA", "DFMA", "HADD2", "HMUL2", "FADD2", "FMUL2")) return has(".F32") ? 0 : 2; // HADD2.F32 converts.
    return is("HFMA2", "FFMA2") ? 4 : 0;
}

} // namespace gg
