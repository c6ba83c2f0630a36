// The tensor cores' instructions: wmma, mma and ldmatrix.
#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/sim/access.h"
#include "core/sim/tracing/block_tracer.h"

#include <cstdio>

namespace gg::sim {
namespace {

struct MatrixShape {
    int m = 0, n = 0, k = 0;
};

MatrixShape takeMatrixShape(Form& form) {
    for (const auto& modifier : form.instruction.modifiers) {
        MatrixShape shape;
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): ptxas has checked the numbers
        const int found = std::sscanf(modifier.c_str(), ".m%dn%dk%d", &shape.m, &shape.n, &shape.k);
        if (found == 3 && form.take(modifier)) return shape;
    }
    throw Refusal("this shape");
}

enum Role { A, B, Accumulator };

/// A matrix that is spread over the registers of a warp.
class Fragment {
public:
    Fragment(std::vector<Slot> registers, const Type& type, Role role, MatrixShape shape)
        : rows(role == B ? shape.k : shape.m), columns(role == A ? shape.k : shape.n), registers_(std::move(registers)),
          type_(type), role_(role), perRegister_(std::max(1, 32 / type.bits)) {
        if (type.bits < 8 || std::ssize(registers_) * perRegister_ * laneCount < rows * columns)
            throw Refusal("this type");
    }

    /// The elements' bits, row by row.
    std::vector<Bits> read(const Warp& warp) const {
        std::vector<Bits> elements(rows * columns);
        forEachElement([&](Slot slot, int lane, int shift, int index) {
            elements[index] = lowBits(warp.get(slot, lane) >> shift, type_.bits);
        });
        return elements;
    }

    std::vector<double> values(const Warp& warp) const {
        std::vector<double> all;
        for (const Bits bits : read(warp))
            all.push_back(static_cast<double>(type_.isReal()
                                                  ? realOf(bits >> type_.unusedBits << type_.unusedBits, type_)
                                                  : static_cast<Real>(type_.whole(bits))));
        return all;
    }

    void write(Warp& warp, const std::vector<Bits>& elements) const {
        forEachElement([&](Slot slot, int lane, int shift, int index) {
            warp.set(slot, lane, lowBits(warp.get(slot, lane), shift) | lowBits(elements[index], type_.bits) << shift);
        });
    }

    int rows, columns;

private:
    /// mma's documented layout, in tiles of eight rows or columns. wmma leaves the layout open, so it gets the same;
    /// its fragments of halves are larger than their matrix, and repeat it.
    void forEachElement(const auto& visit) const {
        const int run = role_ == Accumulator ? 2 : perRegister_; // Neighbours that one lane holds
        const int across = role_ == B ? columns : rows;
        const int along = role_ == B ? rows : columns;
        for (int element = 0; element < std::ssize(registers_) * perRegister_; ++element) {
            const auto [step, tile] = std::div(element / run, across / 8);
            for (int lane = 0; lane < laneCount; ++lane) {
                const int line = 8 * tile + lane / 4;
                const int place = ((4 * step + lane % 4) * run + element % run) % along;
                visit(registers_[element / perRegister_], lane, element % perRegister_ * type_.bits,
                      role_ == B ? place * columns + line : line * columns + place);
            }
        }
    }

