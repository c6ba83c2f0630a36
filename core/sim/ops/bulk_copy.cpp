// The copies that one thread hands to the tensor memory accelerator, TMA: stretches of bytes, and boxes of tensors.
#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/sim/asynchronous.h"
#include "core/sim/cluster.h"
#include "core/sim/swizzle.h"

#include <cmath>

namespace gg::sim {
namespace {

ptx::Operand addressWithin(const ptx::Operand& operand) {
    if (operand.kind != ptx::Operand::Kind::Address || operand.parts.empty()) throw Refusal("this address");
    return {.kind = ptx::Operand::Kind::Address, .parts = {operand.parts[0]}};
}

/// The source or the target of a copy. All of its accesses count as those of the thread that asked for it.
class CopyEnd {
public:
    CopyEnd(Form& form, std::size_t position, Space space, Use use)
        : bytes_(form, addressWithin(form.operand(position)), 1, use, space),
          pieces_(form, addressWithin(form.operand(position)), pieceBytes, use, space),
          offset_(std::exchange(pieces_.offset, 0)) {
        form.takeOperand(form.operand(position).parts[0]);
        bytes_.offset = 0;
        pieces_.elementBytes = 1;
        if (use == Use::Atomic) bytes_.sharing = pieces_.sharing = Sharing::Sum;
    }

    bool isGlobal() const { return pieces_.space == Space::Global; }
    Bits operandOf(const Warp& warp, int lane) const { return warp.get(pieces_.base, lane) + offset_; }

    char* locate(Warp& warp, int lane, Bits address, bool isPiece) const {
        Lanes<Bits> bases{};
        bases[lane] = address;
        return (isPiece ? pieces_ : bytes_).locate(warp, laneBits[lane], bases)[lane];
    }

private:
    Access bytes_, pieces_;
    Bits offset_;
};

enum class Reduction { None = -1, Add, Min, Max, Increment, Decrement, And, Or, Xor };

Bits reduced(Reduction reduction, const Type& type, Bits old, Bits given) {
    if (type.isReal()) {
        const auto a = static_cast<double>(realOf(old, type));
        const auto b = static_cast<double>(realOf(given, type));
        if (reduction == Reduction::Add) return bitsOf(a + b, type);
        return bitsOf(reduction == Reduction::Min ? std::fmin(a, b) : std::fmax(a, b), type);
    }
    const auto a = type.whole(old);
    const auto b = type.whole(given);
    return static_cast<Bits>(std::array{a + b, std::min(a, b), std::max(a, b), a >= b ? 0 : a + 1,
                                        a == 0 || a > b ? b : a - 1, a & b, a | b, a ^ b}
                                 .at(static_cast<std::size_t>(reduction)));
}

Type typeOfElements(const TensorMap& map) {
    constexpr std::array names{".u8",  ".u16", ".u32",  ".s32", ".u64", ".s64", ".f16",
                               ".f32", ".f64", ".bf16", ".f32", ".f32", ".f32"};
    return Type::named(names.at(static_cast<std::size_t>(map.type))).value();
}

/// A load from a tensor of tf32 rounds its floats.
void roundToTensorFloats(char* piece) {
    std::array<std::uint32_t, pieceBytes / 4> words{};
    std::memcpy(words.data(), piece, pieceBytes);
    for (auto& word : words)
        word = (std::isnan(std::bit_cast<float>(word)) ? 0x7fffffff : word + 0xfff + (word >> 13 & 1)) >> 13 << 13;
    std::memcpy(piece, words.data(), pieceBytes);
}

/// cp.async.bulk and cp.reduce.async.bulk.
class BulkCopy {
public:
    BulkCopy(Form& form, Space to, Space from, Reduction reduction)
        : to_(form, 0, to, reduction == Reduction::None ? Use::Store : Use::Atomic), from_(form, 1, from, Use::Load),
          reduction_(reduction) {
        std::size_t next = 2;
        if (form.take(".tensor")) {
            const auto& parts = form.operand(to_.isGlobal() ? 0 : 1).parts;
            const int rank = form.takeOneOf({".1d", ".2d", ".3d", ".4d", ".5d"}) + 1;
            if (parts.size() == 2) corner_ = form.inAll(parts[1], u32);
            if (rank == 0 || std::ssize(corner_) != rank) throw Refusal("these coordinates");
            form.take(".tile");
        } else {
            size_ = form.in(next++, u32);
            if (reduction != Reduction::None) type_ = form.type();
            form.take(".noftz");
        }
        if (form.take(".mbarrier::complete_tx::bytes"))
            barrier_ = barrierAt(form, next++, Space::Shared);
        else if (!form.take(".bulk_group"))
            throw Refusal("this way of telling that it is done");
        if (barrier_ && form.take(".multicast::cluster")) {
            receivers_ = form.in(next, b16);
            form.symbols.program.reachesOtherBlocks = true;
        }
        takeCacheHints(form);
        if (reduction != Reduction::None && to_.isGlobal()) form.symbols.program.blocksInteract = true;
        form.cost = {2, 4, from_.isGlobal() ? 1.0F : 0.0F};
    }

