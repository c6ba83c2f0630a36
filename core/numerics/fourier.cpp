#include "core/numerics/matrix.h"

#include <unsupported/Eigen/FFT>

namespace gg::numerics {
namespace {

class LineTransform {
public:
    explicit LineTransform(bool isInverse) : isInverse_(isInverse) { fft_.SetFlag(Eigen::FFT<double>::Unscaled); }

    /// Transforms the `size` values that lie `step` apart.
    void operator()(Scalar* first, std::int64_t size, std::int64_t step) {
        if (size < 2) return;
        before_.resize(size);
        after_.resize(size);
        for (std::int64_t k = 0; k < size; ++k) before_[k] = first[k * step];
        if (isInverse_)
            fft_.inv(after_.data(), before_.data(), size);
        else
            fft_.fwd(after_.data(), before_.data(), size);
        for (std::int64_t k = 0; k < size; ++k) first[k * step] = after_[k];
    }

private:
    bool isInverse_;
    Eigen::FFT<double> fft_;
    std::vector<Scalar> before_, after_;
};

} // namespace

void fourierTransform(std::span<const Matrix> from, std::span<const Matrix> to, std::span<const std::int64_t> sizes,
                      bool isInverse) {
    const std::int64_t width = sizes.back();
    const std::int64_t given = from.front().rows;
    const std::int64_t lines = std::ssize(from);
    std::vector<Scalar> values(lines * width);
    for (std::int64_t line = 0; line < lines; ++line)
        for (std::int64_t k = 0; k < given; ++k) values[line * width + k] = from[line].at(k);

    // The last axis comes last, since only then is each line of a real result's spectrum its own mirror image.
    LineTransform transform(isInverse);
    std::int64_t step = std::ssize(values);
    for (const std::int64_t size : sizes.first(sizes.size() - 1)) {
        step /= size;
        for (std::int64_t start = 0; start < std::ssize(values); start += size * step)
            for (std::int64_t k = 0; k < step; ++k) transform(&values[start + k], size, step);
    }
    for (std::int64_t line = 0; line < lines; ++line) {
        Scalar* own = &values[line * width];
        for (std::int64_t k = given; k < width; ++k) own[k] = std::conj(own[width - k]);
        transform(own, width, 1);
        for (std::int64_t k = 0; k < to[line].rows; ++k) to[line].set(k, 0, own[k]);
    }
}

} // namespace gg::numerics
