#include "core/sim/matrices.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/device/memory_model.h"
#include "core/sim/block.h"
#include "core/sim/tracing/block_tracer.h"
#include "core/sim/vector_units.h"

#include <cmath>

namespace gg::sim {
namespace {

const std::vector<float>& valuesOfHalves() {
    static const auto values = [] {
        std::vector<float> all(1 << 16);
        const Type half = Type::named(".f16").value();
        for (std::size_t k = 0; k < all.size(); ++k) all[k] = static_cast<float>(realOf(k, half));
        return all;
    }();
    return values;
}

float valueOfHalf(Bits bits) { return valuesOfHalves()[lowBits(bits, 16)]; }

float valueOfSingle(Bits bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); }

double valueOfElement(Bits bits, MatrixType type) {
    using enum MatrixType;
    switch (type) {
    case F16: return valueOfHalf(bits);
    case BF16: return valueOfSingle(bits << 16);
    case TF32: return valueOfSingle(bits >> 13 << 13);
    case F32: return valueOfSingle(bits);
    case F64: return std::bit_cast<double>(bits);
    case E5M2: return valueOfHalf(bits << 8);
    // In a half's fields, its exponent counts for 8 less. It has no infinities, and one NaN of each sign.
    case E4M3: return lowBits(bits, 7) == 0x7f ? NAN : 256 * valueOfHalf((bits & 0x80) << 8 | lowBits(bits, 7) << 7);
    case S32:
    case S8:
    case S4: return static_cast<double>(signExtended(bits, widthOf(type)));
    default: return static_cast<double>(bits);
    }
}

} // namespace

std::vector<Fragment> takeFragments(Form& form) {
    auto fragments = fragmentsOf(form.instruction);
    for (const Fragment& fragment : fragments) form.take(modifierOf(fragment.type));
    for (std::size_t k = 0; k < form.typeCount(); ++k) form.type(k);
    for (const auto& modifier : form.instruction.modifiers)
        if (modifier.starts_with(".m") && std::isdigit(modifier[2]) != 0) form.take(modifier);
    return fragments;
}

HeldFragment HeldFragment::in(Form& form, std::size_t position, const Fragment& fragment) {
    return {form.inAll(form.operand(position), fragment.type == MatrixType::F64 ? f64 : b32), fragment};
}

HeldFragment HeldFragment::out(Form& form, const Fragment& fragment) {
    return {form.outAll(form.operand(0)), fragment};
}

HeldFragment::HeldFragment(std::vector<Slot> registers, const Fragment& fragment)
    : registers_(std::move(registers)), bits_(widthOf(fragment.type)), perRegister_(std::max(1, 32 / bits_)),
      count_(std::size_t{laneCount} * fragment.perLane()), indices_(registers_.size() * perRegister_) {
    if (std::ssize(indices_) < fragment.perLane()) throw Refusal("so few registers");
    for (int element = 0; element < std::ssize(indices_); ++element) {
        for (int lane = 0; lane < laneCount; ++lane) {
            const auto [row, column] = fragment.positionOf(lane, element);
            indices_[element][lane] = static_cast<std::uint16_t>(row * fragment.columns + column);
        }
    }
}

MatrixBits HeldFragment::read(const Warp& warp) const {
    MatrixBits elements(count_);
    for (std::size_t element = 0; element < count_ / laneCount; ++element) {
        const Slot slot = registers_[element / perRegister_];
        const auto shift = element % perRegister_ * bits_;
        for (int lane = 0; lane < laneCount; ++lane)
            elements[indices_[element][lane]] = lowBits(warp.get(slot, lane) >> shift, bits_);
    }
    return elements;
}

void HeldFragment::write(Warp& warp, const MatrixBits& elements) const {
    const Bits kept = lowBits(~Bits{0}, bits_);
    for (std::size_t number = 0; number < registers_.size(); ++number) {
        Lanes<Bits> packed{};
        for (int k = 0; k < perRegister_; ++k) {
            const auto& indices = indices_[number * perRegister_ + k];
            for (int lane = 0, shift = k * bits_; lane < laneCount; ++lane)
                packed[lane] |= (elements[indices[lane]] & kept) << shift;
        }
        if (registers_[number].bits == 32)
            std::ranges::copy(packed, warp.whole<std::uint32_t>(registers_[number]).begin());
        else
            for (int lane = 0; lane < laneCount; ++lane) warp.set(registers_[number], lane, packed[lane]);
    }
}

MatrixValues valuesOf(const MatrixBits& elements, MatrixType type) {
    MatrixValues values(elements.size());
    if (type == MatrixType::F32)
        std::ranges::transform(elements, values.begin(), valueOfSingle);
    else if (type == MatrixType::F16)
        std::ranges::transform(elements, values.begin(),
                               [table = valuesOfHalves().data()](Bits bits) { return table[lowBits(bits, 16)]; });
    else
        std::ranges::transform(elements, values.begin(), [=](Bits bits) { return valueOfElement(bits, type); });
    return values;
}

MatrixProduct::MatrixProduct(Form& form, const std::vector<Fragment>& fragments)
    : m_(fragments[0].rows), n_(fragments[1].columns), k_(fragments[0].columns),
      result_(Type::named(modifierOf(fragments[3].type)).value()),
      saturates_(!result_.isReal() && form.take(".satfinite")) {
    form.take(".rn");
    if (form.take(".popc")) countsDifferences_ = form.takeOneOf({".and", ".xor"}) == 1;
    const double cycles =
        model::tensorCycles(form.symbols.program.device, flopsOfProduct(fragments), widthOf(fragments[0].type));
    form.costs(1, 33);
    form.work.special = static_cast<float>(cycles);
}

MatrixBits MatrixProduct::operator()(const MatrixValues& a, const MatrixValues& b, MatrixValues sums) const {
    quickly([&, n = n_] {
        for (int row = 0; row < m_; ++row) {
            double* line = &sums[row * n];
            for (int k = 0; k < k_; ++k) {
                const double left = a[row * k_ + k];
                const double* right = &b[k * n];
                if (countsDifferences_)
                    for (int column = 0; column < n; ++column) line[column] += std::abs(left - right[column]);
                else
                    for (int column = 0; column < n; column += 8) // Every shape is a multiple of that wide.
#pragma GCC ivdep
                        for (int next = column; next < column + 8; ++next) line[next] += left * right[next];
            }
        }
    });
    MatrixBits elements(sums.size());
    std::ranges::transform(sums, elements.begin(), [&](double sum) -> Bits {
        if (result_ == f32 && !std::isnan(sum)) return std::bit_cast<std::uint32_t>(static_cast<float>(sum));
        if (result_.isReal()) return bitsOf(sum, result_);
        const auto whole = static_cast<std::int64_t>(sum);
        return static_cast<Bits>(saturates_ ? result_.clamped(whole) : whole);
    });
    return elements;
}

Action byWholeWarp(std::function<void(Warp&)> step) {
    return [then = Meeting([step = std::move(step)](Warp& warp, Mask lanes, Mask) {
                if (lanes != allLanes)
                    warp.fault(
                        FindingKind::Crash, firstLane(lanes),
                        translated("ran a matrix instruction without all 32 lanes of its warp"),
                        translated(
                            "Give each block a multiple of 32 threads, and let all lanes of a warp reach this call."));
                step(warp);
                if (warp.block.tracer) warp.block.tracer->blend(warp);
            })](Warp& warp, Mask lanes) { warp.meet(lanes, {}, then); };
}

} // namespace gg::sim
