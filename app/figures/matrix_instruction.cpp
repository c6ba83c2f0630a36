#include "app/figures/matrix_instruction.h"

#include "core/base/error.h"
#include "core/ptx/parser.h"

#include <ranges>

namespace gg {
namespace {

/// The opcode and its modifiers.
std::string_view headOf(std::string_view text) {
    if (text.starts_with('@')) text.remove_prefix(text.find(' ') + 1);
    return text.substr(0, text.find_first_of(" \t"));
}

bool multiplies(const ListedInstruction& instruction) {
    const auto head = headOf(instruction.text);
    return head.starts_with("mma.") || head.starts_with("wmma.mma") || head.starts_with("wgmma.mma");
}

bool isOfMatrices(const ListedInstruction& instruction) {
    const auto head = headOf(instruction.text);
    return multiplies(instruction) || head.starts_with("wmma.") || head.substr(0, head.find('.')).ends_with("matrix");
}

/// For each site that starts a step with matrix instructions, the one to show. A product goes before the loads for it.
std::map<int, const ListedInstruction*> matrixInstructionsOf(const Detail& detail) {
    std::map<int, const ListedInstruction*> found;
    auto end = std::ssize(detail.listing);
    for (auto site = static_cast<int>(detail.sites.size()); site-- > 0;) {
        if (detail.sites[site].kind != Site::Kind::Step) continue;
        for (; end > detail.sites[site].instruction; --end) {
            const ListedInstruction& instruction = detail.listing[end - 1];
            if (multiplies(instruction) || (isOfMatrices(instruction) && !found.contains(site)))
                found[site] = &instruction;
        }
    }
    return found;
}

MatrixInstruction described(const ListedInstruction& listed, int order) {
    MatrixInstruction shown{listed.line, order, qt(headOf(listed.text))};
    try {
        const auto statements = ptx::parseStatements(listed.text);
        ptx::forEach<ptx::Instruction>(statements,
                                       [&](const ptx::Instruction& parsed) { shown.fragments = fragmentsOf(parsed); });
    } catch (const Refusal&) {
        return shown; // A trace's listing is not checked when it is read.
    }
    if (shown.name.startsWith("wgmma"))
        shown.deed = translated("four warps work out D = A × B + C, and this one has 16 rows");
    else if (multiplies(listed))
        shown.deed = translated("the warp works out D = A × B + C");
    else if (shown.name.startsWith("movmatrix"))
        shown.deed = translated("the warp transposes a tile");
    else if (shown.name.startsWith("ldmatrix") || shown.name.startsWith("wmma.load"))
        shown.deed = translated("the warp loads a fragment");
    else
        shown.deed = translated("the warp stores a fragment");
    return shown;
}

} // namespace

std::optional<MatrixInstruction> matrixInstructionAt(const Focus& focus) {
    const auto bySite = matrixInstructionsOf(focus.detail);
    const auto search = [&](auto&& events, int order) -> std::optional<MatrixInstruction> {
        for (const Event& event : events)
            if (const auto found = bySite.find(event.site); found != bySite.end())
                return described(*found->second, order);
        return std::nullopt;
    };
    const std::span events(focus.events());
    const WarpStep& step = focus.step();
    if (auto now = search(events.subspan(step.firstEvent, step.endEvent - step.firstEvent), 0)) return now;
    if (auto earlier = search(events.first(step.firstEvent) | std::views::reverse, -1)) return earlier;
    return search(events.subspan(step.endEvent), 1);
}

void seekProduct(const Run& run, ViewState& view) {
    const auto focus = focusOf(run, view);
    if (!focus) return;
    const auto bySite = matrixInstructionsOf(focus->detail);
    const auto first = std::ranges::find_if(focus->events(), [&](const Event& event) {
        return bySite.contains(event.site) && multiplies(*bySite.at(event.site));
    });
    const auto moment = std::ranges::find_if(focus->moments(), [&](const Moment& it) {
        return focus->path()[it.step].endEvent > first - focus->events().begin();
    });
    if (moment != focus->moments().end()) view.playheadNs = moment->timeNs;
}

bool hasMatrixInstructions(const Detail& detail) { return std::ranges::any_of(detail.listing, isOfMatrices); }

} // namespace gg
