#include "core/run/kernel.h"

#include "core/base/error.h"
#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/compile/clean_text.h"
#include "core/compile/probe_library.h"
#include "core/detail/sites.h"
#include "core/device/occupancy.h"
#include "core/machine/hints.h"
#include "core/probes/block_probes.h"
#include "core/probes/detail_probes.h"
#include "core/ptx/launches.h"
#include "core/ptx/names.h"
#include "core/ptx/parser.h"
#include "core/ptx/printer.h"
#include "core/source/signature.h"
#include "core/source/source_text.h"
#include "core/trace/trace.h"

namespace gg {
namespace {

std::string kernelList(const std::vector<const ptx::Function*>& entries, std::string (*nameOf)(const std::string&)) {
    std::vector<std::string> names;
    names.reserve(entries.size());
    for (const auto* entry : entries) names.push_back(nameOf(entry->name));
    return join(names);
}

/// PTX also serves later GPUs, unless it is for one chip alone, as sm_90a is.
void checkTarget(const ptx::Module& module, const Prebuilt& built, const DeviceInfo& device) {
    ptx::forEach<ptx::Directive>(module.items, [&](const ptx::Directive& directive) {
        const auto target =
            directive.name == ".target" ? Regex(R"(sm_(\d{2,3})(a?))").find(directive.rest) : std::nullopt;
        const int later = target ? device.compiledArchitecture() - std::stoi(target->at(1)) : 0;
        if (later < 0 || (later > 0 && !target->at(2).empty()))
            throw Refusal(
                "{} compiled this kernel for {}, which the {} cannot run; run the script again on that device",
                built.compiler, target->at(0), device.name);
    });
}

} // namespace

std::string chooseEntry(const ptx::Module& module, const LaunchSpec& spec, const std::string& instantiated) {
    const auto matches = entriesNamed(module, instantiated.empty() ? spec.kernel : instantiated);
    if (matches.size() == 1) return matches[0]->name;
    const std::string& file = spec.source.name;
    const auto templates = templateKernelsIn(codeOf(spec.source.text));
    if (module.entries().empty() && !templates.empty())
        throw Refusal("the kernel in {} is a template; name its arguments, as in --kernel '{}'", file, templates[0]);
    if (module.entries().empty())
        throw Refusal("{} has no __global__ function; for a template, name its arguments, as in --kernel 'reduce<int>'",
                      file);
    if (matches.empty())
        throw Refusal("{} has no kernel {}; it has {}", file, spec.kernel, kernelList(module.entries(), readableName));
    throw Refusal("choose one of the kernels in {} with --kernel: {}", file,
                  kernelList(matches, spec.kernel.empty() ? readableName : fullName));
}

Kernel::Kernel(const LaunchSpec& spec, const Compiled& compiled, DeviceInfo device) : device_(std::move(device)) {
    module_ = ptx::parse(compiled.ptx);
    entry_ = chooseEntry(module_, spec, compiled.instantiated);
    name_ = shortName(entry_);
    note_ = compiled.note;
    if (ptx::callsDeviceRuntime(module_.reachableFrom(entry())))
        throw Refusal("{} launches kernels or calls CUDA's runtime, which works only in a whole program; give it a "
                      "main() and use `gridglass capture`",
                      name_);
    if (spec.source.prebuilt) checkTarget(module_, *spec.source.prebuilt, device_);
    plain_ = assemble(compiled.ptx, entry_, device_.compiledArchitecture());
    image_.resources = plain_.resources.at(entry_);

    std::string text;
    if (endingOf(spec.source.name) != ".ptx" && !spec.source.prebuilt) {
        const std::string file = sourceFileOf(module_, entry());
        text = compilableText(spec.source);
        // A library's header is not at hand, so only its name is kept. The endings are compared, because nvcc may have
        // been given another name for the source.
        if (endingOf(file) != endingOf(spec.source.name) && !file.empty()) header_ = Source{file};
        for (const Source& header : headersOf(spec.source, spec.includes)) {
            text += "\n" + compilableText(header);
            if (header.name == file && file != spec.source.name) header_ = header;
        }
    }
    signature_ = signatureOf(module_, entry(), text);
    if (spec.source.prebuilt) takeParameters(signature_, *spec.source.prebuilt);

    const auto functions = module_.reachableFrom(entry());
    ptx::forEach<ptx::Variable>(module_.items, [&](const ptx::Variable& variable) {
        if (variable.space == ".const" && ptx::mentions(functions, variable.name))
            image_.resources.constantBytes += variable.bytes();
        if (variable.space != ".shared" && isName(variable.name)) image_.globals.push_back(variable.name);
    });
    map_ = findSites(module_, entry());
    image_.sites = map_.sites;
    image_.entry = entry_;
    image_.plain = device_.isPreset() ? compiled.ptx : plain_.cubin;
    // Cooperative groups find the grid's barrier through this register, which only a cooperative launch sets.
    image_.isCooperative = ptx::mentions(functions, "%envreg2");
    disassembly_ = std::async(std::launch::deferred, [this, text = compiled.ptx] {
        return disassemble(plain_.cubin, text, entry_, map_, resources().spillBytes);
    });
}

void Kernel::giveMachineCodeTo(Launch& launch) const {
    launch.machineCode = disassembly().code;
    launch.whyNoMachineCode = disassembly().whyNone;
}

bool Kernel::needsHints() const { return device_.isPreset() && gg::needsHints(map_.sites, resources().spillBytes); }

void Kernel::checkBounds(const Dim3& block) const {
    const auto& bound = signature_.blockBound;
    if (bound && signature_.requiresBound && block != bound)
        throw Refusal("{} requires blocks of {}, not {}", name_, sizeText(*bound), sizeText(block));
    if (bound && block.volume() > bound->volume())
        throw Refusal("the block has {} threads, and the __launch_bounds__ of {} allow {}", grouped(block.volume()),
                      name_, grouped(bound->volume()));
}

Dim3 Kernel::clusterFor(const Dim3& given) const {
    const auto& own = signature_.cluster;
    if (own && given != Dim3() && given != own)
        throw Refusal("the __cluster_dims__ of {} require clusters of {}, not {}", name_, sizeText(*own),
                      sizeText(given));
    if (!own && given == Dim3() && entry().needsClusters())
        throw Refusal("{} runs only in clusters, and leaves their size to its launch; give one of at least 2 blocks",
                      name_);
    if (const auto most = entry().mostClusterBlocks(); most && given.volume() > *most)
        throw Refusal("the cluster has {} blocks, and the __launch_bounds__ of {} allow {}", given.volume(), name_,
                      *most);
    return own.value_or(given);
}

Kernel::Probed Kernel::probed(int dimensions, bool countsCycles) const {
    return probed_.get(fmt::format("{} {}", dimensions, countsCycles), [&] {
        Assembled assembled = assembleProbed(module_, plain_, device_, {dimensions, countsCycles});
        Probed result{image_, assembled.resources.at(entry_)};
        result.image.probed = std::move(assembled.cubin);
        result.image.countsCycles = countsCycles;
        return result;
    });
}

KernelImage Kernel::detailed() const {
    const auto assembleDetailed = [&] {
        // With 64 registers any block can launch. A cooperative launch also needs all its blocks to fit as before.
        const int most =
            std::max(equivalentRegisters(device_, resources().registers).most, image_.isCooperative ? 32 : 64);
        const int architecture = device_.compiledArchitecture();
        Probed result{image_};
        result.image.probed =
            assemble(ptx::print(withDetailProbes(module_, entry_, detailProbeLibrary(architecture), most)), entry_,
                     architecture)
                .cubin;
        return result;
    };
    return probed_.get("detail", assembleDetailed).image;
}

} // namespace gg
