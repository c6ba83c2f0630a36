#include "core/sim/checks/unset_buffers.h"

#include "core/base/i18n.h"
#include "core/base/text.h"

namespace gg::sim {
namespace {

Finding findingOfUse(const UnsetUse& use, const std::string& name, const Shape& shape) {
    const std::string element = fmt::format("{}[{}]", name, use.offset / use.elementBytes);
    return {.kind = FindingKind::UninitializedGlobal,
            .line = use.line,
            .message =
                i18n("{}, {} {} {}, but nothing has set it. On a GPU, a new array holds whatever was left there.",
                     onLine(use.line), threadText(shape, use.thread, use.block),
                     use.isUpdate ? translated("updates") : translated("uses"), element),
            .fix = use.isUpdate
                       ? i18n("Give {} its first values before the launch, for example by copying zeros into it.", name)
                       : i18n("Copy the input into {} before the launch, and check the order of the arguments.", name),
            .marks = {{{.line = use.line}, i18n("{} is not set", element)}},
            .block = use.block,
            .thread = use.thread};
}

/// A later launch may set the rest, so this is only advice.
Finding adviceOnRest(const ByteRanges& rest, const TracedBuffer& buffer, const std::string& name) {
    return {
        .kind = FindingKind::UninitializedGlobal,
        .message =
            i18n("The launch leaves {} of the {} of {} unset, and the first of those is {}[{}].",
                 grouped(rest.bytes() / buffer.elementBytes), counted(buffer.bytes / buffer.elementBytes, "element"),
                 name, name, rest.hull().begin / buffer.elementBytes),
        .fix = i18n("If it should set them all, give it enough blocks to cover {} along each axis, rounding up.", name),
        .mayBeHarmless = true};
}

} // namespace

UnsetBuffers::UnsetBuffers(GlobalMemory& memory, std::span<const TracedBuffer> buffers)
    : memory_(memory), buffers_(buffers) {
    for (const TracedBuffer& buffer : buffers)
        if (buffer.isUnset)
            checks.memory.push_back(
                {buffer.address, &unset_.emplace_back(ByteRange{0, buffer.bytes}), !buffer.mayBeWritten});
}

void UnsetBuffers::addFindings(CheckReport& report, const Shape& shape) const {
    for (const UnsetUse& use : report.unsetUses) report.hazards.push_back(findingOfUse(use, nameOf(use.memory), shape));
    if (!report.hazards.empty()) return; // They may be why elements are left.
    for (const CheckedUse& use : report.uses) {
        const TracedBuffer& buffer = *std::ranges::find(buffers_, use.memory, &TracedBuffer::address);
        ByteRanges rest({0, buffer.bytes});
        rest.remove(use.set);
        if (!use.set.empty() && !rest.empty() && rest.all()[0].size() >= buffer.elementBytes)
            report.hazards.push_back(adviceOnRest(rest, buffer, nameOf(use.memory)));
    }
}

} // namespace gg::sim
