#include "core/detail/fragments.h"

#include <algorithm>
#include <cstdio>
#include <tuple>

namespace gg {
namespace {

struct NamedMatrixType {
    std::string_view modifier;
    int bits;
};
constexpr std::array<NamedMatrixType, 14> matrixTypes{{{".f16", 16},
                                                       {".bf16", 16},
                                                       {".tf32", 32},
                                                       {".f32", 32},
                                                       {".f64", 64},
                                                       {".e4m3", 8},
                                                       {".e5m2", 8},
                                                       {".s32", 32},
                                                       {".s8", 8},
                                                       {".u8", 8},
                                                       {".s4", 4},
                                                       {".u4", 4},
                                                       {".b1", 1},
                                                       {".b16", 16}}};

/// What the modifiers of a matrix instruction say.
class MatrixModifiers {
public:
    explicit MatrixModifiers(const ptx::Instruction& instruction) : instruction_(instruction) {
        for (const auto& modifier : instruction.modifiers) {
            // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the widths keep the numbers small
            std::sscanf(modifier.c_str(), ".m%3dn%3dk%3d", &m, &n, &k);
            const auto* type = std::ranges::find(matrixTypes, modifier, &NamedMatrixType::modifier);
            if (type != matrixTypes.end()) types.push_back(static_cast<MatrixType>(type - matrixTypes.begin()));
        }
    }

    bool has(std::string_view modifier) const { return std::ranges::count(instruction_.modifiers, modifier) > 0; }

    Fragment fragment(Fragment::Role role, MatrixType type) const {
        using enum Fragment::Role;
        // NVIDIA does not promise wmma's layouts. They are those of the mma instructions that it becomes, and those
        // work out a wide product as the transpose of a tall one.
        const bool isWmma = instruction_.opcode == "wmma";
        const bool isTransposed = isWmma && n > m;
        return {.role = role,
                .type = type,
                .rows = role == B ? k : m,
                .columns = role == A ? k : n,
                .run = role == A || role == B ? std::max(1, 32 / widthOf(type)) : 2,
                .runsDown = role == B || (role != A && isTransposed),
                .finishesStrips = role == B && isWmma && !isTransposed};
    }

    std::vector<Fragment> ofMultiply(MatrixType a, MatrixType b, MatrixType c, MatrixType d) const {
        using enum Fragment::Role;
        return {fragment(A, a), fragment(B, b), fragment(C, c), fragment(D, d)};
    }

    int m = 0, n = 0, k = 0;
    std::vector<MatrixType> types;

private:
    const ptx::Instruction& instruction_;
};

std::vector<Fragment> tilesOf(const ptx::Instruction& instruction, const MatrixModifiers& given) {
    if (!given.has(".m8n8") || given.types != std::vector{MatrixType::B16}) return {};
    const int count = given.has(".x4") ? 4 : given.has(".x2") ? 2 : 1;
    const Fragment plain{Fragment::Role::Tiles, MatrixType::B16, 8 * count, 8, 2};
    Fragment turned = plain;
    turned.runsDown = true;
    if (instruction.opcode == "movmatrix") return {plain, turned};
    return {given.has(".trans") ? turned : plain};
}

std::vector<Fragment> fragmentsOfWarpgroup(const ptx::Instruction& instruction, MatrixModifiers given) {
    if (given.types.size() != 3 || instruction.operands.size() < 3) return {};
    given.m /= warpsPerWarpgroup;
    auto fragments = given.ofMultiply(given.types[1], given.types[2], given.types[0], given.types[0]);
    fragments[0].isInRegisters = instruction.operands[1].kind == ptx::Operand::Kind::Vector;
    fragments[1].isInRegisters = false;
    return fragments;
}

std::vector<Fragment> fragmentsOfWarp(const MatrixModifiers& given) {
    using enum MatrixType;
    const auto& types = given.types;
    for (const auto& [modifier, role] : {std::pair{".a", Fragment::Role::A},
                                         {".b", Fragment::Role::B},
                                         {".c", Fragment::Role::C},
                                         {".d", Fragment::Role::D}})
        if (given.has(modifier) && types.size() == 1) return {given.fragment(role, types[0])};
    if (types.size() == 2) return given.ofMultiply(F16, F16, types[1], types[0]);
    if (types.size() == 4) return given.ofMultiply(types[1], types[2], types[3], types[0]);
    return {};
}

/// This fails for Volta's m8n8k4, which works on four matrices at once.
bool fillsItsLanes(const Fragment& fragment) {
    const auto [across, along] =
        fragment.runsDown ? std::pair(fragment.columns, fragment.rows) : std::pair(fragment.rows, fragment.columns);
    return across > 0 && along > 0 && across <= 256 && along <= 256 && across % 8 == 0 &&
           along % (4 * fragment.run) == 0;
}

} // namespace

std::string_view modifierOf(MatrixType type) { return matrixTypes.at(static_cast<std::size_t>(type)).modifier; }
int widthOf(MatrixType type) { return matrixTypes.at(static_cast<std::size_t>(type)).bits; }

MatrixPosition Fragment::positionOf(int lane, int element) const {
    const int strips = (runsDown ? columns : rows) / 8;
    const int turns = (runsDown ? rows : columns) / (4 * run);
    const int number = element % perLane() / run;
    const int together = finishesStrips ? 1 : std::min(strips, 2);
    const int strip = number / (together * turns) * together + number % together;
    const int turn = number / together % turns;
    const int line = 8 * strip + lane / 4;
    const int place = (4 * turn + lane % 4) * run + element % run;
    return runsDown ? MatrixPosition{place, line} : MatrixPosition{line, place};
}

std::vector<Fragment> fragmentsOf(const ptx::Instruction& instruction) {
    const std::string& opcode = instruction.opcode;
    if (!opcode.ends_with("mma") && !opcode.ends_with("matrix")) return {};
    const MatrixModifiers given(instruction);
    if (given.has(".sp") || given.has(".sp::ordered_metadata") || given.has(".block_scale")) return {};
    if (opcode.ends_with("matrix")) return tilesOf(instruction, given);
    auto fragments = opcode == "wgmma" ? fragmentsOfWarpgroup(instruction, given) : fragmentsOfWarp(given);
    if (!std::ranges::all_of(fragments, fillsItsLanes)) return {};
    return fragments;
}

FragmentRequests::FragmentRequests(const ptx::Instruction& instruction, const Fragment& fragment)
    : isByColumns(std::ranges::count(instruction.modifiers, ".col") > 0),
      lineLength(isByColumns ? fragment.rows : fragment.columns) {
    // A lane takes a run at once if that lies together in memory. If it does not, a tile of halves is moved as it lies
    // and turned in the registers, while other elements are moved one by one.
    const int bits = widthOf(fragment.type);
    const bool liesTogether = fragment.runsDown == isByColumns;
    const bool isTurned = !liesTogether && bits == 16;
    const int atOnce = liesTogether || isTurned ? fragment.run : 1;
    bytes = std::max(1, atOnce * bits / 8);
    for (int element = 0; element < fragment.perLane(); element += atOnce) {
        auto& request = places.emplace_back();
        for (int lane = 0; lane < laneCount; ++lane) {
            auto [row, column] = fragment.positionOf(lane, element);
            if (isTurned) std::tie(row, column) = std::pair(row / 8 * 8 + column % 8, column / 8 * 8 + row % 8);
            request[lane] = isByColumns ? Place{column, row * bits / 8} : Place{row, column * bits / 8};
        }
    }
}

} // namespace gg
