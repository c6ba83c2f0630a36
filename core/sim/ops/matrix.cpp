// The matrix instructions of one warp: wmma, mma, ldmatrix, stmatrix and movmatrix.
#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/sim/matrices.h"
#include "core/sim/ops/load_store.h"

namespace gg::sim {
namespace {

Action multiplyMatrices(Form& form, const std::vector<Fragment>& fragments) {
    form.take(".mma");
    form.take(".row");
    form.take(".col");
    return byWholeWarp([=, product = MatrixProduct(form, fragments), a = HeldFragment::in(form, 1, fragments[0]),
                        b = HeldFragment::in(form, 2, fragments[1]), c = HeldFragment::in(form, 3, fragments[2]),
                        d = HeldFragment::out(form, fragments[3])](Warp& warp) {
        d.write(warp, product(valuesOf(a.read(warp), fragments[0].type), valuesOf(b.read(warp), fragments[1].type),
                              valuesOf(c.read(warp), fragments[2].type)));
    });
}

/// wmma.load and wmma.store.
class FragmentMove {
public:
    FragmentMove(Form& form, const Fragment& fragment, bool loads)
        : fragment_(fragment), requests_(form.instruction, fragment), bits_(widthOf(fragment.type)), loads_(loads),
          held_(loads ? HeldFragment::out(form, fragment) : HeldFragment::in(form, 1, fragment)),
          access_(form, form.operand(loads ? 1 : 0), requests_.bytes, loads ? Use::Load : Use::Store),
          stride_(form.operandCount() > 2 ? form.in(2, u32) : form.symbols.constant(requests_.lineLength, 32)) {
        form.takeOneOf({".a", ".b", ".c", ".d"});
        form.takeOneOf({".row", ".col"});
        access_.elementBytes = std::max(1, bits_ / 8);
        form.cost = {4, 30, loads && access_.space != Space::Shared ? 1.0F : 0.0F};
    }

    void operator()(Warp& warp) const {
        checkAlignment(warp);
        auto elements = loads_ ? MatrixBits(fragment_.rows * fragment_.columns) : held_.read(warp);
        Lanes<Bits> starts{};
        Lanes<Bits> pitches{};
        for (int lane = 0; lane < laneCount; ++lane) {
            starts[lane] = warp.get(access_.base, lane);
            pitches[lane] = pitchOf(warp, lane);
        }
        for (const auto& request : requests_.places) {
            Lanes<Bits> bases = starts;
            for (int lane = 0; lane < laneCount; ++lane)
                bases[lane] += request[lane].line * pitches[lane] + request[lane].byte;
            const auto places = access_.locate(warp, allLanes, bases);
            switch (bits_) {
            case 8: exchange<std::uint8_t>(elements, request, places); break;
            case 16: exchange<std::uint16_t>(elements, request, places); break;
            case 32: exchange<std::uint32_t>(elements, request, places); break;
            case 64: exchange<Bits>(elements, request, places); break;
            default: loadPacked(elements, request, places);
            }
        }
        if (loads_) held_.write(warp, elements);
    }

private:
    Bits pitchOf(const Warp& warp, int lane) const { return warp.get(stride_, lane) * bits_ / 8; }

    void checkAlignment(const Warp& warp) const {
        const int needed = std::min(tileRowBytes, requests_.lineLength * bits_ / 8);
        if (((warp.get(access_.base, 0) + access_.offset) | pitchOf(warp, 0)) % needed == 0) return;
        warp.fault(FindingKind::Misaligned, 0,
                   i18n("moved a fragment whose {} do not all start at a multiple of {} bytes",
                        requests_.isByColumns ? translated("columns") : translated("rows"), needed),
                   pitchOf(warp, 0) % needed == 0
                       ? std::string(translated("Start the tile at a multiple of 32 bytes."))
                       : i18n("Its leading dimension is {} elements. Make that a multiple of {}.", warp.get(stride_, 0),
                              needed * 8 / bits_));
    }

