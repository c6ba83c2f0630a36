#pragma once

#include "core/protocol/messages.h"
#include "core/worker/printed_output.h"

namespace gg {

/// Takes a launch through the three steps of a CUDA program: copy in, launch, copy out. Buffers outlive the run, so
/// moving a slider that leaves them alone costs no allocation and no filling.
class Executor {
public:
    Executor(std::unique_ptr<Device> device, const PrintedOutput& output)
        : device_(std::move(device)), output_(output) {}

    protocol::RunResult run(const protocol::Run& request, const std::function<void(const Progress&)>& progress);

    steps::Answer step(const protocol::Step& request, const std::function<void(const Progress&)>& progress);

private:
    /// Host memory that holds given contents, and only ever grows: pinning is slow.
    struct HostCopy {
        Memory memory;
        std::optional<Contents> contents;
    };
    struct Buffer {
        std::string name;
        HostCopy input, expected, result, uses;
        HostCopy original; ///< Of a small input in place that the kernel may change, since copying beats filling
        Memory working;
        Memory pristine; ///< A second copy of the input, from which a buffer that the kernel may change is restored
        bool isInPlace = false; ///< The device's memory is the host's, so `input` and `result` are `working` itself
        Texture texture;

        /// What the kernel gets: the texture's handle, or else the address.
        std::uint64_t asArgument() const {
            return texture.handle != 0 ? texture.handle : std::bit_cast<std::uint64_t>(working.pointer.get());
        }
    };

    void checkRoom(const std::vector<BoundArgument>& arguments) const;
    void allocate(Buffer& buffer, const BoundArgument& argument);
    void reserve(HostCopy& copy, std::size_t bytes);
    void fill(HostCopy& copy, const Contents& contents);
    /// Returns whether the contents were written anew.
    bool fillInput(Buffer& buffer, const BoundArgument& argument);
    void link(const BoundArgument& argument, std::span<char> bytes) const;
    void restore(const std::vector<BoundArgument>& arguments);
    std::vector<std::string> copyIn(const std::vector<BoundArgument>& arguments, protocol::RunResult& result);
    std::map<std::string, std::string> variablesOf(const std::vector<BoundArgument>& arguments) const;
    std::vector<TracedBuffer> tracedBuffers(const protocol::Run& request);
    void mapBuffers(const protocol::Run& request, const std::vector<TracedBuffer>& traced,
                    protocol::RunResult& result) const;
    void copyOut(const std::vector<BoundArgument>& arguments, protocol::RunResult& result);

    std::unique_ptr<Device> device_;
    const PrintedOutput& output_;
    std::vector<Buffer> buffers_; ///< By the argument's position
};

} // namespace gg
