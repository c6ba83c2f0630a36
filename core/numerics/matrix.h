#pragma once

#include "core/launch/element.h"

#include <complex>
#include <functional>
#include <span>
#include <vector>

/// Linear algebra on the CPU, through Eigen. It works in double precision, and rounds each result once.
namespace gg::numerics {

using Scalar = std::complex<double>;

struct NumberType {
    Element element = Element::F32;
    bool isComplex = false;

    std::int64_t bytes() const { return sizeOf(element) * (isComplex ? 2 : 1); }
    NumberType real() const { return {element}; }
    bool operator==(const NumberType&) const = default;
};

/// Where the numbers of a matrix lie. A vector has one column.
struct Matrix {
    char* first = nullptr;
    NumberType type;
    std::int64_t rows = 1, columns = 1;
    std::int64_t rowStep = 1, columnStep = 0; ///< In numbers
    bool isConjugated = false;

    char* placeOf(std::int64_t row, std::int64_t column = 0) const {
        return first + (row * rowStep + column * columnStep) * type.bytes();
    }
    Scalar at(std::int64_t row = 0, std::int64_t column = 0) const;
    void set(std::int64_t row, std::int64_t column, Scalar value) const;

    Matrix transposed() const { return {first, type, columns, rows, columnStep, rowStep, isConjugated}; }
    Matrix conjugated() const { return {first, type, rows, columns, rowStep, columnStep, !isConjugated}; }
};

/// A matrix whose factor is 0 is not read, so it may hold anything.
struct Scaled {
    Scalar factor;
    Matrix matrix;
};

/// Gets a result and its row before it is rounded.
using Finish = std::function<Scalar(Scalar, std::int64_t)>;

/// In all of these, the result may be one of the inputs.
void add(const Scaled& a, const Scaled& b, const Matrix& result);
void multiplyAdd(const Scaled& a, const Matrix& b, const Scaled& c, const Matrix& result, const Finish& finish = {});
void scale(Scalar factor, const Matrix& x);
/// Replaces x by keptX x + ofY y, and y by ofX x + keptY y.
void mix(const Matrix& x, const Matrix& y, Scalar keptX, Scalar ofY, Scalar ofX, Scalar keptY);
void exchange(const Matrix& x, const Matrix& y);
void assign(const Matrix& from, const Matrix& to);

double lengthOf(const Matrix& vector);
/// For these three, the size of a complex number is |re| + |im|. An index is the first one with that size.
double sumOfSizes(const Matrix& vector);
std::int64_t indexOfLargest(const Matrix& vector);
std::int64_t indexOfSmallest(const Matrix& vector);

struct SparseEntry {
    std::int64_t row = 0, column = 0;
    Scalar value;
};
/// Replaces c by alpha a b + c.
void multiplyAdd(Scalar alpha, std::span<const SparseEntry> a, const Matrix& b, const Scaled& c);

/// A discrete Fourier transform, which is not normalized. Each end is given by its lines along the last axis, in C's
/// order. If one end is real, the other has only the first half of each line.
void fourierTransform(std::span<const Matrix> from, std::span<const Matrix> to, std::span<const std::int64_t> sizes,
                      bool isInverse);

} // namespace gg::numerics