    using Request = Lanes<FragmentRequests::Place>;

    /// How far apart two neighbours in a line lie among the elements, and how far two lines.
    std::pair<int, int> steps() const {
        return requests_.isByColumns ? std::pair(fragment_.columns, 1) : std::pair(1, fragment_.columns);
    }

    template <class T> void exchange(MatrixBits& elements, const Request& request, const Places& places) const {
        const auto [step, lineStep] = steps();
        const std::size_t count = requests_.bytes / sizeof(T);
        const bool loads = loads_;
        for (int lane = 0; lane < laneCount; ++lane) {
            Bits* element = &elements[request[lane].line * lineStep + request[lane].byte / sizeof(T) * step];
            for (T& stored : std::span(reinterpret_cast<T*>(places[lane]), count)) {
                if (loads)
                    *element = stored;
                else
                    stored = static_cast<T>(*element);
                element += step;
            }
        }
    }

    /// Elements of less than a byte are only ever factors, so they are never stored.
    void loadPacked(MatrixBits& elements, const Request& request, const Places& places) const {
        const auto [step, lineStep] = steps();
        for (int lane = 0; lane < laneCount; ++lane)
            for (int bit = 0; bit < 8 * requests_.bytes; bit += bits_)
                elements[request[lane].line * lineStep + (8 * request[lane].byte + bit) / bits_ * step] =
                    loadBits(places[lane] + bit / 8, 1) >> bit % 8;
    }

    Fragment fragment_;
    FragmentRequests requests_;
    int bits_;
    bool loads_;
    HeldFragment held_;
    Access access_;
    Slot stride_;
};

/// Each of the first lanes names one row of an 8 x 8 matrix of 16-bit elements.
Action moveTiles(Form& form, const Fragment& tiles, bool loads) {
    form.takeOneOf({".x1", ".x2", ".x4"});
    form.take(".trans");
    form.costs(2, loads ? 30 : 4);
    const auto held = loads ? HeldFragment::out(form, tiles) : HeldFragment::in(form, 1, tiles);
    Access access(form, form.operand(loads ? 1 : 0), tileRowBytes, loads ? Use::Load : Use::Store);
    access.elementBytes = 2;
    return byWholeWarp([=](Warp& warp) {
        auto elements = loads ? MatrixBits(tiles.rows * tiles.columns) : held.read(warp);
        const auto rows = access.locate(warp, lanesWithRows(tiles));
        for (int k = 0; k < std::ssize(elements); ++k) {
            char* place = rows[k / 8] + k % 8 * 2;
            if (loads)
                std::memcpy(&elements[k], place, 2);
            else
                std::memcpy(place, &elements[k], 2);
        }
        if (loads) held.write(warp, elements);
    });
}

Action transposeTile(Form& form, const std::vector<Fragment>& fragments) {
    form.take(".trans");
    form.costs(2, 24);
    return byWholeWarp([from = HeldFragment::in(form, 1, fragments[0]),
                        to = HeldFragment::out(form, fragments[1])](Warp& warp) { to.write(warp, from.read(warp)); });
}

} // namespace

Action decodeMatrix(Form& form) {
    if (form.is("wgmma")) return decodeWarpgroup(form);
    if (!form.is("wmma", "mma", "ldmatrix", "stmatrix", "movmatrix") || !form.take(".sync") || !form.take(".aligned"))
        return nullptr;
    const auto fragments = takeFragments(form);
    if (fragments.empty()) return nullptr;
    if (form.is("movmatrix")) return transposeTile(form, fragments);
    if (form.is("ldmatrix", "stmatrix")) return moveTiles(form, fragments[0], form.is("ldmatrix"));
    if (isProduct(fragments)) return multiplyMatrices(form, fragments);
    return byWholeWarp(FragmentMove(form, fragments[0], form.takeOneOf({".load", ".store"}) == 0));
}

} // namespace gg::sim
