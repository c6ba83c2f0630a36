#include "core/worker/executor.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/sim/sim_device.h"
#include "core/worker/buffer_map.h"

#include <unistd.h>

#include <cstring>

namespace gg {
namespace {

/// The driver prints "file:7: function: block: [0,0,0], thread: [1,0,0] Assertion `x` failed." for each thread.
Finding findingOf(const KernelFault& fault, std::string_view output) {
    Finding finding = fault.finding;
    const auto failure = output.find("] Assertion `");
    if (finding.kind != FindingKind::Assert || failure == std::string_view::npos) return finding;
    const auto start = output.rfind('\n', failure) + 1;
    const std::string line(output.substr(start, std::min<std::size_t>(output.find('\n', failure) - start, 2000)));
    static const Regex pattern(R"(:(\d{1,9}): .*block: \[(.*)\], thread: \[(.*)\] Assertion `(.*)` failed)");
    if (const auto match = pattern.find(line)) {
        finding.line = std::stoi(match->at(1));
        finding.message = i18n("assert({}) failed on line {}, in thread ({}) of block ({}).", match->at(4),
                               finding.line, match->at(3), match->at(2));
    }
    return finding;
}

} // namespace

protocol::RunResult Executor::run(const protocol::Run& request, const std::function<void(const Progress&)>& progress) {
    checkRoom(request.arguments);
    output_.clear();
    protocol::RunResult result;
    try {
        const auto parameters = copyIn(request.arguments, result);
        const RecordHooks hooks{[&] { restore(request.arguments); }, progress, tracedBuffers(request),
                                variablesOf(request.arguments)};
        result.recording = device_->record(request.kernel, request.shape, parameters, request.options, hooks);
        copyOut(request.arguments, result);
        if (result.recording.detail) mapBuffers(request, hooks.buffers, result);
    } catch (const KernelFault& fault) {
        result.fault = findingOf(fault, output_.text());
        result.recording.hazards = fault.before.hazards;
    }
    result.output = output_.text();
    return result;
}

steps::Answer Executor::step(const protocol::Step& request, const std::function<void(const Progress&)>& progress) {
    auto* simulator = dynamic_cast<SteppingDevice*>(device_.get());
    if (!simulator) throw Refusal("only the simulator records steps");
    const protocol::Run& launch = request.launch;
    checkRoom(launch.arguments);
    protocol::RunResult unused;
    const auto parameters = copyIn(launch.arguments, unused);
    const RecordHooks hooks{[&] { restore(launch.arguments); }, progress, tracedBuffers(launch),
                            variablesOf(launch.arguments)};
    return simulator->step(launch.kernel, launch.shape, parameters, request.request, launch.options, hooks);
}

void Executor::checkRoom(const std::vector<BoundArgument>& arguments) const {
    const bool isSimulated = device_->info().isPreset();
    std::int64_t onDevice = 0;
    std::int64_t onHost = 0;
    for (const auto& argument : arguments) {
        const std::int64_t bytes = argument.buffer ? argument.buffer->bytes() : 0;
        onDevice += bytes * (argument.mayBeWritten && !isSimulated ? 2 : 1);
        onHost += bytes * (1 + int{(argument.mayBeWritten && !isSimulated) || argument.dump} +
                           int{argument.expected.has_value()});
    }
    const auto check = [](std::int64_t needed, std::int64_t present, std::string_view place) {
        if (needed > present)
            throw Refusal("the buffers and their copies need {}, and {} has {}", bytesText(needed), place,
                          bytesText(present));
    };
    check(onDevice, device_->info().memoryBytes, i18n("the {}", device_->info().name));
    check(onHost, ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE), translated("this computer"));
}

void Executor::reserve(HostCopy& copy, std::size_t bytes) {
    if (copy.memory.size >= bytes) return;
    copy = {};
    copy.memory = device_->allocatePinned(bytes + std::min<std::size_t>(bytes, 64 << 20));
}

void Executor::fill(HostCopy& copy, const Contents& contents) {
    if (copy.contents == contents) return;
    copy.contents.reset(); // In case the fill is refused half way
    reserve(copy, contents.bytes());
    contents.writeTo(copy.memory.bytes());
    copy.contents = contents;
}

