#pragma once

#include "core/detail/fragments.h"
#include "core/sim/form.h"

/// What the instructions of the tensor cores have in common.
namespace gg::sim {

/// A matrix's elements, row by row.
using MatrixBits = std::vector<Bits>;
using MatrixValues = std::vector<double>;

/// The instruction's fragments. It takes their shape and their types from the form.
std::vector<Fragment> takeFragments(Form& form);

/// The registers that hold a fragment.
class HeldFragment {
public:
    static HeldFragment in(Form& form, std::size_t position, const Fragment& fragment);
    static HeldFragment out(Form& form, const Fragment& fragment);

    MatrixBits read(const Warp& warp) const;
    void write(Warp& warp, const MatrixBits& elements) const;

private:
    HeldFragment(std::vector<Slot> registers, const Fragment& fragment);

    std::vector<Slot> registers_;
    int bits_, perRegister_;
    std::size_t count_;
    std::vector<Lanes<std::uint16_t>> indices_; ///< In the matrix, for each element of a lane
};

MatrixValues valuesOf(const MatrixBits& elements, MatrixType type);

/// D = A × B + C. The sums are exact until they are rounded to D's type.
class MatrixProduct {
public:
    /// Takes the modifiers that choose the arithmetic, and sets the instruction's cost.
    MatrixProduct(Form& form, const std::vector<Fragment>& fragments);

    MatrixBits operator()(const MatrixValues& a, const MatrixValues& b, MatrixValues sums) const;

private:
    int m_, n_, k_;
    Type result_;
    bool saturates_, countsDifferences_ = false;
};

/// All 32 lanes take part in these instructions.
Action byWholeWarp(std::function<void(Warp&)> step);

Action decodeWarpgroup(Form& form);

} // namespace gg::sim
