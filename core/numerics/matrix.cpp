#include "core/numerics/matrix.h"

#include <Eigen/Core>
#include <algorithm>
#include <cstring>

namespace gg::numerics {
namespace {

using Reals = Eigen::MatrixXd;

/// The real and the imaginary parts are kept apart, since Eigen's complex products would double the time of compiling.
struct Parts {
    Reals real, imaginary; ///< The second is empty for a real matrix.

    Scalar at(std::int64_t row, std::int64_t column) const {
        return {real(row, column), imaginary.size() > 0 ? imaginary(row, column) : 0};
    }
};

Parts partsOf(const Matrix& matrix) {
    Parts parts{Reals(matrix.rows, matrix.columns), Reals(matrix.type.isComplex ? matrix.rows : 0, matrix.columns)};
    for (std::int64_t column = 0; column < matrix.columns; ++column)
        for (std::int64_t row = 0; row < matrix.rows; ++row) {
            const Scalar value = matrix.at(row, column);
            parts.real(row, column) = value.real();
            if (matrix.type.isComplex) parts.imaginary(row, column) = value.imag();
        }
    return parts;
}

Parts partsIfUsed(const Scaled& scaled) { return scaled.factor == 0.0 ? Parts() : partsOf(scaled.matrix); }

/// A real factor must not turn an infinity into a NaN, as its imaginary 0 would.
Scalar times(Scalar factor, Scalar value) { return factor.imag() == 0 ? factor.real() * value : factor * value; }

Scalar scaledAt(Scalar factor, const Parts& parts, std::int64_t row, std::int64_t column) {
    return parts.real.size() == 0 ? 0 : times(factor, parts.at(row, column));
}

Parts productOf(const Parts& a, const Parts& b) {
    const auto product = [](const Reals& left, const Reals& right) -> Reals { return left * right; };
    if (a.imaginary.size() == 0 || b.imaginary.size() == 0) return {product(a.real, b.real), {}};
    return {product(a.real, b.real) - product(a.imaginary, b.imaginary),
            product(a.real, b.imaginary) + product(a.imaginary, b.real)};
}

void setAll(const Matrix& result, const auto& valueAt) {
    for (std::int64_t column = 0; column < result.columns; ++column)
        for (std::int64_t row = 0; row < result.rows; ++row) result.set(row, column, valueAt(row, column));
}

Reals sizesIn(const Matrix& vector) {
    const Parts parts = partsOf(vector);
    Reals sizes = parts.real.cwiseAbs();
    if (vector.type.isComplex) sizes += parts.imaginary.cwiseAbs();
    return sizes;
}

} // namespace

Scalar Matrix::at(std::int64_t row, std::int64_t column) const {
    return withType(type.element, [&]<class T>(T zero) -> Scalar {
        std::array<T, 2> parts{zero, zero};
        const std::int64_t count = type.isComplex ? 2 : 1;
        std::memcpy(static_cast<void*>(parts.data()),
                    first + (row * rowStep + column * columnStep) * count * std::int64_t{sizeof zero},
                    count * sizeof zero);
        return {static_cast<double>(parts[0]), static_cast<double>(parts[1]) * (isConjugated ? -1 : 1)};
    });
}

void Matrix::set(std::int64_t row, std::int64_t column, Scalar value) const {
    withType(type.element, [&]<class T>(T) {
        const auto rounded = [](double exact) {
            if constexpr (std::is_integral_v<T>) {
                using Limits = std::numeric_limits<T>;
                if (exact >= static_cast<double>(Limits::max())) return Limits::max();
                exact = std::fmax(std::nearbyint(exact), static_cast<double>(Limits::min()));
            }
            return static_cast<T>(exact);
        };
        const std::array parts{rounded(value.real()), rounded(value.imag())};
        std::memcpy(placeOf(row, column), parts.data(), type.isComplex ? sizeof parts : sizeof(T));
    });
}

void add(const Scaled& a, const Scaled& b, const Matrix& result) {
    const Parts first = partsIfUsed(a);
    const Parts second = partsIfUsed(b);
    setAll(result, [&](std::int64_t row, std::int64_t column) {
        return scaledAt(a.factor, first, row, column) + scaledAt(b.factor, second, row, column);
    });
}

void multiplyAdd(const Scaled& a, const Matrix& b, const Scaled& c, const Matrix& result, const Finish& finish) {
    const Parts product = a.factor == 0.0 || b.rows == 0 ? Parts() : productOf(partsOf(a.matrix), partsOf(b));
    const Parts added = partsIfUsed(c);
    setAll(result, [&](std::int64_t row, std::int64_t column) {
        const Scalar sum = scaledAt(a.factor, product, row, column) + scaledAt(c.factor, added, row, column);
        return finish ? finish(sum, row) : sum;
    });
}

void multiplyAdd(Scalar alpha, std::span<const SparseEntry> a, const Matrix& b, const Scaled& c) {
    const Parts factors = partsOf(b);
    const Parts added = partsIfUsed(c);
    std::vector<Scalar> sums(c.matrix.rows * c.matrix.columns);
    for (std::int64_t column = 0; column < b.columns; ++column)
        for (const SparseEntry& entry : a)
            sums[column * c.matrix.rows + entry.row] += times(entry.value, factors.at(entry.column, column));
    setAll(c.matrix, [&](std::int64_t row, std::int64_t column) {
        return times(alpha, sums[column * c.matrix.rows + row]) + scaledAt(c.factor, added, row, column);
    });
}

void scale(Scalar factor, const Matrix& x) {
    setAll(x, [&](std::int64_t row, std::int64_t column) { return times(factor, x.at(row, column)); });
}

void mix(const Matrix& x, const Matrix& y, Scalar keptX, Scalar ofY, Scalar ofX, Scalar keptY) {
    for (std::int64_t row = 0; row < x.rows; ++row) {
        const Scalar oldX = x.at(row);
        const Scalar oldY = y.at(row);
        x.set(row, 0, times(keptX, oldX) + times(ofY, oldY));
        y.set(row, 0, times(ofX, oldX) + times(keptY, oldY));
    }
}

// These two keep every bit, since programs also move integers with them.
void exchange(const Matrix& x, const Matrix& y) {
    for (std::int64_t row = 0; row < x.rows; ++row)
        std::swap_ranges(x.placeOf(row), x.placeOf(row) + x.type.bytes(), y.placeOf(row));
}

void assign(const Matrix& from, const Matrix& to) {
    for (std::int64_t row = 0; row < from.rows; ++row)
        std::memmove(to.placeOf(row), from.placeOf(row), to.type.bytes());
}

double lengthOf(const Matrix& vector) {
    const Parts parts = partsOf(vector);
    return std::hypot(parts.real.hypotNorm(), parts.imaginary.size() > 0 ? parts.imaginary.hypotNorm() : 0);
}

double sumOfSizes(const Matrix& vector) { return sizesIn(vector).sum(); }

std::int64_t indexOfLargest(const Matrix& vector) {
    const Reals sizes = sizesIn(vector);
    return std::max_element(sizes.data(), sizes.data() + sizes.size()) - sizes.data();
}

std::int64_t indexOfSmallest(const Matrix& vector) {
    const Reals sizes = sizesIn(vector);
    return std::min_element(sizes.data(), sizes.data() + sizes.size()) - sizes.data();
}

} // namespace gg::numerics
