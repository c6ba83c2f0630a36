// wgmma, in which four warps multiply matrices that lie in shared memory. Each warp works out its own 16 rows at once,
// which is one of the orders that a GPU may choose.
#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/sim/access.h"
#include "core/sim/matrices.h"
#include "core/sim/swizzle.h"

namespace gg::sim {
namespace {

constexpr int warpgroupThreads = warpsPerWarpgroup * laneCount;

/// The 64 bits that say how a matrix lies in shared memory. A line is a row of A or a column of B.
struct MatrixDescriptor {
    explicit MatrixDescriptor(Bits bits)
        : start(lowBits(bits, 14) * pieceBytes), leading(lowBits(bits >> 16, 14) * pieceBytes),
          stride(lowBits(bits >> 32, 14) * pieceBytes), firstLine(lowBits(bits >> 49, 3)),
          span(std::array{pieceBytes, 128, 64, 32}[bits >> 62]) {}

    /// The offset of one of the two pieces of a line.
    Bits ofLine(int line, int piece) const {
        return placed(line / 8 * stride + line % 8 * span + piece * (span == pieceBytes ? leading : pieceBytes));
    }

    /// In a transposed matrix, a piece holds element `k` of eight lines.
    Bits ofLines(int firstOfEight, int k) const {
        const auto [across, within] = std::div(firstOfEight / 8, span / pieceBytes);
        const auto [byLines, byDepth] = span == pieceBytes ? std::pair(stride, leading) : std::pair(leading, stride);
        return placed(across * byLines + within * pieceBytes + k / 8 * byDepth + k % 8 * span);
    }

    Bits placed(Bits offset) const { return swizzled(start + offset, span, firstLine); }

    Bits start, leading, stride, firstLine;
    int span;
};

/// A or B, where a descriptor stands for it.
class DescribedMatrix {
public:
    DescribedMatrix(Form& form, std::size_t position, const Fragment& fragment, bool isTransposed)
        : fragment_(fragment), descriptor_(form.in(position, u64)), isA_(fragment.role == Fragment::Role::A),
          isTransposed_(isTransposed), bits_(widthOf(fragment.type)),
          access_(form, {.kind = ptx::Operand::Kind::Address, .parts = {{ptx::Operand::Kind::Constant, "0"}}},
                  pieceBytes, Use::Load, Space::Shared) {
        access_.elementBytes = std::max(1, bits_ / 8);
        access_.isCounted = false;
    }

    MatrixBits read(Warp& warp) const {
        const MatrixDescriptor descriptor(warp.get(descriptor_, 0));
        const Bits window = windowOf(warp, descriptor.start);
        const int ownLines = isA_ ? warp.index % warpsPerWarpgroup * fragment_.rows : 0;
        const int pieces = 2 * (isA_ ? fragment_.rows : fragment_.columns);
        MatrixBits elements(fragment_.rows * fragment_.columns);
        for (int first = 0; first < pieces; first += laneCount) {
            const auto lanes = static_cast<Mask>(lowBits(allLanes, std::min(laneCount, pieces - first)));
            Lanes<Bits> addresses{};
            forEachLane(lanes, [&](int lane) {
                const auto [line, k] = startOf(first + lane);
                addresses[lane] = window + (isTransposed_ ? descriptor.ofLines(ownLines + line, k)
                                                          : descriptor.ofLine(ownLines + line, k > 0 ? 1 : 0));
            });
            const auto places = access_.locate(warp, lanes, addresses);
            forEachLane(lanes, [&](int lane) { unpack(places[lane], first + lane, elements); });
        }
        // The four warps' tensor cores get B together.
        if (isA_ || warp.index % warpsPerWarpgroup == 0) warp.block.tally.wavefronts += pieces * pieceBytes / lineBytes;
        return elements;
    }

private:
    /// A descriptor has room only for an offset, and here each shared variable has its addresses in a window of its
    /// own.
    static Bits windowOf(const Warp& warp, Bits offset) {
        for (const Region& variable : warp.block.program.shared)
            if (offset - sharedOffset(variable.address) < variable.size)
                return variable.address - sharedOffset(variable.address);
        warp.fault(
            FindingKind::OutOfBounds, 0,
            i18n("gave wgmma a descriptor that starts at byte {} of shared memory, where no variable is", offset),
            translated("Put bits 4 to 17 of the matrix's shared address into the descriptor's lowest 14 bits."));
    }

    /// The line of a piece's first element, and its place in that line.
    std::pair<int, int> startOf(int piece) const {
        if (isTransposed_) return {piece / 16 * 8, piece % 16};
        return {piece / 2, piece % 2 * 8 * pieceBytes / bits_};
    }