void Executor::allocate(Buffer& buffer, const BoundArgument& argument) {
    const auto bytes = static_cast<std::size_t>(argument.buffer.value().bytes());
    if (std::exchange(buffer.name, argument.name) != argument.name || buffer.working.size != bytes) {
        if (buffer.isInPlace) buffer.input = buffer.result = {};
        buffer.working = buffer.pristine = {};
        buffer.working = device_->allocate(bytes, argument.name);
        const Memory view = device_->hostView(buffer.working);
        buffer.isInPlace = view.size > 0;
        if (buffer.isInPlace) buffer.input = buffer.result = {view, {}};
    }
    if (!argument.mayBeWritten || buffer.isInPlace)
        buffer.pristine = {};
    else if (buffer.pristine.size == 0)
        buffer.pristine = device_->allocate(bytes, argument.name);
}

bool Executor::fillInput(Buffer& buffer, const BoundArgument& argument) {
    const bool isNew = buffer.input.contents != argument.buffer;
    const Contents& contents = argument.buffer.value();
    constexpr std::int64_t mostKeptBytes = 16 << 20;
    if (buffer.isInPlace && argument.mayBeWritten && !contents.fill.empty() && contents.bytes() <= mostKeptBytes) {
        fill(buffer.original, contents);
        std::memcpy(buffer.input.memory.pointer.get(), buffer.original.memory.pointer.get(), contents.bytes());
    } else {
        fill(buffer.input, contents);
    }
    link(argument, buffer.input.memory.bytes());
    if (buffer.isInPlace && argument.mayBeWritten) buffer.input.contents.reset();
    return isNew;
}

void Executor::link(const BoundArgument& argument, std::span<char> bytes) const {
    for (const auto& [at, target, offset] : argument.pointers) {
        const std::uint64_t value = buffers_[target].asArgument() + offset;
        std::memcpy(&bytes[at], &value, sizeof value);
        const std::string_view captured = argument.buffer ? argument.buffer->data : argument.scalar;
        if (auto map = TensorMap::in(captured.substr(std::min<std::size_t>(at, captured.size())))) {
            map->address = value;
            std::ranges::copy(device_->encode(*map), &bytes[at]);
        }
    }
}

std::map<std::string, std::string> Executor::variablesOf(const std::vector<BoundArgument>& arguments) const {
    std::map<std::string, std::string> variables;
    for (const auto& argument : arguments)
        if (argument.role == BoundArgument::Role::Variable) link(argument, variables[argument.name] = argument.scalar);
    return variables;
}

void Executor::restore(const std::vector<BoundArgument>& arguments) {
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        Buffer& buffer = buffers_[k];
        if (buffer.isInPlace) fillInput(buffer, arguments[k]);
        if (buffer.pristine.size == 0) continue;
        device_->copy(buffer.working.pointer.get(), buffer.pristine.pointer.get(), buffer.pristine.size);
        buffer.texture.reload();
    }
    output_.clear();
}

std::vector<std::string> Executor::copyIn(const std::vector<BoundArgument>& arguments, protocol::RunResult& result) {
    // The simulator's addresses follow the order of allocation, and must not depend on the launches before.
    if (!std::ranges::equal(buffers_, arguments, [](const Buffer& buffer, const BoundArgument& argument) {
            return (buffer.working.size > 0) == argument.buffer.has_value();
        }))
        buffers_.clear();
    buffers_.resize(arguments.size());
    for (auto& buffer : buffers_) buffer.texture = {};
    for (std::size_t k = 0; k < arguments.size(); ++k)
        if (arguments[k].buffer) allocate(buffers_[k], arguments[k]);

    for (std::size_t k = 0; k < arguments.size(); ++k) {
        const BoundArgument& argument = arguments[k];
        if (!argument.buffer) continue;
        Buffer& buffer = buffers_[k];
        const bool isNew = fillInput(buffer, argument);
        const auto bytes = argument.buffer->bytes();
        char* address = buffer.working.pointer.get();
        // What the CPU has just written is in its caches, from which PCIe takes it five to ten times more slowly.
        if (isNew) device_->copy(address, buffer.input.memory.pointer.get(), bytes);
        result.copies.push_back({Direction::HostToDevice, argument.name, bytes,
                                 device_->copy(address, buffer.input.memory.pointer.get(), bytes)});
        if (buffer.pristine.size > 0) device_->copy(buffer.pristine.pointer.get(), address, bytes);
        if (argument.texture) buffer.texture = device_->createTexture(*argument.texture, address);
    }

    std::vector<std::string> parameters;
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        if (arguments[k].role != BoundArgument::Role::Parameter) continue;
        const std::uint64_t value = buffers_[k].asArgument();
        if (arguments[k].buffer)
            parameters.emplace_back(reinterpret_cast<const char*>(&value), sizeof value);
        else
            link(arguments[k], parameters.emplace_back(arguments[k].scalar));
    }
    return parameters;
}

