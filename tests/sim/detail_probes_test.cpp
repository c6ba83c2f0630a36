#include "core/binding/binding.h"
#include "core/compile/compiler.h"
#include "core/compile/probe_library.h"
#include "core/device/presets.h"
#include "core/probes/detail_probes.h"
#include "core/probes/detail_recorder.h"
#include "core/ptx/parser.h"
#include "core/ptx/printer.h"
#include "core/run/kernel.h"
#include "core/sim/sim_device.h"
#include "tests/devices/device_under_test.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

/// What a GPU would record: the kernel with its detail probes, run as any other kernel is.
Detail probedDetailOf(const LaunchSpec& spec, const DetailOptions& options) {
    const auto device = openSimulator(preset(defaultPreset));
    const Evaluated values = evaluate(spec);
    const Compiled compiled = compileToPtx(spec.source, {90});
    const Kernel kernel(spec, compiled, device->info());
    KernelImage image = kernel.image();
    image.plain = ptx::print(withDetailProbes(ptx::parse(compiled.ptx), image.entry, detailProbeLibrary(90), 64));

    const auto bytesOf = [](const char* pointer) {
        return std::string(reinterpret_cast<const char*>(&pointer), sizeof pointer);
    };
    std::vector<Memory> memories;
    std::vector<Texture> textures;
    std::vector<TracedBuffer> buffers;
    std::vector<std::string> parameters;
    for (const auto& argument : bindArguments(spec, values.scope, kernel.parameters())) {
        parameters.push_back(argument.scalar);
        if (!argument.buffer) continue;
        const Memory& memory = memories.emplace_back(device->allocate(argument.buffer->bytes(), argument.name));
        argument.buffer->writeTo(device->hostView(memory).bytes());
        buffers.push_back(
            {memory.pointer.get(), argument.buffer->bytes(), static_cast<int>(sizeOf(argument.buffer->element))});
        parameters.back() = bytesOf(memory.pointer.get());
        if (!argument.texture) continue;
        buffers.back().texture = argument.texture;
        buffers.back().handle =
            textures.emplace_back(device->createTexture(*argument.texture, memory.pointer.get())).handle;
        parameters.back() = bytesOf(std::bit_cast<const char*>(buffers.back().handle));
    }
    Detail detail =
        DetailRecorder(*device).record(image.sites.size(), values.shape, options, buffers, [&](char* state) {
            parameters.push_back(bytesOf(state));
            device->record(image, values.shape, parameters, {.threads = 1}, {[] {}, [](const Progress&) {}});
        });
    detail.sites = image.sites;
    return detail;
}

} // namespace

TEST_CASE("The detail probes record what the interpreter sees") {
    auto specs = contrastingCases();
    specs.insert(specs.end(),
                 {tiles("throughFragments", "64"), tiles("throughCopies", "72"),
                  fetches("fetch", "texture(i32[40]:i, channels=2)", {}),
                  fetches("along", "texture(f32[8]:i, width=8, linear, normalized, mirror)", {"-1.3", "0.11"}),
                  fetches("along", "texture(f32[8]:i, width=8, normalized, wrap)", {"-1.3", "0.11"}),
                  fetches("plane", "texture(f32[32]:i, width=8, height=4, linear, border)", {"0.25"}),
                  fetches("volume", "texture(f32[24]:i, width=2, height=3, depth=4)", {})});
    for (const auto& spec : specs) {
        CAPTURE(spec.kernel);
        const Detail seen = detailOf(spec, {{}, ElementId{0, 5}});
        DetailOptions options{{}, seen.watched};
        for (const auto& block : seen.blocks) options.blocks.push_back(block.block);
        checkSameRecords(probedDetailOf(spec, options), seen);
    }
}

TEST_CASE("No probe stands within a call, whose values it would overwrite on a GPU") {
    const auto module = ptx::parse(compileToPtx(awkward("recurse", "1", "1", {}).source, {90}).ptx);
    const std::string text = ptx::print(withDetailProbes(module, "_Z7recursePi", detailProbeLibrary(90), 64));
    int calls = 0;
    for (auto at = text.find("[param0"); at != std::string::npos; at = text.find("[param0", at + 1), ++calls)
        CHECK(std::min(text.find("[retval0", at), text.find('}', at)) < text.find("gg_", at));
    CHECK(calls >= 3);
}

TEST_CASE("The detail probes assemble for the oldest and the newest GPU") {
    const DeviceInfo device = preset(GENERATE("sim:t4", "sim:rtx5090"));
    const auto spec = contrastingCases().back();
    const Kernel kernel(spec, compileToPtx(spec.source, {device.compiledArchitecture()}), device);
    CHECK(kernel.detailed().probed.starts_with("\177ELF"));
}

} // namespace gg::test
