#include "core/run/bound_launch.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/binding/binding.h"
#include "core/binding/expectation.h"
#include "core/device/limits.h"

namespace gg {
namespace {

void checkSameParameters(const Kernel& own, const Kernel& reference) {
    const auto typesOf = [](const Kernel& kernel) {
        std::vector<std::string> types;
        for (const Parameter& parameter : kernel.parameters()) types.push_back(parameter.type);
        return join(types);
    };
    const auto isAlike = [](const Parameter& a, const Parameter& b) {
        return a.kind == b.kind && a.bytes == b.bytes && isReal(a.element) == isReal(b.element);
    };
    if (!std::ranges::equal(own.parameters(), reference.parameters(), isAlike))
        throw Refusal("it takes ({}), and {} takes ({})", typesOf(reference), own.name(), typesOf(own));
}

} // namespace

BoundLaunch::BoundLaunch(KernelCache& kernels, LaunchSpec launch, DeviceInfo target)
    : spec(std::move(launch)), device(std::move(target)), values(evaluate(spec)) {
    checkShape(values.shape);
    compile(kernels);
    arguments = bindArguments(spec, values.scope, kernel->parameters(), kernel->signature().variables, &notes);
    if (!kernel->note().empty()) notes.push_back(kernel->note());
}

void BoundLaunch::compile(KernelCache& kernels) {
    kernel = kernels.kernel(spec, values, device);
    kernel->checkBounds(values.shape.block);
    values.shape.cluster = kernel->clusterFor(evaluate(spec).shape.cluster);
    checkShape(values.shape);
    checkFit(device, kernel->resources(), values.shape);
}

std::optional<BoundLaunch> BoundLaunch::reference(KernelCache& kernels, const Expectation& expectation) const {
    const auto named = referenceOf(expectation);
    if (!named) return std::nullopt;
    BoundLaunch other = *this;
    try {
        if (!named->file.empty()) other.spec.source = Source::read(named->file);
        other.spec.kernel = named->kernel;
        if (named->kernel.empty() && kernels.describe(other.spec, device).kernels.size() > 1)
            other.spec.kernel = kernel->name();
        other.compile(kernels);
        checkSameParameters(*kernel, *other.kernel);
    } catch (const Refusal& refusal) {
        throw Refusal("the reference for {} cannot run: {}", expectation.buffer, refusal.what());
    }
    for (std::size_t k = 0; k < kernel->parameters().size(); ++k)
        other.arguments[k].mayBeWritten = other.arguments[k].mayBeWritten || other.kernel->parameters()[k].mayBeWritten;
    for (BoundArgument& argument : other.arguments) argument.expected.reset();
    return other;
}

} // namespace gg
