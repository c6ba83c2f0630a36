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

} // namespace

Json tracePage(const Trace& trace, const TracePageOptions& options, KernelCache& kernels) {
    constexpr double patienceSeconds = 20;
    PageBuilder builder(*options.theme, options.wideSize);
    Stepper stepper(kernels);
    stepper.timeoutSeconds = patienceSeconds;
    std::vector<std::string> ids = options.views;
    const bool namesProgram = trace.program && std::erase(ids, "program") > 0;
    std::set<std::size_t> shown{options.launch.value_or(0)};
    if (trace.program && !options.launch) shown = launchesWorthShowing(trace);
    if (namesProgram && ids.empty()) shown.clear();

    Json entries = Json::array();
    if (trace.program && (namesProgram || (options.views.empty() && !options.launch) || shown.empty())) {
        Exhibit exhibit{.trace = trace, .views = {{storyboardOf(ProgramSight(trace))}}};
        if (const std::size_t count = trace.all<Launch>().size(); shown.size() < count)
            exhibit.notes.push_back(i18n("This page holds {} of the program's {} launches. To see another, export it "
                                         "with --launch.",
                                         shown.size(), grouped(static_cast<std::int64_t>(count))));
        entries.push_back(
            {{"name", translated("The whole program")}, {"launch", nullptr}, {"exhibit", builder.add(exhibit)}});
    }
    for (const std::size_t number : shown) {
        LaunchViews views(launchOf(trace, number), options.block, colouringNamed(options.colouring), stepper);
        views.exhibit.effort = options.effort / static_cast<double>(shown.size());
        for (const std::string& id : ids.empty() ? views.usualIds() : ids) {
            if (options.onView) options.onView();
            views.add(id);
        }
        entries.push_back({{"name", i18n("Launch {}: {}", number, views.trace.launch().kernel)},
                           {"launch", number},
                           {"exhibit", builder.add(views.exhibit)}});
    }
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