    void operator()(Warp& warp, Mask lanes) const {
        forEachLane(lanes, [&](int lane) {
            const Tally before = warp.block.tally;
            std::int64_t bytes = 0;
            const auto deliver = [&](Bits to, Bits barrier) {
                bytes = corner_.empty() ? copyStretch(warp, lane, to) : copyBox(warp, lane, to);
                if (barrier_) completeBytes(warp, lane, *barrier_, barrier, bytes);
            };
            const Bits to = to_.operandOf(warp, lane);
            const Bits barrier = barrier_ ? warp.get(barrier_->base, lane) : 0;
            if (receivers_.bits == 0) deliver(to, barrier);
            forEachLane(static_cast<Mask>(lowBits(warp.get(receivers_, lane), 16)), [&](int rank) {
                deliver(inRank(warp.block.program, to, rank), inRank(warp.block.program, barrier, rank));
            });
            warp.block.tally = tallyAfter(before, bytes);
        });
    }

private:
    /// A box's row in global memory.
    struct Row {
        Bits address = 0; ///< Of the tensor's element 0 along the first axis
        bool isInside = true;
    };

    /// The pieces were counted as a thread's requests, but the copy moves whole lines, and passes L1 by.
    Tally tallyAfter(Tally tally, std::int64_t bytes) const {
        const auto sectors = ceilDiv<std::int64_t>(bytes, sectorBytes);
        const auto lines = ceilDiv<std::int64_t>(bytes, lineBytes);
        tally.wavefronts += lines;
        if (from_.isGlobal()) {
            tally.l2Sectors += sectors;
            tally.l2LoadSectors += sectors;
            ++tally.missedLoads;
            tally.l2Reads += lines;
        } else if (to_.isGlobal()) {
            tally.l2Sectors += sectors;
            tally.l2Writes += lines;
            tally.atomics += reduction_ == Reduction::None ? 0 : 2 * sectors;
        }
        return tally;
    }

    /// Moves a piece, or the first bytes of one.
    char* move(Warp& warp, int lane, Bits to, Bits from, int bytes, const Type& type) const {
        const bool isPiece = bytes == pieceBytes;
        const char* source = nullptr;
        char* target = nullptr;
        for (int k = isPiece ? 0 : bytes - 1; k >= 0; --k) {
            source = from_.locate(warp, lane, from + k, isPiece);
            target = to_.locate(warp, lane, to + k, isPiece);
        }
        if (reduction_ == Reduction::None) return static_cast<char*>(std::memmove(target, source, bytes));
        for (int size = type.bits / 8, at = 0; at < bytes; at += size) {
            Bits old = 0;
            Bits given = 0;
            std::memcpy(&old, target + at, size);
            std::memcpy(&given, source + at, size);
            const Bits result = reduced(reduction_, type, old, given);
            std::memcpy(target + at, &result, size);
        }
        return target;
    }

    std::int64_t copyStretch(Warp& warp, int lane, Bits to) const {
        const auto bytes = static_cast<std::int64_t>(warp.get(size_, lane));
        if (bytes % pieceBytes != 0)
            warp.fault(FindingKind::Misaligned, lane,
                       i18n("asked for a bulk copy of {} bytes, which is not a multiple of 16", bytes),
                       translated("Copy whole pieces of 16 bytes, and move the rest with plain loads and stores."));
        for (std::int64_t at = 0; at < bytes; at += pieceBytes)
            move(warp, lane, to + at, from_.operandOf(warp, lane) + at, pieceBytes, type_);
        return bytes;
    }

    std::int64_t cornerOn(const Warp& warp, int lane, std::size_t axis) const {
        return signExtended(warp.get(corner_[axis], lane), 32);
    }

    void checkBox(const Warp& warp, int lane, const TensorMap& map, Bits tile) const {
        if (map.rank != corner_.size())
            warp.fault(FindingKind::Crash, lane,
                       i18n("made a copy in {} dimensions with a tensor map that has {}", corner_.size(), map.rank));
        if (tile % lineBytes != 0)
            warp.fault(
                FindingKind::Misaligned, lane,
                translated("copied a box of a tensor whose place in shared memory is not a multiple of 128 bytes"),
                translated("Declare the tile with alignas(128), or with alignas(1024) if it is swizzled."));
        if (const auto first = cornerOn(warp, lane, 0); first * map.elementBytes() % pieceBytes != 0)
            warp.fault(
                FindingKind::Crash, lane,
                i18n("copied a box that starts at element {} of its rows, which is not a multiple of 16 bytes", first),
                i18n("Make the first coordinate a multiple of {}.", pieceBytes / map.elementBytes()));
        for (std::size_t axis = 0; axis < map.rank && to_.isGlobal(); ++axis)
            if (cornerOn(warp, lane, axis) < 0)
                warp.fault(FindingKind::Crash, lane, translated("stored a box at a negative coordinate"),
                           translated("Only a load may start before its tensor."));
    }

