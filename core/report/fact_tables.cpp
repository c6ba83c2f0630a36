#include "core/report/fact_tables.h"

#include "core/analysis/comparison.h"
#include "core/analysis/narration.h"
#include "core/base/i18n.h"
#include "core/report/csv.h"
#include "core/trace/trace_json.h"

#include <algorithm>

namespace gg::report {
namespace {

std::string markedText(const Fact& fact) { return (fact.isModelled ? "≈ " : "") + fact.text(); }

Json sweepJson(const Sweep& sweep) {
    Json list = Json::array();
    for (const auto& point : sweep.points) {
        Json run = point.trace ? Json::parse(of(*point.trace, Format::Json))
                               : Json{{"launches", Json::array()}, {"error", point.problem}};
        run["sweep"] = {{"name", sweep.name},
                        {"value", std::visit([](auto value) { return Json(value); }, point.value)},
                        {"durationsNs", point.timesNs}};
        list.push_back(std::move(run));
    }
    return list;
}

} // namespace

std::string of(const Sweep& sweep, Format format) {
    if (format == Format::Json) return printed(sweepJson(sweep));
    const Trace* any = sweep.anyTrace();
    if (!any) return "";
    const auto row = [](const std::array<std::string, 7>& cells) {
        return fmt::format("{:>10} {:>11} {:>21} {:>10} {:>15} {:>15} {:>19}\n", cells[0], cells[1], cells[2], cells[3],
                           cells[4], cells[5], cells[6]);
    };
    std::string text =
        any->launch().kernel + " · " + provenanceText(*any) + "\n" +
        row({sweep.name, translated("Time"), translated("Spread"), translated("Occupancy"),
             translated("Sectors a load"), translated("Bank conflicts"), translated("Divergent branches")});
    for (const auto& [value, trace, problem, times, facts] : sweep.points) {
        const auto cell = [&, &known = facts](const char* id) {
            return findFact(known, id) ? markedText(*findFact(known, id)) : "";
        };
        if (!problem.empty()) {
            text += fmt::format("{:>10}  {}\n", numberText(value), problem);
            continue;
        }
        const std::string spread =
            times.size() < 2 ? "" : i18n("{} to {}", timeText(times.front()), timeText(times.back()));
        text += row({numberText(value), cell("time"), spread, cell("occupancy"), cell("sectorsPerLoad"),
                     cell("sharedBankConflicts"), cell("divergentBranches")});
    }
    return text;
}

std::string sweepAsCsv(const Sweep& sweep) {
    std::vector<std::string> ids;
    for (const auto& point : sweep.points)
        for (const Fact& fact : point.facts)
            if (std::ranges::count(ids, fact.id) == 0) ids.emplace_back(fact.id);
    std::string csv = fmt::format("name,value,kernel,device,origin,problem,leastTime,mostTime{}{}\n",
                                  ids.empty() ? "" : ",", join(ids, ","));
    for (const auto& [value, trace, problem, times, facts] : sweep.points) {
        std::vector cells{csvText(sweep.name),
                          numberText(value),
                          trace ? csvText(trace->launch().kernel) : "",
                          trace ? csvText(trace->device.name) : "",
                          trace ? Json(trace->origin).get<std::string>() : "",
                          problem.empty() ? "" : csvText(problem),
                          times.empty() ? "" : std::to_string(times.front()),
                          times.empty() ? "" : std::to_string(times.back())};
        for (const auto& id : ids)
            cells.push_back(findFact(facts, id) ? fmt::to_string(findFact(facts, id)->value) : "");
        csv += join(cells, ",") + '\n';
    }
    return csv;
}

std::string comparing(const Trace& first, const Trace& second, Format format) {
    Json json{{"first", {{"device", first.device.name}, {"origin", first.origin}}},
              {"second", {{"device", second.device.name}, {"origin", second.origin}}},
              {"facts", Json::object()}};
    std::string text;
    for (const auto& [letter, trace] : {std::pair{'A', &first}, {'B', &second}}) {
        text += fmt::format("{}: {} · {}\n", letter,
                            trace->program ? trace->spec.source.name
                                           : trace->launch().kernel + chevronText(trace->launch().shape),
                            provenanceText(*trace));
        const auto launches = trace->all<Launch>();
        if (const auto sampled = std::ranges::find_if(launches, &Launch::sampledBlocks); sampled != launches.end())
            text += fmt::format("   {}\n", caveatText(**sampled));
    }
    text += fmt::format("{:<28} {:>14} {:>14}\n", "", 'A', 'B');
    for (const Difference& row : differencesOf(factsOf(first), factsOf(second))) {
        json["facts"][row.first.id] = {row.first.value, row.second.value};
        text += fmt::format("{:<28} {:>14} {:>14}  {}\n", row.first.label, markedText(row.first),
                            markedText(row.second), row.text());
    }
    if (const auto same = samePlacement(first, second)) {
        json["samePlace"] = *same;
        text += placementText(*same) + '\n';
    }
    return format == Format::Json ? printed(json) : text;
}

} // namespace gg::report
