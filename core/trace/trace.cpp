#include "core/trace/trace.h"

#include "core/base/error.h"

#include <sstream>

namespace gg {

std::int64_t Launch::durationNs() const { return blocks.empty() ? spanNs : lastEndNs(blocks); }

std::vector<std::string> Launch::inputNotes() const {
    std::vector<std::string> notes;
    std::istringstream lines(sourceNote);
    for (std::string line; std::getline(lines, line);) notes.push_back(line);
    return notes;
}

const Finding* Launch::fault() const {
    return !findings.empty() && findings[0].severity() == Severity::Fault ? findings.data() : nullptr;
}

std::int64_t Operation::durationNs() const {
    if (const auto* copy = std::get_if<Copy>(&work)) return copy->durationNs;
    if (const auto* call = std::get_if<LibraryCall>(&work)) return call->durationNs;
    return std::get<Launch>(work).durationNs();
}

const Launch& Trace::launch(std::size_t index) const {
    std::size_t count = 0;
    for (const auto& operation : operations)
        if (const auto* found = std::get_if<Launch>(&operation.work); found && count++ == index) return *found;
    throw Refusal("there is no launch {}: the trace holds {}, counted from 0", index, count);
}

} // namespace gg
