#include "core/report/block_tables.h"

#include "core/analysis/schedule.h"
#include "core/trace/trace_json.h"

#include <fmt/format.h>

namespace gg {
namespace {

/// Perfetto counts in microseconds. Written from integers, they stay exact.
std::string microseconds(std::int64_t ns) { return fmt::format("{}.{:03}", ns / 1000, ns % 1000); }

std::map<std::size_t, const Operation*> chosen(const Trace& trace, const std::vector<std::size_t>& numbers) {
    std::vector<const Operation*> launches;
    for (const auto& operation : trace.operations)
        if (std::holds_alternative<Launch>(operation.work)) launches.push_back(&operation);
    std::map<std::size_t, const Operation*> found;
    for (const auto number : numbers) {
        if (number >= launches.size()) trace.launch(number); // This refuses a launch that is not there.
        found[number] = launches[number];
    }
    return found;
}

} // namespace

std::string blocksAsCsv(const Trace& trace, const std::vector<std::size_t>& launches) {
    std::string csv = "launch,block,x,y,z,sm,start_ns,end_ns\n";
    for (const auto& [number, operation] : chosen(trace, launches)) {
        const auto& launch = std::get<Launch>(operation->work);
        for (std::int64_t id = 0; const auto& block : launch.blocks) {
            const Dim3 index = launch.shape.grid.indexAt(id);
            fmt::format_to(std::back_inserter(csv), "{},{},{},{},{},{},{},{}\n", number, id++, index.x, index.y,
                           index.z, block.sm, block.startNs, block.endNs);
        }
    }
    return csv;
}

std::string blocksAsPerfetto(const Trace& trace, const std::vector<std::size_t>& launches) {
    std::vector<std::string> events;
    const auto describe = [&](std::string_view what, int process, int thread, const Json& value) {
        events.push_back(jsonText({{"ph", "M"}, {"name", what}, {"pid", process}, {"tid", thread}, {"args", value}}));
    };
    std::int64_t launchStart = 0;
    for (const auto& [number, operation] : chosen(trace, launches)) {
        const auto& launch = std::get<Launch>(operation->work);
        if (launch.blocks.empty()) continue;
        if (trace.program) launchStart = std::max<std::int64_t>(operation->startNs, 0);
        const Schedule schedule(launch, trace.device);
        const std::string category = jsonText(launch.kernel);
        for (const int sm : schedule.sms()) {
            const int process = sm + 1; // Perfetto gives 0 a meaning of its own.
            describe("process_name", process, 0, {{"name", fmt::format("SM {}", sm)}});
            describe("process_sort_index", process, 0, {{"sort_index", sm}});
            for (int slot = 0; !schedule.lane(sm, slot).empty(); ++slot) {
                const int thread = process * 10000 + slot; // Thread ids are shared by all processes.
                describe("thread_name", process, thread, {{"name", fmt::format("slot {}", slot)}});
                for (const BlockId id : schedule.lane(sm, slot)) {
                    const BlockRecord& block = launch.blocks[id];
                    events.push_back(fmt::format(
                        R"({{"ph":"X","name":"block {}","cat":{},"pid":{},"tid":{},"ts":{},"dur":{},"args":{{"block":{},"wave":{}}}}})",
                        indexText(launch.shape.grid.indexAt(id), launch.shape.grid), category, process, thread,
                        microseconds(launchStart + block.startNs), microseconds(block.durationNs()), id,
                        schedule.wave(id) + 1));
                }
            }
        }
        launchStart += schedule.durationNs();
    }
    const Json about{{"device", trace.device.name}, {"origin", trace.origin}};
    return fmt::format("{{\"displayTimeUnit\":\"ns\",\"otherData\":{},\"traceEvents\":[\n{}\n]}}\n", jsonText(about),
                       join(events, ",\n"));
}

} // namespace gg