    std::vector<Slot> registers_;
    Type type_;
    Role role_;
    int perRegister_;
};

/// All 32 lanes take part in these instructions.
Action byWholeWarp(std::function<void(Warp&)> step) {
    return [then = Meeting([step = std::move(step)](Warp& warp, Mask lanes, Mask) {
                if (lanes != allLanes)
                    warp.fault(FindingKind::Crash, firstLane(lanes),
                               translated("ran a matrix instruction without all 32 lanes of its warp"));
                step(warp);
                if (warp.block.tracer) warp.block.tracer->blend(warp);
            })](Warp& warp, Mask lanes) { warp.meet(lanes, {}, then); };
}

Action multiplyMatrices(Form& form) {
    const MatrixShape shape = takeMatrixShape(form);
    const bool hasHalves = form.is("wmma") && form.typeCount() == 2;
    const Type input = hasHalves ? *Type::named(".f16") : form.type(1);
    if (input.bits == 16 && shape.k == 4) return nullptr; // Volta's form works on four matrices at once.
    const Type result = form.type();
    const bool saturates = form.take(".satfinite");
    form.take(".rn");
    form.take(".row");
    form.take(".col");
    constexpr float productsPerCycle = 512; // Of halves, for one scheduler's tensor core
    form.costs(static_cast<float>(shape.m * shape.n * shape.k * input.bits) / 16 / productsPerCycle, 33);
    const Fragment a(form.inAll(form.operand(1), u32), input, A, shape);
    const Fragment b(form.inAll(form.operand(2), u32), hasHalves ? input : form.type(2), B, shape);
    const Type summand = form.type(hasHalves ? 1 : 3);
    const Fragment c(form.inAll(form.operand(3), summand), summand, Accumulator, shape);
    return byWholeWarp([=, d = Fragment(form.outAll(form.operand(0)), result, Accumulator, shape)](Warp& warp) {
        const auto left = a.values(warp);
        const auto right = b.values(warp);
        auto sums = c.values(warp);
        for (int row = 0; row < shape.m; ++row)
            for (int k = 0; k < shape.k; ++k)
                for (int column = 0; column < shape.n; ++column)
                    sums[row * shape.n + column] += left[row * shape.k + k] * right[k * shape.n + column];
        std::vector<Bits> elements;
        for (const double sum : sums) {
            const auto whole = result.isReal() ? 0 : static_cast<std::int64_t>(sum);
            elements.push_back(result.isReal() ? bitsOf(sum, result)
                                               : static_cast<Bits>(saturates ? result.clamped(whole) : whole));
        }
        d.write(warp, elements);
    });
}

/// The matrix moves in pieces of up to 16 bytes, one for each lane.
Action moveMatrix(Form& form, bool loads) {
    const auto role = static_cast<Role>(std::clamp(form.takeOneOf({".a", ".b", ".c", ".d"}), 0, 2));
    const bool byColumns = form.takeOneOf({".row", ".col"}) == 1;
    const Fragment fragment(loads ? form.outAll(form.operand(0)) : form.inAll(form.operand(1), form.type()),
                            form.type(), role, takeMatrixShape(form));
    const int size = form.type().bits / 8;
    const int length = byColumns ? fragment.rows : fragment.columns;
    const int perPiece = std::min(length, 16 / size);
    Access access(form, form.operand(loads ? 1 : 0), perPiece * size, loads ? Use::Load : Use::Store);
    access.elementBytes = size;
    form.cost = {4, 30, loads && access.space != Space::Shared ? 1.0F : 0.0F};
    return byWholeWarp(
        [=, stride = form.operandCount() > 2 ? form.in(2, u32) : form.symbols.constant(length, 32)](Warp& warp) {
            auto elements = loads ? std::vector<Bits>(fragment.rows * fragment.columns) : fragment.read(warp);
            for (int first = 0; first < std::ssize(elements); first += laneCount * perPiece) {
                const Mask lanes =
                    lanesWhere(allLanes, [&](int lane) { return first + lane * perPiece < std::ssize(elements); });
                Lanes<Bits> bases{};
                forEachLane(lanes, [&](int lane) {
                    const auto [line, place] = std::div(first + lane * perPiece, length);
                    bases[lane] = warp.get(access.base, lane) + (line * warp.get(stride, lane) + place) * size;
                });
                const auto places = access.locate(warp, lanes, bases);
                for (int k = 0; k < std::popcount(lanes) * perPiece; ++k) {
                    const auto [line, place] = std::div(first + k, length);
                    Bits& element = elements[byColumns ? place * fragment.columns + line : first + k];
                    char* bytes = places[k / perPiece] + k % perPiece * size;
                    if (loads)
                        std::memcpy(&element, bytes, size);
                    else
                        std::memcpy(bytes, &element, size);
                }
            }
            if (loads) fragment.write(warp, elements);
        });
}

/// Each of the first lanes names one row of an 8 x 8 matrix of 16-bit elements.
Action loadTiles(Form& form) {
    const int doublings = form.takeOneOf({".x1", ".x2", ".x4"});
    if (doublings < 0 || !form.take(".m8n8")) return nullptr;
    form.takeType(b16);
    form.costs(2, 30);
    return byWholeWarp([transposes = form.take(".trans"), targets = form.outAll(form.operand(0)),
                        access = Access(form, form.operand(1), 16, Use::Load)](Warp& warp) {
        const auto rows = access.locate(warp, lowBits(allLanes, 8 * static_cast<int>(targets.size())));
        for (int tile = 0; tile < std::ssize(targets); ++tile) {
            for (int lane = 0; lane < laneCount; ++lane) {
                std::array<std::uint16_t, 2> pair{};
                for (int k = 0; k < 2; ++k) {
                    const int place = lane % 4 * 2 + k;
                    std::memcpy(&pair[k],
                                transposes ? rows[8 * tile + place] + 2 * (lane / 4)
                                           : rows[8 * tile + lane / 4] + 2 * place,
                                2);
                }
                warp.set(targets[tile], lane, std::bit_cast<std::uint32_t>(pair));
            }
        }
    });
}

} // namespace

Action decodeMatrix(Form& form) {
    if (!form.is("wmma", "mma", "ldmatrix") || !form.take(".sync") || !form.take(".aligned")) return nullptr;
    if (form.is("ldmatrix")) return loadTiles(form);
    if (form.is("mma") || form.take(".mma")) return multiplyMatrices(form);
    return moveMatrix(form, form.takeOneOf({".load", ".store"}) == 0);
}

} // namespace gg::sim
