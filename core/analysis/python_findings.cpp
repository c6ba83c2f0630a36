#include "core/analysis/python_findings.h"

#include "core/base/i18n.h"
#include "core/base/text.h"
#include "core/source/source_text.h"

#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <span>

namespace gg {
namespace {

using Respelling = std::pair<std::string_view, std::string_view>;

constexpr std::array<Respelling, 10> numbaWords{{{"__syncthreads()", "cuda.syncthreads()"},
                                                 {"__syncwarp()", "cuda.syncwarp()"},
                                                 {"atomicAdd", "cuda.atomic.add"},
                                                 {"atomicMax", "cuda.atomic.max"},
                                                 {"threadIdx", "cuda.threadIdx"},
                                                 {"cuda.cuda.", "cuda."},
                                                 {"ran into a trap", "raised an exception"},
                                                 {"if (i < n)", "if i < n"},
                                                 {"third value in <<<...>>>", "fourth value in kernel[...]"},
                                                 {"__launch_bounds__", "max_registers"}}};
constexpr std::array<Respelling, 6> tritonWords{{{"__syncthreads()", "tl.debug_barrier()"},
                                                 {"__syncwarp()", "tl.debug_barrier()"},
                                                 {"atomicAdd", "tl.atomic_add"},
                                                 {"atomicMax", "tl.atomic_max"},
                                                 {"if (i < n)", "mask=offsets < n"},
                                                 {"__launch_bounds__", "maxnreg"}}};

bool isTriton(const Prebuilt& built) { return built.compiler == "Triton"; }

bool isAcrossBlocks(const Finding& finding) {
    return finding.cause == Cause::AcrossBlocks ||
           (finding.race && finding.race->earlier.block != finding.race->later.block);
}

/// Null where the usual fix holds.
const char* tritonFixFor(const Finding& finding) {
    if (finding.cause == Cause::IndexOverflow)
        return translated("Work out the offsets in 64 bits, as in tl.program_id(0).to(tl.int64) * stride.");
    if (isAcrossBlocks(finding))
        return translated(
            "Give each program elements of its own, or update them with an atomic such as tl.atomic_add.");
    switch (finding.kind) {
    case FindingKind::Uncoalesced:
        return translated("Let the offsets along the last axis follow each other. Triton then makes wide accesses, if "
                          "the pointers, the sizes and the strides are all multiples of 16.");
    case FindingKind::BankConflict:
    case FindingKind::Divergence:
        return translated("Triton lays out this work itself. Try other sizes of the block, or another num_warps.");
    default: return nullptr;
    }
}

/// Returns whether the text names an element of the array.
bool respellElements(std::string& text, const std::string& name, const std::vector<std::int64_t>& shape) {
    bool isNamed = false;
    for (auto at = findWord(text, name); at != std::string::npos; at = findWord(text, name, at + 1)) {
        const std::size_t first = at + name.size() + 1;
        if (first >= text.size() || text[first - 1] != '[') continue;
        std::int64_t index = 0;
        const char* const end = std::from_chars(&text[first], text.data() + text.size(), index).ptr;
        if (*end != ']') continue;
        text.replace(first, end - &text[first], subscriptsOf(index, shape, ", "));
        isNamed = true;
    }
    return isNamed;
}

} // namespace

void weighHazards(const Prebuilt& built, std::vector<Finding>& hazards) {
    using enum FindingKind;
    if (!isTriton(built)) return;
    std::erase_if(hazards, [](const Finding& it) {
        return it.kind == SharedRace || it.kind == UninitializedShared || it.kind == DivergentBarrier ||
               it.kind == BadMask;
    });
    for (Finding& hazard : hazards) {
        if (hazard.kind != GlobalRace || isAcrossBlocks(hazard)) continue;
        hazard.mayBeHarmless = true;
        hazard.message += translated(" That does no harm if the load comes before the store in your kernel.");
        hazard.fix = translated("If a program loads what it has stored, put tl.debug_barrier() between the two.");
    }
}

void wordFor(const Prebuilt& built, Finding& finding) {
    if (const char* fix = isTriton(built) ? tritonFixFor(finding) : nullptr) finding.fix = fix;
    for (const auto& [cuda, python] : isTriton(built) ? std::span<const Respelling>(tritonWords) : numbaWords)
        for (std::string* text : {&finding.message, &finding.fix})
            for (auto at = text->find(cuda); at != std::string::npos; at = text->find(cuda, at + python.size()))
                text->replace(at, cuda.size(), python);
}

void wordForAxes(const Snapshot& arguments, Finding& finding) {
    for (const BoundArgument& array : arguments) {
        if (!isIndexedByAxes(array, arguments)) continue;
        const auto& shape = array.buffer.value().shape;
        const bool isNamed = respellElements(finding.message, array.name, shape);
        for (Mark& mark : finding.marks) respellElements(mark.label, array.name, shape);
        const bool isOfOneLine = finding.race && finding.race->earlier.line == finding.race->later.line;
        if (isNamed && isOfOneLine && !hasWord(finding.fix, "atomic"))
            finding.fix += translated(" Also check the guard: an index past the end of a row lands in the next row.");
        if (finding.kind != FindingKind::OutOfBounds || finding.cause != Cause::None ||
            !hasWord(finding.message, i18n("of {}", array.name)))
            continue;
        finding.message +=
            i18n(" They are counted row by row through its shape ({}).", fmt::format("{}", fmt::join(shape, ", ")));
        finding.fix = i18n(
            "Check the index of each axis before it is used, as in if row < {0}.shape[0] and column < {0}.shape[1].",
            array.name);
    }
}

} // namespace gg
