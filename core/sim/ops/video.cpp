// The video instructions, which work on the bytes and halves of a word: one at a time, or two or four at once.
#include "core/base/error.h"
#include "core/sim/actions.h"

#include <algorithm>

namespace gg::sim {
namespace {

using Exact = __int128_t;
using VideoOperation = std::function<Exact(Exact, Exact)>;

/// An operand such as %r1.b2, whose ending selects parts of the register.
struct Selection {
    Slot slot;
    int bits = 32;
    std::vector<int> parts; ///< Their numbers, for the lowest element first; empty if nothing is selected

    int shift() const { return parts.empty() ? 0 : bits * parts[0]; }
};

Selection takeSelection(Form& form, std::size_t position) {
    ptx::Operand plain = form.operand(position);
    form.takeOperand(form.operand(position));
    Selection selection;
    const auto dot = plain.kind == ptx::Operand::Kind::Name ? plain.text.rfind('.') : std::string::npos;
    if (dot != std::string::npos && (plain.text[dot + 1] == 'b' || plain.text[dot + 1] == 'h')) {
        selection.bits = plain.text[dot + 1] == 'b' ? 8 : 16;
        for (auto at = plain.text.size() - 1; at > dot + 1; --at) {
            const int part = plain.text[at] - '0';
            if (part < 0 || part * selection.bits >= 64) throw Refusal("the operand {}", plain.text);
            selection.parts.push_back(part);
        }
        plain.text.erase(dot);
    }
    if (plain.text.starts_with("-%")) throw Refusal("the operand {}", plain.text);
    selection.slot = position == 0 ? form.out(plain) : form.in(plain, b32);
    return selection;
}

VideoOperation takeVideoOperation(Form& form, std::string_view name) {
    if (name == "vadd") return std::plus();
    if (name == "vsub") return std::minus();
    if (name == "vmad") return std::multiplies();
    if (name == "vabsdiff") return [](Exact a, Exact b) { return a < b ? b - a : a - b; };
    if (name == "vmin") return [](Exact a, Exact b) { return std::min(a, b); };
    if (name == "vmax") return [](Exact a, Exact b) { return std::max(a, b); };
    if (name == "vavrg") return [](Exact a, Exact b) { return (a + b + int{a + b >= 0}) >> 1; };
    if (name == "vshl" || name == "vshr")
        return [isLeft = name == "vshl", clamps = form.takeOneOf({".wrap", ".clamp"}) == 1](Exact a, Exact b) {
            const auto amount = static_cast<int>(clamps ? std::min<Exact>(b, 32) : b % 32);
            return isLeft ? a * (Exact{1} << amount) : a >> amount;
        };
    if (name != "vset") return nullptr;
    const int comparison = form.takeOneOf({".eq", ".ne", ".lt", ".le", ".gt", ".ge"});
    if (comparison < 0) throw Refusal("this comparison");
    return [=](Exact a, Exact b) { return int{std::array{a == b, a != b, a<b, a <= b, a> b, a >= b}[comparison]}; };
}

/// What all forms have. A comparison has no type for its result.
struct VideoForm {
    VideoForm(Form& form, bool compares)
        : resultKind(compares ? Type::Kind::Unsigned : form.type().kind), firstKind(form.type(compares ? 0 : 1).kind),
          secondKind(form.type(compares ? 1 : 2).kind), target(takeSelection(form, 0)), first(takeSelection(form, 1)),
          second(takeSelection(form, 2)) {}

    Exact firstOf(const Operands& x) const { return Type{firstKind, first.bits}.whole(x[0] >> first.shift()); }
    Exact secondOf(const Operands& x) const { return Type{secondKind, second.bits}.whole(x[1] >> second.shift()); }

    Type::Kind resultKind, firstKind, secondKind;
    Selection target, first, second;
};

Bits merged(Bits into, Exact value, int shift, int bits) {
    const Bits field = lowBits(~Bits{0}, bits) << shift;
    return (into & ~field) | (static_cast<Bits>(value) << shift & field);
}

/// The result may be added to a third source. Where these instructions saturate, scale, compare with that source or
/// merge into a part of it, a GPU's answers are not always the manual's, so those forms are refused.
Action scalarVideo(Form& form, const VideoOperation& operation) {
    const VideoForm video(form, form.is("vset"));
    if (!video.target.parts.empty()) throw Refusal("the destination {}", form.operand(0).text);
    const Slot third = form.is("vmad") || form.take(".add") ? takeSelection(form, 3).slot : Slot();
    return laneByLane(video.target.slot, {video.first.slot, video.second.slot, third},
                      [=, plusOne = int{form.is("vmad") && form.take(".po")}](const Operands& x) {
                          return static_cast<Bits>(operation(video.firstOf(x), video.secondOf(x))) + x[2] + plusOne;
                      });
}

/// Each element may come from either source. Those that the destination selects are added to the third source, or take
/// their places in it.
Action packedVideo(Form& form, const VideoOperation& operation, int count) {
    const VideoForm video(form, form.is("vset2", "vset4"));
    const int bits = 32 / count;
    for (const Selection& source : {video.first, video.second})
        if (!source.parts.empty() && (source.bits != bits || std::ssize(source.parts) != count))
            throw Refusal("this choice of parts");
    return laneByLane(video.target.slot, {video.first.slot, video.second.slot, form.in(3, b32)},
                      [=, sums = form.take(".add"), saturates = form.take(".sat")](const Operands& x) {
                          const auto element = [&](const Selection& source, Type::Kind kind, int k, int usual) {
                              const int part = source.parts.empty() ? usual : source.parts[k];
                              return Type{kind, bits}.whole((x[0] | x[1] << 32) >> bits * part);
                          };
                          Bits result = x[2];
                          for (int k = 0; k < count; ++k) {
                              if (!video.target.parts.empty() && std::ranges::count(video.target.parts, k) == 0)
                                  continue;
                              Exact value = operation(element(video.first, video.firstKind, k, k),
                                                      element(video.second, video.secondKind, k, count + k));
                              if (saturates) value = Type{video.resultKind, bits}.clamped(value);
                              result = sums ? result + static_cast<Bits>(value) : merged(result, value, bits * k, bits);
                          }
                          return result;
                      });
}

} // namespace

Action decodeVideo(Form& form) {
    std::string_view name = form.instruction.opcode;
    const int count = name.ends_with('2') || name.ends_with('4') ? name.back() - '0' : 1;
    if (count > 1) name.remove_suffix(1);
    const VideoOperation operation = takeVideoOperation(form, name);
    if (!operation) return nullptr;
    form.costs(4, 16); // GPUs since Kepler do most of these with several plain instructions.
    return count == 1 ? scalarVideo(form, operation) : packedVideo(form, operation, count);
}

} // namespace gg::sim
