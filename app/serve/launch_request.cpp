#include "app/serve/launch_request.h"

#include "core/binding/binding.h"
#include "core/binding/misfits.h"
#include "core/capture/capture.h"
#include "core/device/limits.h"
#include "core/launch/snapshot.h"
#include "core/source/source_text.h"

namespace gg::serve {
namespace {

/// A source whose only kernel is a template over one type gets that of its first array, as PyTorch's dispatch does.
std::string kernelOf(const LaunchRequest& request) {
    if (!request.kernel.empty() || request.source.prebuilt || request.buffers.empty()) return request.kernel;
    const std::string code = codeOf(request.source.text);
    const auto templates = templateKernelsIn(code);
    const bool hasOneKernel = findWord(code, "__global__", findWord(code, "__global__") + 1) == std::string::npos;
    if (!hasOneKernel || templates.size() != 1 || !templates[0].ends_with("<float>")) return "";
    constexpr std::array types{"signed char", "unsigned char",      "short",  "unsigned short", "int",   "unsigned int",
                               "long long",   "unsigned long long", "__half", "__nv_bfloat16",  "float", "double"};
    return fmt::format("{}<{}>", templates[0].substr(0, templates[0].find('<')),
                       types.at(static_cast<std::size_t>(request.buffers[0].element)));
}

class SnapshotBuilder {
public:
    SnapshotBuilder(const LaunchRequest& request, const Kernel& kernel)
        : snapshot(kernel.parameters().size()), request_(request), parameters_(kernel.parameters()) {}

    Snapshot snapshot;

    void addBuffer(const LaunchRequest::Buffer& buffer, std::string contents) {
        const auto count = std::ssize(contents) / sizeOf(buffer.element);
        snapshot.push_back({.buffer = Contents{.element = buffer.element,
                                               .count = count,
                                               .data = std::move(contents),
                                               .shape = buffer.shape.size() > 1 ? buffer.shape : Shapeless()},
                            .role = BoundArgument::Role::Pointee,
                            .isUnset = buffer.isUnset});
    }

    void bind(std::size_t position) {
        const LaunchRequest::Argument& given = request_.arguments[position];
        const Parameter& parameter = parameters_[position];
        BoundArgument& argument = snapshot[position];
        argument.name = parameter.name;
        if (given.pointer && given.tensorMap) {
            if (const auto why = given.tensorMap->misfit(); !why.empty())
                throw Refusal("{} cannot be a tensor map, because {}", parameter.name, why);
            argument.scalar = given.tensorMap->bytes();
            point(argument, *given.pointer, parameter.name);
        } else if (given.pointer) {
            if (parameter.kind == Parameter::Kind::Scalar || parameter.bytes != 8)
                throw Refusal("{} has the type {}, but it is given an array", parameter.name, parameter.type);
            argument.scalar.resize(8);
            const Contents& buffer = point(argument, *given.pointer, parameter.name);
            if (givesResultsOfCuda() && !typeMisfit(parameter.name, buffer, parameter).empty())
                throw Refusal("{} has the type {}, which points to {}, but its array holds {}; convert the array first",
                              parameter.name, parameter.type, nameOf(parameter.pointee.value()),
                              nameOf(buffer.element));
        } else if (!given.number.empty()) {
            argument.scalar = bytesOfNumber(given.number, parameter);
        } else {
            argument.scalar.assign(given.bytes.begin(), given.bytes.end());
            // The driver takes as many bytes as the parameter has, which is how CuPy gives an int a Python number.
            const bool mayBeCut = !request_.givesResults && !request_.source.prebuilt;
            if (mayBeCut && std::ssize(argument.scalar) > parameter.bytes) argument.scalar.resize(parameter.bytes);
            if (std::ssize(argument.scalar) != parameter.bytes)
                throw Refusal("{} has {}, but it is given {}", parameter.name, counted(parameter.bytes, "byte"),
                              given.bytes.size());
        }
    }

    void followPointersIn(std::size_t buffer) {
        BoundArgument& table = snapshot[parameters_.size() + buffer];
        for (const auto& pointer : request_.buffers[buffer].pointers)
            point(table, pointer, fmt::format("{}.{}", table.name, pointer.at / 8));
    }

private:
    using Shapeless = std::vector<std::int64_t>;

    bool givesResultsOfCuda() const { return request_.givesResults && !request_.source.prebuilt; }

    const Contents& point(BoundArgument& holder, const LaunchRequest::Pointer& pointer, const std::string& name) {
        const std::int64_t position = std::ssize(parameters_) + pointer.buffer;
        BoundArgument& target = snapshot.at(position);
        if (target.name.empty()) target.name = name;
        holder.pointers.push_back({pointer.at, position, pointer.offset});
        return target.buffer.value();
    }

    static std::string bytesOfNumber(const std::string& number, const Parameter& parameter) {
        if (parameter.kind == Parameter::Kind::Pointer && number != "0")
            throw Refusal("{} has the type {}, but it is given a number; give an array", parameter.name,
                          parameter.type);
        if (parameter.kind == Parameter::Kind::Aggregate)
            throw Refusal("{} has the type {}, but it is given a number; give a NumPy record or bytes", parameter.name,
                          parameter.type);
        std::vector<std::string> misfits;
        const auto bound = bindArguments({.arguments = {{"", number}}}, {}, {parameter}, {}, &misfits);
        if (!misfits.empty())
            throw Refusal("{} has the type {}, which cannot hold {}", parameter.name, parameter.type, number);
        return bound.at(0).scalar;
    }

    const LaunchRequest& request_;
    const std::vector<Parameter>& parameters_;
};

void checkKernel(const LaunchRequest& request, const Kernel& kernel) {
    std::vector<std::string> names;
    for (const Parameter& parameter : kernel.parameters()) names.push_back(parameter.name);
    if (names.size() != request.arguments.size())
        throw Refusal("{}({}) takes {}, but it is given {}", kernel.name(), join(names),
                      counted(std::ssize(names), "argument"), request.arguments.size());
    if (!request.givesResults && !request.source.prebuilt && !kernel.signature().variables.empty())
        throw Refusal("it uses the variable {}, whose value Gridglass cannot see",
                      kernel.signature().variables[0].name);
}

} // namespace

LaunchSpec specOf(const LaunchRequest& request, std::vector<std::string> contents, KernelCache& kernels,
                  const DeviceInfo& device) {
    LaunchSpec spec{.source = request.source,
                    .kernel = kernelOf(request),
                    .includes = request.includes,
                    .defines = request.defines};
    spec.source.folder = request.folder;
    const auto sizeOf = [](const auto& axes) { return Dim3{axes[0], axes[1], axes[2]}; };
    const Shape shape{sizeOf(request.grid), sizeOf(request.block), request.shared, sizeOf(request.cluster)};
    checkShape(shape);
    takeShape(spec, shape);
    const auto kernel = kernels.kernel(spec, evaluate(spec), device);
    checkKernel(request, *kernel);

    SnapshotBuilder builder(request, *kernel);
    for (std::size_t k = 0; k < request.buffers.size(); ++k)
        builder.addBuffer(request.buffers[k], std::move(contents.at(k)));
    for (std::size_t k = 0; k < request.arguments.size(); ++k) builder.bind(k);
    for (std::size_t k = 0; k < request.buffers.size(); ++k) builder.followPointersIn(k);
    findReadOnly(builder.snapshot, kernel->parameters());
    checkSnapshot(builder.snapshot);
    spec.captured = std::make_shared<const Snapshot>(std::move(builder.snapshot));
    return spec;
}

} // namespace gg::serve
