#include "app/page/page_builder.h"

#include "app/page/block_tips.h"
#include "core/analysis/narration.h"
#include "core/analysis/run_findings.h"

namespace gg::page {
namespace {

Json playerWords() {
    return {
        {"measured", translated("Measured")},
        {"simulated", translated("Simulated")},
        {"views", translated("Views")},
        {"launch", translated("Launch")},
        {"code", translated("Code")},
        {"output", translated("Output of printf")},
        {"findings", translated("Findings")},
        {"about", translated("About this run")},
        {"playhead", translated("Playhead")},
        {"play", translated("Play")},
        {"pause", translated("Pause")},
        {"back", translated("One step back")},
        {"forward", translated("One step on")},
        {"follow", translated("What to follow")},
        {"block", translated("Block")},
        {"pickHint", translated("Click a block, or type its number.")},
        {"unkeptBlock", translated("The grid is too large for this page to hold that block, so this is one near it.")},
        {"thinned", translated("This page holds only some of the steps.")},
        {"figureKeys", translated("The arrow keys move through the figure, Enter clicks, and Escape lets go.")},
        {"stepBefore", translated("The step before")},
        {"stepAfter", translated("The next step")},
        {"nextStep", translated("Next step")},
        {"nextLesson", translated("Next lesson")},
        {"course", translated("All lessons")},
        {"theEnd", translated("That was the last step of this lesson.")},
        {"again", translated("Start the step again")},
        {"moved", translated("This answer is about the run before your last change.")},
        {"refused", translated("This launch does not run, so the picture is of the last one that did:")},
        {"doIt", translated("Do it for me")},
        {"broken",
         translated("This figure cannot be shown. The file may be damaged, or the browser older than 2023.")}};
}

Json coloursOf(const Theme& theme) {
    Json colours;
    for (const auto& [name, colour] : {std::pair{"page", theme.page},
                                       {"card", theme.card},
                                       {"border", theme.border},
                                       {"track", theme.track},
                                       {"ink", theme.ink},
                                       {"muted", theme.muted},
                                       {"accent", theme.accent},
                                       {"selection", theme.selection},
                                       {"good", theme.good},
                                       {"bad", theme.bad},
                                       {"caution", theme.caution},
                                       {"now", theme.series[1]}})
        colours[name] = jsonOf(colour.name());
    return colours;
}

const Source& shownSourceOf(const Trace& trace, const std::vector<Finding>& findings) {
    if (!trace.program) return trace.launch().header ? *trace.launch().header : trace.spec.source;
    const Source* first = findings.empty() ? nullptr : sourceNamed(trace, findings[0].file);
    return first ? *first : trace.spec.source;
}

Json findingsJson(const std::vector<Finding>& findings, const Source& source, const Trace& trace) {
    Json all = Json::array();
    for (const Verdict& verdict : trace.program ? std::span<const Verdict>() : trace.launch().verdicts)
        if (verdict.wrong > 0)
            all.push_back({{"isAdvice", false}, {"message", verdictText(verdict)}, {"marks", Json::object()}});
    for (const Finding& finding : findings) {
        Json marks = Json::object();
        for (const Mark& mark : finding.marks)
            if (mark.place.file == source.name) marks[std::to_string(mark.place.line)] = mark.label;
        const std::string file = finding.file == source.name ? "" : finding.file + ": ";
        all.push_back({{"isAdvice", finding.isAdvice()},
                       {"message", file + finding.message + finding.countText() + '\n' + i18n("Fix: {}", finding.fix)},
                       {"marks", marks}});
    }
    return all;
}

std::vector<std::string> storyOf(const Exhibit& exhibit) {
    const Trace& trace = exhibit.trace;
    if (trace.program) return programNotes(trace);
    const Launch& launch = trace.launch();
    std::vector<std::string> story = exhibit.run ? narrate(launch, exhibit.run->schedule) : std::vector<std::string>();
    for (const Verdict& verdict : launch.verdicts)
        if (verdict.wrong == 0) story.push_back(verdictText(verdict));
    if (exhibit.run) story.push_back(methodText(trace, launch));
    return story;
}

/// It stands under every figure, so it also says what limits the trust in them.
std::string originText(const Trace& trace) {
    const std::string caveat = trace.program ? "" : caveatText(trace.launch());
    const std::string origin = trace.origin == Origin::Measured ? i18n("{}.", provenanceText(trace))
                               : trace.device.isToy()
                                   ? i18n("{}: the GPU and its times are made up.", provenanceText(trace))
                                   : i18n("{}: times are modelled.", provenanceText(trace));
    return caveat.empty() ? origin : origin + ' ' + caveat;
}

std::string launchText(const Trace& trace) {
    return trace.program ? "" : trace.launch().kernel + chevronText(trace.launch().shape);
}

} // namespace

Sheet coverOf(const Exhibit& exhibit, QSize size) {
    constexpr QSize caption(20, 60);
    const Storyboard& board = exhibit.views.at(0).board;
    return {.size = size + caption,
            .launch = qt(launchText(exhibit.trace)),
            .origin = qt(originText(exhibit.trace)),
            .draw = [&board](Canvas& canvas, const QRectF& box, double) {
                for (const Panel& panel : board.panels) panel.draw(canvas, panel.boxIn(box), board.start);
            }};
}

Json PageBuilder::codeOf(const Source& source, std::optional<std::pair<int, int>> lines) {
    constexpr int mostLines = 5000;
    const auto [first, last] = lines.value_or(std::pair(1, mostLines));
    return {{"name", source.name},
            {"first", first},
            {"last", last},
            {"pack", packs_.add(jsonOf(linesOf(source.text).mid(first - 1, last - first + 1).join('\n')))}};
}

int PageBuilder::add(const Exhibit& exhibit) {
    constexpr std::size_t mostOutput = 20'000;
    const Trace& trace = exhibit.trace;
    const std::vector<Finding> findings = allFindingsOf(trace);
    const Source& source = shownSourceOf(trace, findings);
    const auto film = [&](const Storyboard& board, double effort, bool isNarrow) {
        const Camera camera{&theme_, isNarrow ? std::nullopt : std::optional(wideSize_), effort * exhibit.effort};
        return onlyNarrow_ == !isNarrow ? -1 : addFilm(board, camera, packs_);
    };
    Json views = Json::array();
    for (const auto& [board, effort] : exhibit.views)
        views.push_back({{"id", jsonOf(board.id)},
                         {"title", jsonOf(board.title)},
                         {"clock", std::array{"launch", "warp", "steps"}[static_cast<int>(board.clock)]},
                         {"picks", std::array{"nothing", "blocks", "launches"}[static_cast<int>(board.picks)]},
                         {"marksBlocks", board.marked != nullptr},
                         {"wide", film(board, effort, false)},
                         {"narrow", film(board, effort, true)}});
    Json blocks;
    if (exhibit.run) {
        const std::int64_t count = exhibit.run->schedule.blockCount();
        blocks = {{"count", count},
                  {"picked", exhibit.block},
                  {"pack", packs_.add(blockTipsOf(*exhibit.run, Camera{.effort = exhibit.effort}.blockStride(count)))}};
    }
    exhibits_.push_back(
        {{"origin", {{"isMeasured", trace.origin == Origin::Measured}, {"text", originText(trace)}}},
         {"launch", launchText(trace)},
         {"views", views},
         {"blocks", blocks},
         {"code", codeOf(source, exhibit.lines)},
         {"findings", findingsJson(findings, source, trace)},
         {"story", storyOf(exhibit)},
         {"notes", exhibit.notes},
         {"output", trace.output.substr(0, mostOutput) + (trace.output.size() > mostOutput ? "\n…" : "")}});
    return static_cast<int>(exhibits_.size()) - 1;
}

int PageBuilder::addRefusal(const std::string& why, const Source& source, std::pair<int, int> lines) {
    const Json none = Json::array();
    exhibits_.push_back({{"origin", nullptr},
                         {"launch", ""},
                         {"views", none},
                         {"blocks", nullptr},
                         {"code", codeOf(source, lines)},
                         {"findings", none},
                         {"story", none},
                         {"notes", Json::array({why})},
                         {"output", ""}});
    return static_cast<int>(exhibits_.size()) - 1;
}

Json PageBuilder::finish(const std::string& title, Json page) const {
    page.update({{"title", title},
                 {"words", playerWords()},
                 {"colours", coloursOf(theme_)},
                 {"wideWidth", wideSize_.width()},
                 {"exhibits", exhibits_},
                 {"packs", packs_.json()}});
    return page;
}

} // namespace gg::page
