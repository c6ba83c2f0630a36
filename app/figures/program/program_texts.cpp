#include "app/figures/program/program_texts.h"

#include "app/figures/program/page_map.h"
#include "app/figures/program/side_panel.h"
#include "core/base/text.h"

namespace gg {

QString spanLabel(const ProgramTimeline& timeline, const ProgramTimeline::Span& span) {
    const ProgramRecord& program = timeline.trace.program.value();
    if (span.of == ProgramTimeline::Of::Call) return qt(program.calls[span.item].name);
    if (span.of == ProgramTimeline::Of::Range) return qt(program.ranges[span.item].name);
    if (span.of == ProgramTimeline::Of::Pages) {
        const PageMove& move = program.pageMoves[span.item];
        return qi18n("pages of {}, {}", program.managed[move.buffer].name, bytesText(move.bytes));
    }
    const Operation& operation = timeline.trace.operations[span.item];
    const bool isUntimed =
        std::holds_alternative<LibraryCall>(operation.work) && timeline.trace.origin == Origin::Simulated;
    return isUntimed ? qi18n("{}, not simulated", labelOf(operation)) : qt(labelOf(operation));
}

QString spanTip(const ProgramTimeline& timeline, const ProgramTimeline::Span& span) {
    const Trace& trace = timeline.trace;
    const QString label = spanLabel(timeline, span);
    const QString length = qt(timeText(span.endNs - span.startNs));
    if (span.of == ProgramTimeline::Of::Range) return span.endNs > span.startNs ? label + ": " + length : label;
    if (span.of == ProgramTimeline::Of::Pages) return pagesTip(trace.program->pageMoves[span.item], *trace.program);
    if (span.of == ProgramTimeline::Of::Call) {
        const std::string& error = trace.program->calls[span.item].error;
        return label + ": " + length + (error.empty() ? QString() : '\n' + qi18n("Failed with {}", error));
    }
    const Operation& operation = trace.operations[span.item];
    const auto* launch = std::get_if<Launch>(&operation.work);
    const bool hasTime =
        operation.isTimed && (trace.origin == Origin::Measured || !std::holds_alternative<LibraryCall>(operation.work));
    QStringList lines{
        label + (launch ? qt(chevronText(launch->shape)) : ""),
        hasTime ? qi18n("{}, from {}", timeText(operation.durationNs()), timeText(operation.startNs - timeline.startNs))
                : qi18n("Its time is not known.")};
    if (operation.parent)
        lines << qi18n("Launched in {} by {}", labelOf(trace.operations[operation.parent->operation]),
                       launcherText(operation, trace));
    if (const auto& node = operation.node)
        lines << qi18n("Launch {} of the graph '{}'", node->replay + 1, trace.program->graphs[node->graph].name);
    if (const SourceLine& place = operation.place; place.line > 0)
        lines << qi18n("Line {} of {}", place.line, place.file);
    if (launch && !launch->blocks.empty()) lines << qi18n("Click to open it in all views.");
    return lines.join('\n');
}

QString flagTip(const Finding& finding) {
    return qt(finding.message).replace(". ", ".\n") + '\n' + qi18n("Click to see it in the code.");
}

QString pageMapTip(const ManagedBuffer& buffer) {
    return qi18n("Where the {} of {} are, from its first page at the top to its last at the bottom",
                 bytesText(buffer.bytes), buffer.name);
}

QString programSummary(const ProgramTimeline& timeline) {
    const auto launches = timeline.launches.size();
    if (isOfScript(timeline))
        return qi18n("{} {} · kernels {}", grouped(launches), translated("launch", "launches", launches),
                     timeText(timeline.computingNs));
    return qi18n("{} {} · PCIe busy {} · kernels {} · copying during a kernel {}", grouped(launches),
                 translated("launch", "launches", launches), timeText(timeline.copyingNs),
                 timeText(timeline.computingNs), timeText(timeline.bothNs));
}

} // namespace gg
