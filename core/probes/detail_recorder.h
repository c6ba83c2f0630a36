#pragma once

#include "core/device/device.h"

namespace gg {

/// Sets up the memory that the detail probes fill, and reads it back. It keeps that memory between runs.
class DetailRecorder {
public:
    explicit DetailRecorder(Device& device) : device_(device) {}

    /// `launch` runs the probed kernel once, with the given value for its last parameter.
    Detail record(std::size_t sites, const Shape& shape, const DetailOptions& options,
                  std::span<const TracedBuffer> buffers, const std::function<void(char* state)>& launch);

private:
    template <class T> std::vector<T> read(const T* from, std::size_t count) const;

    Device& device_;
    Memory memory_;
};

} // namespace gg
