#pragma once

#include "core/numerics/matrix.h"
#include "core/runtime/libraries/request.h"
#include "core/runtime/library_work.h"

namespace gg::runtime::libraries {

using numerics::Matrix;
using numerics::NumberType;
using numerics::Scalar;

/// Such as alpha. One that lies on the device is known only when the work runs.
struct Factor {
    Scalar known;
    std::optional<Matrix> onDevice;

    Scalar operator()() const { return onDevice ? onDevice->at() : known; }
    bool isKnownToCount() const { return known != 0.0; }
};

/// A library's call that the CPU does in place of a simulated GPU. It gathers what the call uses, and then queues it.
class CpuWork {
public:
    CpuWork(Request& request, cudaStream_t stream) : request_(request), stream_(stream) {}

    /// These check that a matrix lies in memory which the GPU can reach, and return where the CPU finds it.
    Matrix read(const Matrix& matrix, const char* role) { return use(matrix, role, true, false); }
    Matrix write(const Matrix& matrix, const char* role, bool readsToo = false) {
        return use(matrix, role, readsToo, true);
    }
    Factor factor(void* place, NumberType type, bool isOnDevice, const char* role);
    /// Where a result of one number goes. If that is on the host, `queue` waits for it.
    Matrix result(void* place, NumberType type, bool isOnDevice);

    /// In a graph `run` is called at each replay, so it must own what it uses.
    void queue(std::string size, std::function<void()> run);

private:
    Matrix use(const Matrix& matrix, const char* role, bool reads, bool writes);
    void requireOnDevice(const char* first, std::int64_t bytes, const char* role) const;
    Matrix onHost(void* place, NumberType type, const char* role) const;

    Request& request_;
    cudaStream_t stream_;
    std::vector<Operand> operands_;
    bool isAwaited_ = false;
};

/// Takes a cudaDataType.
NumberType numberTypeOf(int dataType);
/// Takes 0 for a matrix as it is, 1 for its transpose and 2 for its conjugate transpose.
Matrix operatedOn(const Matrix& matrix, int operation);
/// Throws the Failure for what a GPU has and the simulator lacks.
[[noreturn]] void refuseOnSimulator(const std::string& what);

/// The descriptors of one kind that the program has made.
template <class T> class Descriptors {
public:
    static void add(Request& request, void** handle, T descriptor) {
        void*& own = runtime::result(handle);
        lasting<All>()[own = request.runtime.newHandle<void*>()] = std::move(descriptor);
    }
    static T& next(Request& request) {
        const auto found = lasting<All>().find(request.next<void*>());
        requireValue(found != lasting<All>().end(), "a descriptor was never created, or has been destroyed");
        return found->second;
    }
    static void remove(Request& request) { lasting<All>().erase(request.next<void*>()); }

private:
    using All = std::map<void*, T>;
};

} // namespace gg::runtime::libraries
