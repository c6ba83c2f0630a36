#include "core/runtime/checks/unset_memory.h"

#include "core/base/i18n.h"
#include "core/base/text.h"

namespace gg::runtime {

const ByteRanges* UnsetMemory::of(const Allocation& allocation) const {
    const auto found = states_.find(&allocation);
    return found == states_.end() || found->second.unset.empty() ? nullptr : &found->second.unset;
}

void UnsetMemory::set(const Allocation& allocation, const ByteRanges& bytes, Setter setter) {
    if (!of(allocation) || bytes.empty()) return;
    State& state = states_[&allocation];
    state.unset.remove(bytes);
    setter.bytes = bytes.bytes();
    state.latest = std::move(setter);
}

void UnsetMemory::unset(const Allocation& allocation, const ByteRanges& bytes, const Work& copy) {
    const auto found = states_.find(&allocation);
    if (found == states_.end() || bytes.empty()) return;
    found->second.unset.add(bytes);
    found->second.latest = Setter{.work = copy, .isOfUnset = true};
}

void UnsetMemory::explain(Finding& finding, const Allocation& allocation, int elementBytes,
                          const std::string& fixIfUntouched) const {
    const auto say = [&](const std::string& why, const std::string& fix, Mark mark) {
        finding.message += ' ' + why;
        finding.fix = fix;
        finding.marks.push_back(std::move(mark));
    };
    const std::string name = allocation.quoted();
    const auto& setter = states_.at(&allocation).latest;
    if (!setter)
        return say(translated("cudaMalloc does not clear memory."), fixIfUntouched,
                   {allocation.origin, i18n("{} is allocated here, and not set", name)});

    const Work& work = setter->work;
    const std::string line = sites_.text(work.place);
    const std::int64_t size = std::ssize(allocation.bytes);
    finding.operations.push_back(work.number);
    if (setter->isOfUnset)
        return say(i18n("The copy on {} took it from memory that was not set either.", line),
                   i18n("Set the source of the copy on {} first.", line),
                   {work.place, translated("this copies unset memory")});
    if (work.kind == Work::Kind::Launch) {
        const std::int64_t elements = setter->elementBytes > 0 ? size / setter->elementBytes : 0;
        if (setter->threads < elements && setter->bytes <= setter->threads * setter->elementBytes &&
            2 * setter->bytes > setter->threads * setter->elementBytes)
            return say(i18n("The launch on {} ran {} for {}.", line, counted(setter->threads, "thread"),
                            counted(elements, "element")),
                       translated("Launch a thread for each element. Round the number of blocks up, as in (n + threads "
                                  "- 1) / threads."),
                       {work.place, translated("too few threads")});
        return say(
            i18n("The launch on {} wrote only {} of its {}.", line, grouped(setter->bytes), counted(size, "byte")),
            i18n("Have {} write every element of {}, or clear it first with cudaMemset.", work.kernel, name),
            {work.place, translated("this writes only a part")});
    }
    const std::int64_t factor = size % setter->bytes == 0 ? size / setter->bytes : 0;
    if (factor > 1 && (elementBytes > 0 ? factor == elementBytes : factor == 4 || factor == 8))
        return say(i18n("The size on {} is {}, the number of elements, and {} has {}.", line, grouped(setter->bytes),
                        name, counted(size, "byte")),
                   sizeFix(work.place, sites_), {work.place, translated("this size counts elements, not bytes")});
    say(i18n("{}, {} sets only {} of its {}.", sites_.on(work.place), work.text(), grouped(setter->bytes),
             counted(size, "byte")),
        i18n("Set all of {} that is used.", name), {work.place, translated("this sets only a part")});
}

Finding UnsetMemory::findingOf(const UnsetUse& use, const Allocation& allocation, const Work& launch,
                               const std::string& thread) const {
    const ByteRange hole = states_.at(&allocation).unset.firstMeeting({use.offset, use.offset + 1}).value();
    const std::string element = fmt::format("{}[{}]", allocation.name, use.offset / use.elementBytes);
    const std::string range = hole.size() == std::ssize(allocation.bytes)
                                  ? i18n("any of {}", allocation.quoted())
                                  : i18n("elements {} to {} of {}", grouped(hole.begin / use.elementBytes),
                                         grouped((hole.end - 1) / use.elementBytes), allocation.quoted());
    Finding finding{.kind = FindingKind::UninitializedGlobal,
                    .line = use.line,
                    .message = i18n("{}, {} {} {}, but nothing has set {}.", onLine(use.line), thread,
                                    use.isUpdate ? translated("updates") : translated("uses"), element, range),
                    .marks = {{{.line = use.line}, i18n("{} is not set", element)}},
                    .block = use.block,
                    .thread = use.thread};
    const std::string line = sites_.text(launch.place);
    explain(finding, allocation, use.elementBytes,
            use.isUpdate
                ? i18n("Give {} its first value before the launch on {}. cudaMemset clears it to 0.",
                       allocation.quoted(), line)
                : i18n("Copy the input into {} with cudaMemcpy before the launch on {}.", allocation.quoted(), line));
    return finding;
}

void UnsetMemory::checkLibraryInput(const Allocation& allocation, const ByteRanges& bytes, const Work& call) {
    const ByteRanges holes = of(allocation) ? of(allocation)->sharedWith(bytes) : ByteRanges();
    if (holes.empty()) return;
    Finding finding{.kind = FindingKind::UninitializedGlobal,
                    .message = i18n("{}, {} reads {}, which nothing has set.", sites_.on(call.place), call.text(),
                                    partText(allocation, holes.all().front())),
                    .marks = {{call.place, i18n("{} is not set", allocation.quoted())}},
                    .operations = {call.number}};
    explain(finding, allocation, 0,
            i18n("Copy the input into {} first. If it is only for the result, let beta be 0.", allocation.quoted()));
    findings_.add(std::move(finding));
}

void UnsetMemory::checkCopyBack(const Allocation& allocation, const ByteRanges& bytes, const Work& copy) {
    constexpr std::int64_t mostPadding = 15;
    if (!of(allocation) || allocation.rows.pitch > 0) return;
    const ByteRanges holes = of(allocation)->sharedWith(bytes);
    const auto& setter = states_[&allocation].latest;
    const int elementBytes = setter ? setter->elementBytes : 0;
    // Small gaps between what was written are a struct's padding.
    const auto first = std::ranges::find_if(holes.all(), [&](ByteRange hole) {
        return hole.size() >= (elementBytes > 0 ? elementBytes : mostPadding + 1) || holes.all().size() == 1;
    });
    if (first == holes.all().end()) return;
    const std::string what =
        elementBytes > 0
            ? i18n("{} of {}, of which the first is element {}", counted(holes.bytes() / elementBytes, "element"),
                   allocation.quoted(), grouped(first->begin / elementBytes))
            : i18n("{} of {}, of which the first is byte {}", counted(holes.bytes(), "byte"), allocation.quoted(),
                   grouped(first->begin));
    Finding finding{.kind = FindingKind::UninitializedGlobal,
                    .message =
                        i18n("{}, the copy brings back memory that nothing has set: {}.", sites_.on(copy.place), what),
                    .marks = {{copy.place, translated("this brings back unset memory")}},
                    .mayBeHarmless = true,
                    .operations = {copy.number}};
    explain(finding, allocation, elementBytes,
            i18n("Copy from the buffer that holds the results, or have a kernel write {} first.", allocation.quoted()));
    findings_.add(std::move(finding));
}

} // namespace gg::runtime
