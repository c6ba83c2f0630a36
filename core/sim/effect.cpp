#include "core/sim/effect.h"

#include "core/sim/form.h"

namespace gg::sim {
namespace {

Effect::Kind effectKindOf(const Form& form) {
    using enum Effect::Kind;
    if (form.is("mov", "cvta")) return Move;
    if (form.is("selp")) return Select;
    if (form.is("setp")) return Compare;
    if (form.is("bra", "brx")) return Branch;
    const auto has = [&](const char* name) { return std::ranges::count(form.instruction.modifiers, name) > 0; };
    if (form.is("bar", "barrier")) return has(".cluster") ? ClusterBarrier : Barrier;
    if (form.is("membar", "fence")) return Fence;
    if (form.is("ld", "ldu")) return Load;
    if (form.is("st")) return Store;
    if (form.is("atom", "red")) return Atomic;
    if (form.is("shfl")) return Shuffle;
    if (form.is("vote", "match", "redux")) return Vote;
    if (form.isOfReals() || form.writes.empty()) return Other;
    if (form.is("and", "or") && has(".pred")) return form.is("and") ? And : Or;
    if (form.is("cvt")) return has(".f32") || has(".f64") ? Other : Move;
    if (form.is("add", "sub")) return form.is("add") ? Add : Subtract;
    if (form.is("shl")) return ShiftLeft;
    return form.is("mul", "mad") && !has(".hi") ? Multiply : Other;
}

} // namespace

Effect effectOf(Form& form) {
    const auto target = static_cast<std::uint32_t>(form.is("bra") ? form.symbol(form.operand(0)).value : 0);
    return {effectKindOf(form), form.isOfReals(), form.reads, form.writes, form.sources, form.accessed, target};
}

void findRoots(std::vector<Effect>& effects, const std::vector<std::uint32_t>& words) {
    std::map<std::uint32_t, std::pair<std::uint32_t, Bits>> roots;
    const auto rooted = [&](Slot base, Bits offset) {
        const auto found = roots.find(base.word);
        return found == roots.end() ? std::pair(base.word, offset)
                                    : std::pair(found->second.first, found->second.second + offset);
    };
    for (Effect& effect : effects) {
        effect.address.root = rooted(effect.address.base, effect.address.offset);
        const bool addsConstant = effect.kind == Effect::Kind::Add && effect.reads.size() == 1 &&
                                  effect.writes.size() == 1 && effect.reads[0].word == effect.operands[1].word;
        if (addsConstant)
            roots[effect.writes[0].word] = rooted(effect.operands[1], signExtended(words[effect.operands[2].word], 32));
    }
}

} // namespace gg::sim
