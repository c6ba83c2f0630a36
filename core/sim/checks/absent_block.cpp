#include "core/sim/checks/absent_block.h"

#include "core/base/i18n.h"

namespace gg::sim {

Finding absentBlockFinding(const Program& program, const Guest& guest, std::int64_t owner, Absence absence) {
    const Shape& shape = program.shape;
    const int line = program.lineBefore(guest.stamp.pc);
    const bool hasExited = absence == Absence::Exited;
    return {.kind = FindingKind::AbsentBlock,
            .line = line,
            .message = i18n("{}, {} {} {} in the shared memory of block {}, {}. A block has its shared memory only "
                            "while it runs.",
                            onLine(line), threadText(shape, guest.stamp.thread, guest.stamp.block),
                            guest.writes ? translated("writes") : translated("reads"), *guest.variable,
                            indexText(shape.grid.indexAt(owner), shape.grid),
                            hasExited ? translated("which may have exited by then")
                                      : translated("which may not have started yet")),
            .fix = hasExited
                       ? i18n("Call cluster.sync() after {}, and let no block return before that call.", lineText(line))
                       : i18n("Call cluster.sync() before {}.", lineText(line)),
            .cause = hasExited ? Cause::EarlyReturn : Cause::None,
            .block = guest.stamp.block,
            .thread = guest.stamp.thread};
}

} // namespace gg::sim
