#include "core/sim/matrices.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/device/memory_model.h"
#include "core/sim/block.h"
#include "core/sim/ops/quick_reals.h"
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

float valueOfSingle(Bits bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); }

/// Lets `term` add to each sum for each k. A tile of sums stays in the processor's registers meanwhile, and every shape
/// is made of such tiles.
void addTerms(double* sums, const double* a, const double* b, Dim3 shape, const auto& term) {
    using Four [[gnu::vector_size(32)]] = double;
    constexpr int rows = 4, columns = 8, parts = rows * columns / 4;
    const std::int64_t n = shape.y;
    for (std::int64_t top = 0; top < shape.x; top += rows) {
        for (std::int64_t left = 0; left < n; left += columns) {
            const auto placeOf = [&](int part) { return sums + (top + part / 2) * n + left + part % 2 * 4; };
            Four tile[parts]; // NOLINT(*-avoid-c-arrays): a template would drop the type's attribute
            for (int part = 0; part < parts; ++part)
                copyLanes<4>(reinterpret_cast<double*>(&tile[part]), placeOf(part));
            for (std::int64_t k = 0; k < shape.z; ++k) {
                for (int part = 0; part < parts; ++part) {
                    Four right;
                    copyLanes<4>(reinterpret_cast<double*>(&right), b + k * n + left + part % 2 * 4);
                    term(tile[part], a[(top + part / 2) * shape.z + k], right);
                }
            }
            for (int part = 0; part < parts; ++part)
                copyLanes<4>(placeOf(part), reinterpret_cast<double*>(&tile[part]));
        }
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
    Bits* const all = elements.data();
    const Bits kept = lowBits(~Bits{0}, bits_);
    for (std::size_t element = 0; element < count_ / laneCount; ++element) {
        const Slot slot = registers_[element / perRegister_];
        const auto spread = [all, kept, shift = element % perRegister_ * bits_,
                             &indices = indices_[element]](const auto& held) {
#pragma GCC unroll 8
            for (int lane = 0; lane < laneCount; ++lane) all[indices[lane]] = held[lane] >> shift & kept;
        };
        if (slot.bits == 64)
            spread(warp.read<Bits>(slot));
        else
            spread(warp.read<std::uint32_t>(slot));
    }
    return elements;
}

void HeldFragment::write(Warp& warp, const MatrixBits& elements) const {
    const Bits* const all = elements.data();
    const Bits kept = lowBits(~Bits{0}, bits_);
    for (std::size_t number = 0; number < registers_.size(); ++number) {
        Lanes<Bits> packed{};
        for (int k = 0; k < perRegister_; ++k) {
            const auto& indices = indices_[number * perRegister_ + k];
            const int shift = k * bits_;
#pragma GCC unroll 8
            for (int lane = 0; lane < laneCount; ++lane) packed[lane] |= (all[indices[lane]] & kept) << shift;
        }
        if (registers_[number].bits == 32)
            std::ranges::copy(packed, warp.whole<std::uint32_t>(registers_[number]).begin());
        else
            for (int lane = 0; lane < laneCount; ++lane) warp.set(registers_[number], lane, packed[lane]);
    }
}

MatrixValues valuesOf(const MatrixBits& elements, MatrixType type) {
    using enum MatrixType;
    MatrixValues values(elements.size());
    const auto with = [&](const auto& valueOf) {
        quickly([&] { std::ranges::transform(elements, values.begin(), valueOf); });
        return std::move(values);
    };
    const auto ofHalf = [table = valuesOfHalves().data()](Bits bits) { return table[lowBits(bits, 16)]; };
    switch (type) {
    case F16: return with(ofHalf);
    case BF16: return with([](Bits bits) { return valueOfSingle(bits << 16); });
    case TF32: return with([](Bits bits) { return valueOfSingle(bits >> 13 << 13); });
    case F32: return with([](Bits bits) { return valueOfSingle(bits); });
    case F64: return with([](Bits bits) { return std::bit_cast<double>(bits); });
    case E5M2: return with([=](Bits bits) { return ofHalf(bits << 8); });
    // In a half's fields, its exponent counts for 8 less. It has no infinities, and one NaN of each sign.
    case E4M3:
        return with([=](Bits bits) {
            return lowBits(bits, 7) == 0x7f ? NAN : 256 * ofHalf((bits & 0x80) << 8 | lowBits(bits, 7) << 7);
        });
    case S32:
    case S8:
    case S4:
        return with(
            [unused = 32 - widthOf(type)](Bits bits) { return static_cast<std::int32_t>(bits << unused) >> unused; });
    default: return with([](Bits bits) { return static_cast<std::int32_t>(bits); });
    }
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
    quickly([&] {
        const auto add = [&](const auto& term) { addTerms(sums.data(), a.data(), b.data(), {m_, n_, k_}, term); };
        if (countsDifferences_) // Of bits, so each is its own square.
            add([](auto& sum, double left, const auto& right) { sum += (left - right) * (left - right); });
        else
            add([](auto& sum, double left, const auto& right) { sum += left * right; });
    });
    MatrixBits elements(sums.size());
    const auto roundWith = [&](const auto& rounded) { std::ranges::transform(sums, elements.begin(), rounded); };
    if (result_ == f32)
        quickly([&] {
            roundWith([](double sum) { return std::bit_cast<std::uint32_t>(canonical(static_cast<float>(sum))); });
        });
    else if (result_ == f64)
        roundWith([](double sum) { return std::bit_cast<Bits>(canonical(sum)); });
    else if (result_.isReal())
        roundWith([&](double sum) { return bitsOf(sum, result_); });
    else if (saturates_)
        roundWith([&](double sum) { return static_cast<Bits>(result_.clamped(static_cast<std::int64_t>(sum))); });
    else
        roundWith([](double sum) { return static_cast<std::int64_t>(sum); });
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
