#include "core/analysis/program_notes.h"

#include "core/analysis/run_findings.h"
#include "core/base/i18n.h"
#include "core/base/text.h"

#include <algorithm>
#include <cstring>

namespace gg {

const char* nameOf(Direction direction) {
    constexpr std::array names{forTranslation("copy in"), forTranslation("copy out"),
                               forTranslation("copy on the device to"), forTranslation("copy on the host"),
                               forTranslation("fill")};
    return translated(names.at(static_cast<std::size_t>(direction)));
}

const char* nameOf(const Copy& copy) {
    if (!copy.isPrefetch) return nameOf(copy.direction);
    return copy.direction == Direction::HostToDevice ? translated("prefetch in") : translated("prefetch out");
}

std::string labelOf(const Operation& operation) {
    if (const auto* copy = std::get_if<Copy>(&operation.work))
        return fmt::format("{} {}, {}", nameOf(*copy), bytesText(copy->bytes), copy->buffer);
    if (const auto* call = std::get_if<LibraryCall>(&operation.work))
        return call->size.empty() ? call->name : call->name + ' ' + call->size;
    return std::get<Launch>(operation.work).kernel;
}

std::string launcherText(const Operation& child, const Trace& trace) {
    const Parent& parent = child.parent.value();
    const Shape& shape = std::get<Launch>(trace.operations[parent.operation].work).shape;
    const std::string thread =
        shape.grid.volume() > 1 ? threadText(shape, parent.thread, parent.block) : threadText(shape, parent.thread);
    if (parent.stream == ChildStream::Tail) return i18n("{}, as a tail launch", thread);
    return parent.stream == ChildStream::FireAndForget ? i18n("{}, as fire and forget", thread) : thread;
}

namespace {

std::vector<std::string> scriptNotes(const Trace& trace) {
    constexpr std::size_t mostNamed = 12;
    const ProgramRecord& script = trace.program.value();
    if (!script.isScript) return {};
    std::vector notes = script.notes;
    if (trace.operations.empty())
        notes.emplace_back(translated("The script launched no kernel that Gridglass could record."));
    if (trace.operations.size() > 1)
        notes.emplace_back(translated("Only the script's launches are recorded, so they are drawn end to end, without "
                                      "its copies and its own time."));
    std::map<std::string, std::vector<std::string>> byCause;
    for (const auto& [name, why, count] : script.leftOut)
        byCause[why].push_back(count > 1 ? i18n("{} ({} times)", name, grouped(count)) : name);
    for (auto& [why, names] : byCause) {
        const std::string rest = names.size() > mostNamed ? i18n(" and {} more", names.size() - mostNamed) : "";
        names.resize(std::min(names.size(), mostNamed));
        notes.push_back(i18n("Left out, because {}: {}{}.", why, join(names), rest));
    }
    return notes;
}

} // namespace

std::vector<std::string> programNotes(const Trace& trace) {
    if (!trace.program) return {};
    constexpr std::size_t mostNamed = 8;
    std::vector<std::string> notes;
    for (const HostCall& call : trace.program->calls) {
        const std::string note = i18n("{} failed with {}.", call.name, call.error);
        if (!call.error.empty() && notes.size() < mostNamed && std::ranges::count(notes, note) == 0)
            notes.push_back(note);
    }
    if (std::ranges::count(trace.operations, false, &Operation::isTimed) > 0)
        notes.emplace_back(translated("Some operations have no times, because a fault, a crash or a stop came first."));
    if (trace.origin == Origin::Simulated && !trace.all<LibraryCall>().empty())
        notes.emplace_back(translated("The libraries' calls are not simulated. The CPU has worked out their results, "
                                      "and they are given no time."));
    if (trace.origin == Origin::Measured && !std::ranges::all_of(trace.program->managed, &ManagedBuffer::isFollowed))
        notes.emplace_back(translated("The moves of managed memory were not recorded. On a GPU that takes NVIDIA's "
                                      "CUPTI library and Linux without WSL2. The simulator models them."));
    if (trace.origin == Origin::Simulated &&
        std::ranges::any_of(trace.operations, [](const Operation& it) { return it.parent.has_value(); }))
        notes.emplace_back(translated("Races between a kernel and the grids that it launches are not checked. A kernel "
                                      "cannot count on its children's results, but its tail launches can."));
    if (std::ranges::any_of(trace.all<Launch>(), [](const Launch* it) { return it->sampledBlocks > 0; }))
        notes.emplace_back(
            translated("Launches that would have taken long are estimated from a sample of their blocks. Their "
                       "results are not computed, so whatever the program has made of them means nothing."));
    std::ranges::copy(uncheckedNotes(trace), std::back_inserter(notes));
    std::ranges::copy(scriptNotes(trace), std::back_inserter(notes));
    const int code = trace.program->exitCode;
    if (code > 128 && code < 160)
        notes.push_back(i18n("The program was ended by signal {} ({}).", code - 128, ::strsignal(code - 128)));
    else if (code != 0)
        notes.push_back(i18n("The program ended with exit code {}.", code));
    return notes;
}

} // namespace gg