    void unpack(const char* bytes, int piece, MatrixBits& elements) const {
        std::array<Bits, 2> words{};
        std::memcpy(words.data(), bytes, pieceBytes);
        const auto [line, k] = startOf(piece);
        const auto [byLine, byDepth] = isA_ ? std::pair(fragment_.columns, 1) : std::pair(1, fragment_.columns);
        int index = line * byLine + k * byDepth;
        for (int bit = 0; bit < 8 * pieceBytes; bit += bits_, index += isTransposed_ ? byLine : byDepth)
            elements[index] = lowBits(words[bit / 64] >> bit % 64, bits_);
    }

    Fragment fragment_;
    Slot descriptor_;
    bool isA_, isTransposed_;
    int bits_;
    Access access_;
};

/// Gives the values of A or B.
std::function<MatrixValues(Warp&)> factorAt(Form& form, std::size_t position, const Fragment& fragment, bool isNegated,
                                            bool isTransposed) {
    std::function<MatrixBits(Warp&)> read;
    if (fragment.isInRegisters)
        read = std::bind_front(&HeldFragment::read, HeldFragment::in(form, position, fragment));
    else
        read = std::bind_front(&DescribedMatrix::read, DescribedMatrix(form, position, fragment, isTransposed));
    return [=](Warp& warp) {
        auto values = valuesOf(read(warp), fragment.type);
        if (isNegated) std::ranges::transform(values, values.begin(), std::negate());
        return values;
    };
}

void checkWarpgroup(const Warp& warp) {
    const std::int64_t threads = warp.block.program.shape.block.volume();
    if ((warp.index / warpsPerWarpgroup + 1) * warpgroupThreads <= threads) return;
    warp.fault(FindingKind::Crash, 0,
               translated("ran wgmma, which takes four whole warps, in a warp that has no three others"),
               translated("Make the block's size a multiple of 128."));
}

Action multiplyAsWarpgroup(Form& form) {
    const auto fragments = takeFragments(form);
    if (fragments.empty()) return nullptr;
    // Only some types can be negated or transposed, and an A in registers is never transposed.
    std::size_t next = 4;
    const auto nextIs = [&](Bits value) {
        if (next >= form.operandCount()) return false;
        return form.literal(next++) == value;
    };
    const bool negatesA = nextIs(~Bits{0});
    const bool negatesB = nextIs(~Bits{0});
    const bool transposesA = !fragments[0].isInRegisters && nextIs(1);
    const bool transposesB = nextIs(1);
    if ((transposesA || transposesB) && widthOf(fragments[0].type) != 16) throw Refusal("a transpose of this type");
    const MatrixProduct product(form, fragments);
    form.cost.latency = 0; // It runs beside the warp, so only the wait for it takes time.
    return byWholeWarp([product, a = factorAt(form, 1, fragments[0], negatesA, transposesA),
                        b = factorAt(form, 2, fragments[1], negatesB, transposesB), sums = fragments[2],
                        c = HeldFragment::in(form, 0, fragments[2]), d = HeldFragment::out(form, fragments[3]),
                        adds = form.in(3, pred)](Warp& warp) {
        checkWarpgroup(warp);
        d.write(warp, product(a(warp), b(warp),
                              warp.get(adds, 0) != 0 ? valuesOf(c.read(warp), sums.type)
                                                     : MatrixValues(sums.rows * sums.columns)));
    });
}

} // namespace

Action decodeWarpgroup(Form& form) {
    if (!form.take(".sync") || !form.take(".aligned")) return nullptr;
    enum Step { Multiply, Fence, Commit, Wait };
    const int step = form.takeOneOf({".mma_async", ".fence", ".commit_group", ".wait_group"});
    if (step < 0) return nullptr;
    if (step == Multiply) return multiplyAsWarpgroup(form);
    if (step == Wait) {
        form.literal(0); // This is how many groups may still be pending. Here none ever is.
        form.costs(1, 64);
    }
    if (step != Commit) return [](Warp&, Mask) {};
    // Once a warp has waited for its group, code counts on all four having read shared memory, and lets one thread hand
    // that back to a producer. So the four meet here.
    form.endsBasicBlock = true;
    return [](Warp& warp, Mask lanes) {
        checkWarpgroup(warp);
        warp.block.arrive(warp, lanes, Block::namedBarriers + warp.index / warpsPerWarpgroup, warpgroupThreads, true);
    };
}

} // namespace gg::sim
