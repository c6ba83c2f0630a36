#pragma once

#include "core/base/lanes.h"
#include "core/ptx/module.h"

/// How the tensor cores' instructions spread a matrix over a warp. The simulator, the probes and the figures all
/// follow this.
namespace gg {

enum class MatrixType { F16, BF16, TF32, F32, F64, E4M3, E5M2, S32, S8, U8, S4, U4, B1, B16 };

/// As PTX writes it, with its dot.
std::string_view modifierOf(MatrixType type);
int widthOf(MatrixType type);

struct MatrixPosition {
    int row = 0, column = 0;
};

/// One warp's part of a matrix. It is cut into strips of eight rows, or of eight columns if it `runsDown`. Four
/// neighbouring lanes share each line of a strip, and take turns at holding a run of its elements.
struct Fragment {
    enum class Role { A, B, C, D, Tiles };
    Role role = Role::A;
    MatrixType type = MatrixType::F16;
    int rows = 0, columns = 0;
    int run = 1;
    bool runsDown = false;
    bool finishesStrips = false; ///< Whether a lane's elements go along one strip at a time, and not along two in turn
    bool isInRegisters = true;   ///< If not, wgmma reads it from shared memory.

    /// wmma gives a lane more halves than this, which repeat the others.
    int perLane() const { return rows * columns / laneCount; }
    MatrixPosition positionOf(int lane, int element) const;
};

constexpr int warpsPerWarpgroup = 4;

/// A, B, C and D for a multiply, and the one fragment of a load or a store. movmatrix has what it reads and what it
/// writes. There are none for any other instruction, or for a form whose layout is not known here.
std::vector<Fragment> fragmentsOf(const ptx::Instruction& instruction);

inline bool isProduct(const std::vector<Fragment>& fragments) { return fragments.size() == 4; }
/// What one warp does. As in NVIDIA's figures, a multiplication and an addition count as two.
inline int flopsOfProduct(const std::vector<Fragment>& fragments) {
    return 2 * fragments[0].rows * fragments[0].columns * fragments[1].columns;
}

/// The requests that a wmma.load or a wmma.store makes. In memory, a matrix's lines are its rows or its columns.
struct FragmentRequests {
    struct Place {
        int line = 0, byte = 0;
    };
    FragmentRequests(const ptx::Instruction& instruction, const Fragment& fragment);

    bool isByColumns;
    int lineLength; ///< In elements
    int bytes = 0;  ///< For each lane
    std::vector<Lanes<Place>> places;
};

/// In an ldmatrix or an stmatrix, each of these lanes gives the address of a row.
inline Mask lanesWithRows(const Fragment& tiles) { return static_cast<Mask>(lowBits(allLanes, tiles.rows)); }
constexpr int tileRowBytes = 16;

} // namespace gg
