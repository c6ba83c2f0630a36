#include "core/report/report.h"

#include "core/analysis/narration.h"
#include "core/trace/trace_json.h"

#include <fmt/core.h>

namespace gg::report {
namespace {

std::string printed(const Json& json) { return jsonText(json, 2) + "\n"; }

Json axesJson(const Dim3& size) { return {size.x, size.y, size.z}; }

Json deviceJson(const DeviceInfo& device) {
    Json json = device;
    json["computeCapability"] = device.computeCapability();
    return json;
}

Json occupancyJson(const Occupancy& occupancy) {
    Json json{
        {"blocksPerSm", occupancy.blocksPerSm}, {"warpsPerSm", occupancy.warpsPerSm}, {"limiters", Json::array()}};
    for (const auto& limit : occupancy.limiters()) json["limiters"].push_back(limit.id);
    for (const auto& limit : occupancy.limits) json["limits"][std::string(limit.id)] = limit.blocks;
    return json;
}

Json launchJson(const Launch& launch, const Trace& trace) {
    const DeviceInfo& device = trace.device;
    Json json{{"kernel", launch.kernel},
              {"grid", axesJson(launch.shape.grid)},
              {"block", axesJson(launch.shape.block)},
              {"registersPerThread", launch.resources.registers},
              {"staticSharedBytes", launch.resources.sharedBytes},
              {"dynamicSharedBytes", launch.shape.sharedBytes},
              {"occupancy", occupancyJson(occupancyOf(device, launch.resources, launch.shape))},
              {"durationNs", launch.durationNs()},
              {"findings", launch.findings},
              {"results", launch.verdicts}};
    if (launch.fault()) return json;
    const Schedule schedule(launch, device);
    json["schedule"] = {{"waves", schedule.waveCount()},
                        {"smsUsed", schedule.smsUsed()},
                        {"peakResidentBlocks", schedule.peakResident()}};
    if (trace.origin == Origin::Measured)
        json["probes"] = launch.probes;
    else
        json["simulation"] = {{"warpInstructions", launch.simulatedInstructions},
                              {"sampledBlocks", launch.sampledBlocks},
                              {"registersAreEstimated", device.compiledArchitecture() != device.architecture()}};
    return json;
}

std::string occupancyLine(const Occupancy& occupancy, const DeviceInfo& device) {
    return fmt::format("{} and {} of {} warps per SM, limited by {}", counted(occupancy.blocksPerSm, "block"),
                       occupancy.warpsPerSm, device.warpsPerSm(), limiterText(occupancy));
}

std::string launchText(const Launch& launch, const Trace& trace) {
    const DeviceInfo& device = trace.device;
    std::vector lines{launch.kernel + chevronText(launch.shape),
                      fmt::format("{} a thread; {}.", counted(launch.resources.registers, "register"),
                                  occupancyLine(occupancyOf(device, launch.resources, launch.shape), device))};
    if (!launch.fault()) {
        lines.push_back(fmt::format("{} from the first block's start to the last block's end.",
                                    timeText(static_cast<double>(launch.durationNs()))));
        std::ranges::copy(narrate(launch, Schedule(launch, device)), std::back_inserter(lines));
        lines.insert(lines.end(), {methodText(trace, launch), caveatText(launch)});
    }
    for (const auto& verdict : launch.verdicts) lines.push_back(verdictText(verdict));
    for (const auto& finding : launch.findings) lines.push_back(finding.kind + ": " + finding.message);
    std::erase(lines, "");
    return join(lines, "\n  ") + "\n";
}

} // namespace

std::string of(const Trace& trace, Format format) {
    if (format == Format::Json) {
        Json json{{"device", deviceJson(trace.device)},
                  {"origin", trace.origin},
                  {"output", trace.output},
                  {"copies", Json::array()},
                  {"launches", Json::array()}};
        for (const auto* copy : trace.all<Copy>()) json["copies"].push_back(*copy);
        for (const auto* launch : trace.all<Launch>()) json["launches"].push_back(launchJson(*launch, trace));
        return printed(json);
    }
    std::string text = trace.output;
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    text += fmt::format("{} on {} (compute capability {}, {} SMs)\n",
                        trace.origin == Origin::Measured ? "Measured" : "Simulated", trace.device.name,
                        trace.device.computeCapability(), trace.device.smCount);
    for (const auto& operation : trace.operations) {
        if (const auto* copy = std::get_if<Copy>(&operation.work))
            text += fmt::format("copy {} {}: {} in {}\n", copy->direction == Direction::HostToDevice ? "in" : "out",
                                copy->buffer, bytesText(copy->bytes), timeText(static_cast<double>(copy->durationNs)));
        else
            text += launchText(std::get<Launch>(operation.work), trace);
    }
    return text;
}

std::string of(const Occupancy& occupancy, const DeviceInfo& device, Format format) {
    if (format == Format::Json) return printed(occupancyJson(occupancy));
    std::string text = fmt::format("{}: {}\n", device.name, occupancyLine(occupancy, device));
    for (const auto& limit : occupancy.limits)
        if (limit.blocks) text += fmt::format("  {:<14} room for {}\n", limit.label, counted(*limit.blocks, "block"));
    return text;
}

std::string of(const std::vector<DeviceInfo>& devices, Format format) {
    Json json = Json::array();
    std::string text;
    for (const auto& device : devices) {
        json.push_back(deviceJson(device));
        text += fmt::format("{:<12} {:<24} compute capability {:>4}, {:>3} SMs, {} of L2\n", device.id, device.name,
                            device.computeCapability(), device.smCount, bytesText(device.l2Bytes));
    }
    return format == Format::Json ? printed(json) : text;
}

std::string of(const std::vector<LaunchSpec>& lessons, Format format) {
    Json json = Json::array();
    std::string text;
    for (const auto& spec : lessons) {
        Json variables = Json::object();
        for (const auto& variable : spec.variables) variables[variable.name] = variable.value;
        json.push_back({{"id", spec.lesson.id},
                        {"title", spec.lesson.title},
                        {"summary", spec.lesson.summary},
                        {"variables", variables}});
        text += fmt::format("{:<16} {}: {}\n", spec.lesson.id, spec.lesson.title, spec.lesson.summary);
    }
    return format == Format::Json ? printed(json) : text;
}

} // namespace gg::report
