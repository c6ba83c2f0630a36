#pragma once

#include "core/trace/trace.h"

/// The views follow a trace's indices unchecked, divide by its sizes and size their tables by them. So what comes from
/// a file or a worker passes through these first. Each throws Refusal.
namespace gg {

/// Checks everything except the records and the detail. Those can be read only once the shapes are known to be sound.
void checkOutline(const Trace& trace);
void checkRecords(const std::vector<BlockRecord>& blocks, const Shape& shape);
void checkDetail(const Detail& detail, const Shape& shape);
void checkMachineCode(const MachineCode& code, const Detail& detail);

} // namespace gg