    std::vector<Row> rowsOf(const Warp& warp, int lane, const TensorMap& map) const {
        std::vector<Row> rows{{map.address}};
        for (std::size_t axis = 1; axis < map.rank; ++axis) {
            const auto& [size, stride, box, step] = map.axes[axis];
            const auto inner = std::exchange(rows, {});
            for (std::uint32_t k = 0; k < box; k += step) {
                const auto index = static_cast<Bits>(cornerOn(warp, lane, axis) + k);
                for (const Row& row : inner)
                    rows.push_back({row.address + index * stride, row.isInside && index < size});
            }
            if (rows.size() * pieceBytes > warp.block.shared.size())
                warp.fault(FindingKind::OutOfBounds, lane,
                           translated("copied a box that is larger than its shared memory"),
                           translated("Make the tile in shared memory as large as the tensor map's box."));
        }
        return rows;
    }

    /// Hopper stores a row's last piece whole, and so overwrites the padding behind it. Behind a buffer that does no
    /// harm.
    static int storedBytes(const Warp& warp, Bits address, int inside) {
        const Region* region = warp.block.memory.regionAt(address);
        const auto room = region ? static_cast<std::int64_t>(region->address + region->size - address) : 0;
        return static_cast<int>(std::clamp<std::int64_t>(room, inside, pieceBytes));
    }

    /// A load fills in what lies outside the tensor, and a store leaves it out.
    std::int64_t copyBox(Warp& warp, int lane, Bits to) const {
        const bool loads = from_.isGlobal();
        const Bits from = from_.operandOf(warp, lane);
        const TensorMap map = tensorMapAt(warp, lane, loads ? from : to);
        const Bits tile = loads ? to : from;
        checkBox(warp, lane, map, tile);
        const Type type = typeOfElements(map);
        const std::int64_t size = map.elementBytes();
        const std::int64_t rowBytes = map.axes[0].box * size;
        const std::int64_t pitch = map.swizzle > 0 ? map.swizzleBytes() : rowBytes;
        const auto rows = rowsOf(warp, lane, map);
        for (std::int64_t number = 0; const Row& row : rows) {
            for (std::int64_t at = 0; at < rowBytes; at += pieceBytes) {
                const Bits inTile = swizzled(tile + number * pitch + at, map.swizzleBytes());
                const std::int64_t first = cornerOn(warp, lane, 0) * size + at;
                const std::int64_t left = static_cast<std::int64_t>(map.axes[0].size) * size - first;
                const int inside =
                    row.isInside && first >= 0 ? static_cast<int>(std::clamp<std::int64_t>(left, 0, pieceBytes)) : 0;
                if (loads)
                    loadPiece(warp, lane, map, inTile, row.address + first, inside);
                else if (inside > 0)
                    move(warp, lane, row.address + first, inTile, storedBytes(warp, row.address + first, inside), type);
            }
            ++number;
        }
        return std::ssize(rows) * rowBytes;
    }

    void loadPiece(Warp& warp, int lane, const TensorMap& map, Bits to, Bits from, int inside) const {
        constexpr std::uint16_t notANumber = 0x7ff7; // Repeated, it is one in every real type.
        if (inside < pieceBytes) {
            std::array<std::uint16_t, pieceBytes / 2> filling{};
            filling.fill(map.fill == 0 ? 0 : notANumber);
            std::memcpy(to_.locate(warp, lane, to, true), filling.data(), pieceBytes);
        }
        if (inside == 0) return;
        char* piece = move(warp, lane, to, from, inside, type_);
        if (map.type >= TensorMap::Type::TF32) roundToTensorFloats(piece);
    }

    CopyEnd to_, from_;
    Reduction reduction_;
    Type type_;
    Slot size_;
    Slot receivers_;           ///< Of a multicast, with a bit for each block of the cluster
    std::vector<Slot> corner_; ///< Of a box. It is empty for a stretch of bytes.
    std::optional<Access> barrier_;
};

/// The state spaces, in the order in which they are written: the target's, and then the source's.
std::vector<Space> takeSpaces(Form& form) {
    std::vector<Space> spaces;
    for (const auto& modifier : form.instruction.modifiers) {
        if (modifier != ".global" && !modifier.starts_with(".shared")) continue;
        form.take(modifier);
        spaces.push_back(modifier == ".global" ? Space::Global : Space::Shared);
    }
    return spaces;
}

} // namespace

Action decodeBulkCopy(Form& form) {
    const auto nothing = [](Warp&, Mask) {};
    if (form.take(".commit_group")) return nothing;
    if (form.take(".wait_group")) {
        form.take(".read");
        form.literal(0); // This is how many groups may still be pending. Here none ever is.
        return nothing;
    }
    if (form.take(".prefetch")) { // It only warms L2.
        form.takeStartingWith(".");
        for (const auto& operand : form.instruction.operands) form.takeOperand(operand);
        return nothing;
    }
    const auto spaces = takeSpaces(form);
    if (spaces.size() != 2) return nullptr;
    const int reduction =
        form.take(".reduce") ? form.takeOneOf({".add", ".min", ".max", ".inc", ".dec", ".and", ".or", ".xor"}) : -1;
    return BulkCopy(form, spaces[0], spaces[1], static_cast<Reduction>(reduction));
}

} // namespace gg::sim