std::vector<TracedBuffer> Executor::tracedBuffers(const protocol::Run& request) {
    std::vector<TracedBuffer> traced;
    for (std::size_t k = 0; k < request.arguments.size(); ++k) {
        const auto& contents = request.arguments[k].buffer;
        if (!contents) continue;
        Buffer& buffer = buffers_[k];
        const std::size_t counts =
            request.options.detail && contents->count <= mostCountedElements ? 2 * contents->count : 0;
        reserve(buffer.uses, counts * sizeof(std::uint32_t));
        traced.push_back({buffer.working.pointer.get(),
                          contents->bytes(),
                          static_cast<int>(sizeOf(contents->element)),
                          request.arguments[k].mayBeWritten,
                          {reinterpret_cast<std::uint32_t*>(buffer.uses.memory.pointer.get()), counts},
                          request.arguments[k].isUnset,
                          request.arguments[k].texture,
                          buffer.texture.handle});
    }
    return traced;
}

void Executor::mapBuffers(const protocol::Run& request, const std::vector<TracedBuffer>& traced,
                          protocol::RunResult& result) const {
    std::vector<BufferState> states;
    for (std::size_t k = 0; k < request.arguments.size(); ++k) {
        const BoundArgument& argument = request.arguments[k];
        if (!argument.buffer) continue;
        const auto bytesOf = [&](const HostCopy& copy) { return copy.memory.bytes().first(argument.buffer->bytes()); };
        const bool isWrong = std::ranges::any_of(result.verdicts, [&](const Verdict& verdict) {
            return verdict.buffer == argument.name && verdict.wrong > 0;
        });
        states.push_back({argument, bytesOf(argument.mayBeWritten ? buffers_[k].result : buffers_[k].input),
                          isWrong ? bytesOf(buffers_[k].expected) : std::span<char>(), traced[states.size()].uses});
    }
    Detail& detail = result.recording.detail.value();
    detail.sites = request.kernel.sites;
    detail.watched = request.options.detail.value().watched;
    gg::mapBuffers(detail, states, request.arguments, request.shape);
}

void Executor::copyOut(const std::vector<BoundArgument>& arguments, protocol::RunResult& result) {
    result.dumps.resize(arguments.size());
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        const BoundArgument& argument = arguments[k];
        if (!argument.buffer || !(argument.mayBeWritten || argument.dump || argument.expected)) continue;
        Buffer& buffer = buffers_[k];
        const auto bytes = argument.buffer->bytes();
        reserve(buffer.result, bytes);
        buffer.texture.readBack();
        const auto got = buffer.result.memory.bytes().first(bytes);
        result.copies.push_back({Direction::DeviceToHost, argument.name, bytes,
                                 device_->copy(got.data(), buffer.working.pointer.get(), bytes)});
        if (argument.dump) result.dumps[k].assign(got.begin(), got.end());
        if (!argument.expected || result.recording.sampledBlocks > 0) continue;
        fill(buffer.expected, *argument.expected);
        result.verdicts.push_back(compareElements(argument.buffer->element, got,
                                                  buffer.expected.memory.bytes().first(bytes), argument.tolerance));
        result.verdicts.back().buffer = argument.name;
    }
}

} // namespace gg
