// mov, cvta, isspacep and the selections.
#include "core/base/error.h"
#include "core/sim/actions.h"
#include "core/sim/block.h"

namespace gg::sim {
namespace {

Action copyPlus(Slot target, Slot source, Bits offset) {
    if (target.bits == 64 && source.bits == 64)
        return vectorized<Bits, Bits>(target, {source}, [=](Bits a) { return a + offset; });
    if (target.bits == 32 && source.bits == 32)
        return vectorized<Mask, Mask>(target, {source}, [=](Mask a) { return a + static_cast<Mask>(offset); });
    return laneByLane(target, {source}, [=](const Operands& x) { return x[0] + offset; });
}

/// Blocks are placed and timed only after they have run, so these are stand-ins that merely behave alike.
Action readChangingRegister(Form& form, const std::string& name) {
    using Read = Bits (*)(const Warp&);
    constexpr Read cycles = [](const Warp& warp) { return 1 + static_cast<Bits>(warp.block.cyclesOf(warp)); };
    static const std::map<std::string, Read> readers{
        {"%clock", cycles},
        {"%clock64", cycles},
        {"%globaltimer", cycles},
        {"%globaltimer_lo", cycles},
        {"%smid", [](const Warp& warp) -> Bits { return warp.block.linear % warp.block.program.device.smCount; }},
        {"%warpid", [](const Warp& warp) -> Bits { return warp.index; }}};
    const auto found = readers.find(name);
    if (found == readers.end()) return nullptr;
    form.takeOperand(form.operand(1));
    form.endsBasicBlock = true; // So that the time up to here has been counted
    return [target = form.out(), read = found->second](Warp& warp, Mask lanes) {
        forEachLane(lanes, [&, value = read(warp)](int lane) { warp.set(target, lane, value); });
    };
}

Action packOrUnpack(Form& form, bool packs) {
    if (form.type().bits == 1 || form.operand(packs ? 1 : 0).parts.empty()) return nullptr;
    const int bits = form.type().width() / static_cast<int>(form.operand(packs ? 1 : 0).parts.size());
    const Slot whole = packs ? form.out() : form.in(1);
    const auto pieces = packs ? form.inAll(form.operand(1), {Type::Kind::Untyped, bits}) : form.outAll(form.operand(0));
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

/// A register, a constant or a variable's address, plus `offset`.
Action moveFrom(Form& form, Bits offset) {
    const ptx::Operand& source = form.operand(1);
    const Symbol* named = form.symbols.find(source.text, form.routine);
    if (!named || named->kind != Symbol::Kind::Frame) return copyPlus(form.out(), form.in(1), offset);
    return copyPlus(form.out(), form.symbols.program.framePointer,
                    offset + form.symbol(source).value + Symbols::literal("0" + source.offset, u64));
}

Bits takeWindow(Form& form) {
    constexpr std::array bases{sharedBase, sharedBase, sharedBase, localBase};
    const int space =
        form.takeOneOf({".shared", ".shared::cta", ".shared::cluster", ".local", ".global", ".const", ".param"});
    return space >= 0 && space < 4 ? bases[space] : 0;
}

Action select(Form& form) {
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

Action decodeMove(Form& form) {
    if (form.is("selp")) return select(form);
    if (form.is("slct")) {
        return laneByLane(form.out(), {form.in(1), form.in(2), form.in(3, form.type(1))},
                          [by = form.type(1), flushes = form.take(".ftz")](const Operands& x) {
                              return (by.isReal() ? realOf(x[2], by, flushes) >= 0 : by.whole(x[2]) >= 0) ? x[0] : x[1];
                          });
    }
    if (form.is("isspacep")) {
        const Bits window = takeWindow(form) >> windowBits;
        return laneByLane(form.out(), {form.in(1, u64)}, [=](const Operands& x) {
            return window == 0 ? x[0] >> windowBits > 2 : x[0] >> windowBits == window;
        });
    }
    if (!form.is("mov", "cvta")) return nullptr;
    form.type();         // The bits move as they are, whatever they stand for.
    form.costs(0.25, 0); // ptxas folds most of these away.
    if (form.is("cvta")) {
        const Bits window = takeWindow(form);
        return moveFrom(form, form.take(".to") ? -window : window);
    }
    for (const bool packs : {true, false})
        if (form.operand(packs ? 1 : 0).kind == ptx::Operand::Kind::Vector) return packOrUnpack(form, packs);
    if (Action changing = readChangingRegister(form, form.operand(1).text)) return changing;
    return moveFrom(form, 0);
}

} // namespace gg::sim
