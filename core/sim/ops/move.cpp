// mov and the selections.
#include "core/base/error.h"
#include "core/sim/actions.h"

namespace gg::sim {
namespace {

Action copyPlus(Slot target, Slot source, Bits offset) {
    if (target.bits == 64 && source.bits == 64)
        return vectorized<Bits, Bits>(target, {source}, [=](Bits a) { return a + offset; });
    if (target.bits == 32 && source.bits == 32)
        return vectorized<Mask, Mask>(target, {source}, [=](Mask a) { return a + static_cast<Mask>(offset); });
    if (target.bits == 1 && source.bits == 1)
        return [=](Warp& warp, Mask lanes) { warp.setPredicate(target, lanes, warp.predicate(source)); };
    return laneByLane(target, {source}, [=](const Operands& x) { return x[0] + offset; });
}

/// Between registers of 128 bits, or between one and its halves.
Action moveHalves(Form& form) {
    const auto targets = form.outAll(form.operand(0));
    const auto sources = form.inAll(form.operand(1), b64);
    if (targets.size() != 2 || sources.size() != 2) throw Refusal("a vector of another length");
    return [=](Warp& warp, Mask lanes) {
        forEachLane(lanes, [&](int lane) {
            for (const int half : {0, 1}) warp.set(targets[half], lane, warp.get(sources[half], lane));
        });
    };
}

Action packOrUnpackTwo(Slot whole, const std::vector<Slot>& pieces, bool packs) {
    return withUnsignedType({Type::Kind::Untyped, whole.bits}, [&]<class T>(T) -> Action {
        constexpr int half = 4 * sizeof(T);
        if (packs)
            return vectorized<T, Mask, Mask>(whole, {pieces[0], pieces[1]}, [](Mask low, Mask high) {
                return T{high} << half | static_cast<T>(lowBits(low, half));
            });
        std::vector<Action> parts;
        for (int shift = 0; const Slot piece : pieces) {
            if (piece.bits != 0) parts.push_back(vectorized<Mask, T>(piece, {whole}, [=](T a) { return a >> shift; }));
            shift += half;
        }
        return [parts](Warp& warp, Mask lanes) {
            for (const Action& part : parts) part(warp, lanes);
        };
    });
}

Action packOrUnpack(Form& form, bool packs) {
    if (form.type().bits == 1 || form.operand(packs ? 1 : 0).parts.empty()) return nullptr;
    const int bits = form.type().width() / static_cast<int>(form.operand(packs ? 1 : 0).parts.size());
    const Slot whole = packs ? form.out() : form.in(1);
    const auto pieces = packs ? form.inAll(form.operand(1), {Type::Kind::Untyped, bits}) : form.outAll(form.operand(0));
    if (pieces.size() == 2 && whole.bits == 2 * bits && bits >= 16) return packOrUnpackTwo(whole, pieces, packs);
    return [=](Warp& warp, Mask lanes) {
        forEachLane(lanes, [&](int lane) {
            Bits value = packs ? 0 : warp.get(whole, lane);
            for (int k = 0; k < std::ssize(pieces); ++k) {
                if (packs)
                    value |= lowBits(warp.get(pieces[k], lane), bits) << k * bits;
                else
                    warp.set(pieces[k], lane, value >> k * bits);
            }
            if (packs) warp.set(whole, lane, value);
        });
    };
}

Action select(Form& form) {
    form.work = logicWork;
    const Slot target = form.out();
    const std::array sources{form.in(1), form.in(2), form.in(3, pred)};
    return withUnsignedType(form.type(), [&]<class T>(T) {
        return withBestInstructions([=](Warp& warp, Mask lanes) {
            const auto& chosen = warp.read<T>(sources[0]);
            const auto& other = warp.read<T>(sources[1]);
            warp.write<T>(target, lanes, [&, condition = warp.predicate(sources[2])](int lane) {
                const T a = chosen[lane];
                const T b = other[lane];
                return (condition & laneBits[lane]) != 0 ? a : b;
            });
        });
    });
}

} // namespace

Action moveWithOffset(Form& form, Bits offset) {
    const ptx::Operand& source = form.operand(1);
    const Symbol* named = form.symbols.find(source.text, form.routine);
    if (!named || named->kind != Symbol::Kind::Frame) return copyPlus(form.out(), form.in(1), offset);
    if (form.reach == Op::Reach::Registers) form.reach = Op::Reach::State;
    return copyPlus(form.out(), form.symbols.program.framePointer,
                    offset + form.symbol(source).value + Symbols::literal("0" + source.offset, u64));
}

Action decodeMove(Form& form) {
    if (form.is("selp")) return select(form);
    if (form.is("slct")) {
        return laneByLane(form.out(), {form.in(1), form.in(2), form.in(3, form.type(1))},
                          [by = form.type(1), flushes = form.take(".ftz")](const Operands& x) {
                              return (by.isReal() ? realOf(x[2], by, flushes) >= 0 : by.whole(x[2]) >= 0) ? x[0] : x[1];
                          });
    }
    if (!form.is("mov")) return nullptr;
    form.costs(0.25, 0); // ptxas folds most of these away.
    if (form.type() == b128) return moveHalves(form);
    for (const bool packs : {true, false})
        if (form.operand(packs ? 1 : 0).kind == ptx::Operand::Kind::Vector) return packOrUnpack(form, packs);
    return moveWithOffset(form, 0);
}

} // namespace gg::sim
