// setp, set and testp.
#include "core/base/error.h"
#include "core/sim/actions.h"
#include "core/sim/ops/quick_reals.h"

#include <cmath>

namespace gg::sim {
namespace {

/// A comparison is the set of outcomes for which it holds.
enum Outcome : unsigned { Below = 1, Same = 2, Above = 4, Unordered = 8 };

unsigned takeComparison(Form& form) {
    constexpr std::array<unsigned, 6> ordered{Same, Below | Above, Below, Below | Same, Above, Above | Same};
    if (const int k = form.takeOneOf({".eq", ".ne", ".lt", ".le", ".gt", ".ge"}); k >= 0) return ordered[k];
    if (const int k = form.takeOneOf({".lo", ".ls", ".hi", ".hs"}); k >= 0) return ordered[k + 2];
    if (const int k = form.takeOneOf({".equ", ".neu", ".ltu", ".leu", ".gtu", ".geu"}); k >= 0)
        return ordered[k] | Unordered;
    if (form.take(".num")) return Below | Same | Above;
    if (form.take(".nan")) return Unordered;
    throw Refusal("this comparison");
}

template <class T> unsigned outcomeOf(T a, T b) {
    if (a < b) return Below;
    if (a > b) return Above;
    return a == b ? Same : Unordered;
}

template <class T> Action compareWith(Slot target, Slot left, Slot right, bool negates, auto holds) {
    return withBestInstructions([=, flipped = negates ? allLanes : 0](Warp& warp, Mask lanes) {
        const auto& a = warp.read<T>(left);
        const auto& b = warp.read<T>(right);
        Mask found = 0;
        for (int lane = 0; lane < laneCount; ++lane) found |= laneBits[lane] & -Mask{holds(a[lane], b[lane])};
        warp.setPredicate(target, lanes, found ^ flipped);
    });
}

/// Swapping the sources and negating the result turn most comparisons into one of three.
Action compareVectors(Form& form, unsigned wanted, bool flushes) {
    const Type type = form.type();
    const Slot target = form.out();
    Slot left = form.in(1);
    Slot right = form.in(2);
    const bool negates = type.isReal() ? (wanted & Unordered) != 0 : std::popcount(wanted & ~Unordered) > 1;
    wanted = (negates ? ~wanted : wanted) & (Below | Same | Above);
    if ((wanted & (Below | Above)) == Above) {
        std::swap(left, right);
        wanted ^= Below | Above;
    }
    const auto isAmongWanted = [wanted](auto a, auto b) {
        return (((a < b ? Below : 0U) | (a == b ? Same : 0U) | (a > b ? Above : 0U)) & wanted) != 0;
    };
    if (type.bits < 32)
        return compareWith<Mask>(target, left, right, negates, [=, extend = Extension<Mask>(type)](Mask a, Mask b) {
            return isAmongWanted(static_cast<std::int32_t>(extend(a)), static_cast<std::int32_t>(extend(b)));
        });
    const auto make = [&]<class T>(T) {
        if constexpr (std::is_floating_point_v<T>) {
            if (flushes || (wanted != Below && wanted != Same && wanted != (Below | Same)))
                return compareWith<T>(target, left, right, negates, [=, flush = Flush(flushes)](T a, T b) {
                    return isAmongWanted(flush(a), flush(b));
                });
            if (wanted == (Below | Same)) return compareWith<T>(target, left, right, negates, std::less_equal());
        }
        return wanted == Same ? compareWith<T>(target, left, right, negates, std::equal_to())
                              : compareWith<T>(target, left, right, negates, std::less());
    };
    return type.isReal() ? withRealType(type, make) : withWholeType(type, make);
}

Action testProperty(Form& form) {
    const int property = form.takeOneOf({".finite", ".infinite", ".number", ".notanumber", ".normal", ".subnormal"});
    if (property < 0) return nullptr;
    return laneByLane(form, 1, [property, type = form.type()](const Operands& x) {
        const Real value = realOf(x[0], type);
        const bool subnormal = value != 0 && std::abs(value) < realOf(Bits{1} << type.fractionBits, type);
        return std::array{std::isfinite(value),
                          std::isinf(value),
                          !std::isnan(value),
                          std::isnan(value),
                          std::isfinite(value) && !subnormal,
                          subnormal}[property];
    });
}

} // namespace

Action decodeCompare(Form& form) {
    if (form.is("testp")) return testProperty(form);
    if (!form.is("setp", "set")) return nullptr;
    form.work = logicWork;
    const unsigned wanted = takeComparison(form);
    const int logic = form.takeOneOf({".and", ".or", ".xor"});
    const bool flushes = form.take(".ftz");
    const bool toPredicate = form.is("setp");
    const Type type = form.type(toPredicate ? 0 : 1);
    const Slot second = form.secondOut();
    const bool hasVectors = type.count == 1 && (type.bits >= 32 || !type.isReal()) &&
                            (type.isReal() || std::popcount(wanted & ~Unordered) % 3 != 0);
    if (toPredicate && logic < 0 && hasVectors && second.bits == 0) return compareVectors(form, wanted, flushes);

    const Type result = toPredicate ? pred : form.type();
    const int resultBits = type.count == 2 ? 16 : result.bits;
    const Bits yes = result.isReal() ? bitsOf(1, result) : lowBits(~Bits{0}, resultBits);
    return [=, first = form.out(), left = form.in(1, type), right = form.in(2, type),
            extra = logic < 0 ? Slot() : form.in(3, pred)](Warp& warp, Mask lanes) {
        forEachLane(lanes, [&](int lane) {
            const auto holds = [&](int shift) {
                const Bits a = warp.get(left, lane) >> shift;
                const Bits b = warp.get(right, lane) >> shift;
                return ((type.isReal() ? outcomeOf(realOf(a, type, flushes), realOf(b, type, flushes))
                                       : outcomeOf(type.whole(a), type.whole(b))) &
                        wanted) != 0;
            };
            const auto combined = [&, c = warp.get(extra, lane) != 0](bool p) {
                return std::array{p, p && c, p || c, p != c}[logic + 1] ? yes : 0;
            };
            const Bits low = combined(holds(0));
            const Bits high = combined(type.count == 2 ? holds(16) : !holds(0));
            warp.set(first, lane, !toPredicate && type.count == 2 ? low | high << 16 : low);
            warp.set(second, lane, high);
        });
    };
}

} // namespace gg::sim
