#include "tests/support/fixtures.h"

#include "core/device/occupancy.h"
#include "core/device/presets.h"

namespace gg::test {

Path fixture(const Path& relative) { return dataPath("tests") / relative; }

LaunchSpec specOf(const Path& file, const std::string& kernel, std::string_view grid, std::string_view block,
                  const std::vector<std::string>& arguments) {
    LaunchSpec spec;
    spec.source = Source::read(fixture(file));
    spec.kernel = kernel;
    spec.grid = parseAxes(grid);
    spec.block = parseAxes(block);
    for (const auto& argument : arguments) spec.arguments.push_back(parseArgument(argument));
    return spec;
}

LaunchSpec clusterCase(const std::string& kernel, std::string_view cluster, int blocks) {
    LaunchSpec spec = specOf("kernels/clusters.cu", kernel, std::to_string(blocks), "64",
                             {"i32[64 * grid.x]:i", "i32[64 * grid.x]:0"});
    spec.cluster = parseAxes(cluster);
    spec.shared = "32";
    return spec;
}

Course builtInCourse() { return Course({dataPath("resources/lessons")}); }

Json referenceCases(const std::string& file) { return Json::parse(readFile(fixture("reference") / file)); }

LaunchSpec specOf(const Json& referenceCase) {
    const auto text = [&](const char* key) { return referenceCase.at(key).get<std::string>(); };
    auto spec = specOf(referenceCase.value("file", "reference/kernels.cu"), text("kernel"), text("grid"), text("block"),
                       referenceCase.value("args", std::vector<std::string>()));
    spec.shared = std::to_string(referenceCase.value("shared", 0));
    return spec;
}

Trace referenceSchedule(std::size_t index) {
    const Json recorded = referenceCases("schedules.json").at("launches").at(index);
    Trace trace{.device = preset("sim:h200"), .spec = specOf(recorded)};
    Launch launch{.kernel = trace.spec.kernel, .shape = evaluate(trace.spec).shape, .resources = {.registers = 32}};
    for (std::size_t k = 0; k < recorded.at("sm").size(); ++k)
        launch.blocks.push_back({recorded["startNs"][k], recorded["endNs"][k], recorded["sm"][k], recorded["sm"][k]});
    trace.operations.push_back({0, launch});
    return trace;
}

Trace madeUpTrace(const Shape& shape) {
    Trace trace{.device = preset("sim:t4"), .origin = Origin::Simulated};
    Launch launch{.kernel = "madeUp", .shape = shape, .resources = {.registers = 16}};
    const std::int64_t capacity =
        std::int64_t{trace.device.smCount} * occupancyOf(trace.device, launch.resources, shape).blocksPerSm;
    for (std::int64_t block = 0; block < shape.grid.volume(); ++block) {
        const auto sm = static_cast<int>(block % trace.device.smCount);
        launch.blocks.push_back({block / capacity * 1000, block / capacity * 1000 + 900, sm, sm});
    }
    trace.operations.push_back({0, launch});
    return trace;
}

} // namespace gg::test
