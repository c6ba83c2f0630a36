#include "app/page/trace_page.h"

#include "app/figures/block_colours.h"
#include "app/page/launch_views.h"
#include "core/capture/capture.h"

#include <set>

namespace gg::page {
namespace {

/// Those with a mistake come first, then the first launch of each kernel, and then the others in their order.
std::set<std::size_t> launchesWorthShowing(const Trace& program) {
    constexpr std::size_t mostLaunches = 6;
    const auto launches = program.all<Launch>();
    std::set<std::size_t> chosen;
    std::set<std::string> kernels;
    const auto choose = [&](const auto& isWanted) {
        for (std::size_t k = 0; k < launches.size() && chosen.size() < mostLaunches; ++k)
            if (isWanted(*launches[k])) chosen.insert(k);
    };
    choose([&](const Launch& it) {
        return !std::ranges::all_of(it.findings, &Finding::isAdvice) && kernels.insert(it.kernel).second;
    });
    choose([&](const Launch& it) { return kernels.insert(it.kernel).second; });
    choose([](const Launch&) { return true; });
    return chosen;
}

Exhibit programExhibit(const Trace& program, const std::set<std::size_t>& shown) {
    Exhibit exhibit{.trace = program, .views = {{storyboardOf(ProgramSight(program), shown)}}};
    if (const std::size_t count = program.all<Launch>().size(); shown.size() < count)
        exhibit.notes.push_back(i18n("This page holds {} of the program's {} launches. To see another, export it "
                                     "with --launch.",
                                     shown.size(), grouped(static_cast<std::int64_t>(count))));
    return exhibit;
}

} // namespace

Json tracePage(const Trace& trace, const TracePageOptions& options, Stepper& stepper) {
    constexpr double patienceSeconds = 20;
    PageBuilder builder(*options.theme, options.wideSize, options.onlyNarrow);
    stepper.timeoutSeconds = patienceSeconds;
    std::vector<std::string> ids = options.views;
    for (const std::string& id : ids)
        if (!isGroupOfViews(id)) checkViewName(id);
    const bool namesProgram = std::erase(ids, "program") > 0;
    if (namesProgram && !trace.program)
        throw Refusal("the trace is of one launch; record a whole program with `gridglass capture`");
    std::set<std::size_t> shown{options.launch.value_or(0)};
    if (trace.program && !options.launch) shown = launchesWorthShowing(trace);
    if (namesProgram && ids.empty()) shown.clear();

    Json entries = Json::array();
    const auto add = [&](const std::string& name, std::optional<std::size_t> launch, const Exhibit& exhibit) {
        if (options.onCover && entries.empty() && !exhibit.views.empty())
            options.onCover(coverOf(exhibit, options.wideSize));
        entries.push_back({{"name", name}, {"launch", launch}, {"exhibit", builder.add(exhibit)}});
    };
    const bool showsProgram =
        trace.program && (namesProgram || (options.views.empty() && !options.launch) || shown.empty());
    // Of a script only the launches are known, so its timeline says least.
    const bool isProgramLast = trace.program && trace.program->isScript;
    if (showsProgram && !isProgramLast)
        add(translated("The whole program"), std::nullopt, programExhibit(trace, shown));
    for (const std::size_t number : shown) {
        LaunchViews views(launchOf(trace, number), options.block, colouringNamed(options.colouring), stepper);
        views.exhibit.effort = options.effort / static_cast<double>(shown.size());
        if (trace.program && trace.all<Launch>().size() == 1) views.trace.output = trace.output;
        for (const std::string& id : ids.empty() ? views.usualIds() : ids) {
            if (options.onView) options.onView();
            views.add(id);
        }
        add(i18n("Launch {}: {}", number, views.trace.launch().kernel), number, views.exhibit);
    }
    if (showsProgram && isProgramLast) add(translated("The whole program"), std::nullopt, programExhibit(trace, shown));
    std::string title = trace.spec.annotations.title;
    if (title.empty()) title = trace.program ? trace.spec.source.name : trace.launch().kernel;
    return builder.finish(title, {{"entries", entries}});
}

std::vector<std::string> gapsOf(const Json& page) {
    std::vector<std::string> gaps;
    for (const Json& exhibit : page.at("exhibits"))
        for (const std::string note : exhibit.at("notes"))
            if (std::ranges::count(gaps, note) == 0) gaps.push_back(note);
    return gaps;
}

} // namespace gg::page
