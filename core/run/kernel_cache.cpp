#include "core/run/kernel_cache.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/device/presets.h"
#include "core/ptx/names.h"
#include "core/ptx/parser.h"
#include "core/source/source_text.h"

namespace gg {
namespace {

std::string instanceOf(const LaunchSpec& spec) { return spec.kernel.ends_with('>') ? spec.kernel : ""; }

/// All that the PTX depends on, but for the headers' contents.
std::string keyOf(const LaunchSpec& spec, const Evaluated& values, const DeviceInfo& device) {
    const bool isCuda = !spec.source.prebuilt && endingOf(spec.source.name) != ".ptx";
    return join({device.computeCapability(), instanceOf(spec), join(values.defines, "\n"), join(spec.includes, "\n"),
                 spec.source.folder / spec.source.name, isCuda ? withoutRemarks(spec.source.text) : spec.source.text,
                 spec.source.prebuilt ? spec.source.prebuilt->ptx : ""},
                std::string(1, '\0'));
}

} // namespace

DeviceInfo steppingDevice(const DeviceInfo& device) { return preset(presetLike(device)); }

void KernelCache::prepare(const Trace& trace, const std::stop_token& stop) {
    std::vector specs{trace.spec};
    for (const auto& variable : trace.spec.variables)
        for (const auto choice : variable.isMacro ? variable.choices : std::vector<std::int64_t>())
            specs.emplace_back(trace.spec).set(variable.name, std::to_string(choice));
    for (const auto& spec : specs) {
        try {
            if (stop.stop_requested()) return;
            const auto compiled = kernel(spec, evaluate(spec), trace.device);
            for (int dimensions = 1; dimensions <= 3 && !trace.device.isPreset(); ++dimensions)
                compiled->probed(dimensions, trace.launch().probes.usedCycles);
            if (!trace.device.isPreset()) compiled->detailed();
            if (compiled->needsHints()) compiled->disassembly();
        } catch (const std::exception&) {
            continue; // The run that needs this kernel will say why it cannot be had.
        }
    }
    try {
        if (!stop.stop_requested()) debugKernel(trace.spec, evaluate(trace.spec), steppingDevice(trace.device));
    } catch (const std::exception&) {
        return; // So will the Step page.
    }
}

Compiled KernelCache::compile(const LaunchSpec& spec, const Evaluated& values, const DeviceInfo& device,
                              bool keepsVariables) {
    const CompileOptions options{device.compiledArchitecture(), spec.includes, values.defines, instanceOf(spec),
                                 keepsVariables};
    return sources_.get((keepsVariables ? "-G " : "") + keyOf(spec, values, device),
                        [&] { return compileToPtx(spec.source, options); });
}

void KernelCache::adopt(const LaunchSpec& spec, const DeviceInfo& device, std::string ptx) {
    sources_.get(keyOf(spec, evaluate(spec), device), [&] { return Compiled{std::move(ptx)}; });
}

std::shared_ptr<const Kernel> KernelCache::kernel(const LaunchSpec& spec, const Evaluated& values,
                                                  const DeviceInfo& device) {
    return kernels_.get(fmt::format("{} {}\n{}", device.isPreset(), spec.kernel, keyOf(spec, values, device)),
                        [&] { return std::make_shared<const Kernel>(spec, compile(spec, values, device), device); });
}

std::shared_ptr<const DebugKernel> KernelCache::debugKernel(const LaunchSpec& spec, const Evaluated& values,
                                                            const DeviceInfo& device) {
    return debugKernels_.get(spec.kernel + '\n' + spec.source.text + keyOf(spec, values, device), [&] {
        return std::make_shared<const DebugKernel>(spec, compile(spec, values, device, true));
    });
}

KernelCache::Description KernelCache::describe(LaunchSpec spec, const DeviceInfo& device) {
    const Evaluated values = evaluate(spec);
    const auto templates = templateKernelsIn(isPython(spec.source) ? "" : codeOf(spec.source.text));
    const auto isOfTemplate = [](const std::string& name, const std::string& guessed) {
        return name.starts_with(guessed.substr(0, guessed.find('<') + 1));
    };
    const ptx::Module module = ptx::parse(compile(spec, values, device).ptx);
    Description found;
    for (const auto* entry : module.entries()) {
        const std::string name = readableName(entry->name);
        found.kernels.push_back(entriesNamed(module, name).size() == 1 && !name.ends_with('>') ? name
                                                                                               : fullName(entry->name));
        if (spec.kernel.ends_with('>') && entriesNamed(module, spec.kernel) == std::vector{entry})
            found.kernels.back() = spec.kernel;
    }
    for (const auto& guessed : templates)
        if (std::ranges::none_of(found.kernels, [&](const std::string& name) { return isOfTemplate(name, guessed); }))
            found.kernels.push_back(guessed);
    const bool isChosen = spec.kernel.ends_with('>') || entriesNamed(module, spec.kernel).size() == 1;
    if (!isChosen && !found.kernels.empty()) spec.kernel = found.kernels[0];
    found.kernel = spec.kernel;
    found.signature = kernel(spec, values, device)->signature();
    return found;
}

std::string KernelCache::recorderFor(const DeviceInfo& device) {
    if (device.isPreset()) return "";
    return recorders_.get(device.computeCapability(), [&] {
        const auto compiled = compileToPtx(Source::read(dataPath("kernels/recorder.cu")), {device.architecture()});
        return assemble(compiled.ptx, "", device.architecture()).cubin;
    });
}

} // namespace gg
