#include "core/run/kernel.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/compile/signature.h"
#include "core/detail/sites.h"
#include "core/device/occupancy.h"
#include "core/gpu/detail_probes.h"
#include "core/gpu/probes.h"
#include "core/ptx/parser.h"
#include "core/ptx/printer.h"

namespace gg {
namespace {

std::string kernelList(const std::vector<const ptx::Function*>& entries, std::string (*nameOf)(const std::string&)) {
    std::vector<std::string> names;
    names.reserve(entries.size());
    for (const auto* entry : entries) names.push_back(nameOf(entry->name));
    return join(names);
}

std::string chooseEntry(const ptx::Module& module, const LaunchSpec& spec, const std::string& instantiated) {
    const auto matches = entriesNamed(module, instantiated.empty() ? spec.kernel : instantiated);
    if (matches.size() == 1) return matches[0]->name;
    const std::string& file = spec.source.name;
    if (module.entries().empty())
        throw Refusal("{} has no __global__ function; for a template, name its arguments, as in --kernel 'reduce<int>'",
                      file);
    if (matches.empty())
        throw Refusal("{} has no kernel {}; it has {}", file, spec.kernel, kernelList(module.entries(), readableName));
    throw Refusal("choose one of the kernels in {} with --kernel: {}", file,
                  kernelList(matches, spec.kernel.empty() ? readableName : fullName));
}

bool anyMentions(const std::vector<const ptx::Function*>& functions, std::string_view name) {
    return std::ranges::any_of(functions, [&](const auto* function) { return ptx::mentions(*function, name); });
}

} // namespace

Kernel::Kernel(const LaunchSpec& spec, const Compiled& compiled, DeviceInfo device) : device_(std::move(device)) {
    module_ = ptx::parse(compiled.ptx);
    entry_ = chooseEntry(module_, spec, compiled.instantiated);
    name_ = readableName(entry_);
    plain_ = assemble(compiled.ptx, entry_, device_.compiledArchitecture());
    parameters_ = parametersOf(entry(), endingOf(spec.source.name) == ".ptx" ? "" : spec.source.text);

    const auto functions = module_.reachableFrom(entry());
    ptx::forEach<ptx::Variable>(module_.items, [&](const ptx::Variable& variable) {
        if (variable.space == ".const" && anyMentions(functions, variable.name))
            plain_.resources.constantBytes += variable.bytes();
        if (variable.space == ".global" && isName(variable.name)) image_.globals.push_back(variable.name);
    });
    SiteMap map = findSites(module_, entry());
    listing_ = std::move(map.listing);
    image_.sites = std::move(map.sites);
    image_.entry = entry_;
    image_.plain = device_.isPreset() ? compiled.ptx : plain_.cubin;
    image_.resources = plain_.resources;
    // Cooperative groups find the grid's barrier through this register, which only a cooperative launch sets.
    image_.isCooperative = anyMentions(functions, "%envreg2");
}

void Kernel::checkBounds(const Dim3& block) const {
    for (const auto& [directive, values] : entry().directives) {
        if (directive != ".maxntid" && directive != ".reqntid") continue;
        const auto axes = parseAxes(values);
        const Dim3 bound{std::stoll(axes[0]), std::stoll(axes[1]), std::stoll(axes[2])};
        if (directive == ".reqntid" && block != bound)
            throw Refusal("{} requires blocks of {}, not {}", name_, sizeText(bound), sizeText(block));
        if (block.volume() > bound.volume())
            throw Refusal("the block has {} threads, and the __launch_bounds__ of {} allow {}", grouped(block.volume()),
                          name_, grouped(bound.volume()));
    }
}

Kernel::Probed Kernel::probed(int dimensions, bool countsCycles) const {
    return probed_.get(fmt::format("{} {}", dimensions, countsCycles),
                       [&] { return assembleProbed(dimensions, countsCycles); });
}

KernelImage Kernel::detailed() const {
    const auto assembleDetailed = [&] {
        // With 64 registers any block can launch. A cooperative launch also needs all its blocks to fit as before.
        const int most =
            std::max(equivalentRegisters(device_, resources().registers).most, image_.isCooperative ? 32 : 64);
        const int architecture = device_.compiledArchitecture();
        Probed result{image_};
        result.image.probed =
            assemble(ptx::print(withDetailProbes(module_, entry_, architecture, most)), entry_, architecture).cubin;
        return result;
    };
    return probed_.get("detail", assembleDetailed).image;
}

Kernel::Probed Kernel::assembleProbed(int dimensions, bool countsCycles) const {
    ProbeOptions options{dimensions, countsCycles};
    const auto build = [&] {
        return assemble(ptx::print(withProbes(module_, entry_, options)), entry_, device_.compiledArchitecture());
    };
    // Any edit moves ptxas's register count, up or down, and either way could change how many blocks fit.
    const auto [least, most] = equivalentRegisters(device_, resources().registers);
    Assembled result = build();
    if (result.resources.registers < least || result.resources.registers > most) {
        options.maxRegisters = most;
        result = build();
    }
    if (result.resources.registers < least) {
        options.fillsRegisters = true;
        result = build();
    }

    KernelImage image = image_;
    image.probed = std::move(result.cubin);
    image.countsCycles = countsCycles;
    return {std::move(image), result.resources};
}

} // namespace gg
