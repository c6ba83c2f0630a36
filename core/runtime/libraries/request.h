#pragma once

#include "core/runtime/runtime.h"
#include "core/toolkit/libraries.h"
#include "kernels/library_stub.h"

/// The calls of cuBLAS and NVIDIA's other libraries. On a GPU they are passed on, and on the simulator the CPU answers.
namespace gg::runtime::libraries {

/// The arguments of a call. Integers and pointers have their places, and reals have theirs.
struct Arguments : GridglassArguments {
    template <class T> T at(std::size_t place) const {
        T value{};
        std::memcpy(static_cast<void*>(&value), &const_cast<Arguments*>(this)->word(place), sizeof(T));
        return value;
    }
    unsigned long& word(std::size_t place) {
        return place < std::size(words) ? words[place] : stacked.words[place - std::size(words)];
    }
};

/// What is kept of a handle, a plan or a generator, on either device.
struct Handle {
    std::string setStream; ///< The function that sets its stream
    cudaStream_t stream = nullptr;
    bool isForHost = false; ///< A generator that fills the host's memory
    std::string size;       ///< Of a plan
    std::map<std::string, int> settings;
    std::span<char> workspace; ///< The one that the program has given

    bool hasScalarsOnDevice() const { return settings.contains("PointerMode") && settings.at("PointerMode") != 0; }
};

/// One call, whose arguments are read in their order. What is wrong with them is thrown as a Failure.
class Request {
public:
    Request(Runtime& it, const Library& own, std::string_view function, const GridglassArguments& given);

    template <class T> T next() { return arguments.at<T>(nextWord_++); }
    void rewind() { nextWord_ = nextReal_ = 0; }
    template <class T> T nextReal() {
        T value{};
        std::memcpy(&value, &arguments.reals[nextReal_++], sizeof value);
        return value;
    }
    /// An int, or an int64_t in cuBLAS's calls that end in _64.
    std::int64_t integerAt(std::size_t place) const;
    std::int64_t nextInteger() { return integerAt(nextWord_++); }
    /// The same, for one that must be `least` or more.
    std::int64_t nextAtLeast(std::int64_t least, const char* role);

    /// The handle that the call starts with. cuBLAS's first API has none, and gets the one that all its calls share.
    Handle& nextHandle();
    /// Null if the first argument is no handle.
    Handle* findHandle() const;
    /// For a call that has put a new one where its first argument points.
    Handle& addHandle() const;
    void removeHandle() const;
    bool isCapturing(cudaStream_t stream) const { return runtime.captures.holds(runtime.streamOf(stream).number); }
    bool setsStream() const { return stem.ends_with("SetStream") || stem == "SetKernelStream"; }
    bool createsHandle() const;
    bool destroysHandle() const;

    Runtime& runtime;
    const Library& library;
    const std::string symbol; ///< "cublasSgemm_v2_64"
    const std::string stem;   ///< "Sgemm"
    const bool isLegacy;      ///< Whether it is of cuBLAS's first API, which takes values and gives no status
    Arguments arguments;
    GridglassAnswer answer{};

private:
    std::pair<const Library*, std::uint64_t> keyAt(const void* place) const;

    std::size_t nextWord_ = 0, nextReal_ = 0;
};

/// A function's name as a program spells it.
std::string withoutVersion(std::string symbol);
/// "64×64×32"
std::string sizeText(const std::vector<std::int64_t>& sizes);
bool hasAnyOf(std::string_view name, std::initializer_list<std::string_view> parts);

/// A copy that is never destroyed. Any thread may call this.
const std::string& lastingText(const std::string& text);
/// The one object of its type. It is never destroyed, since the program's static objects may still call.
template <class T> T& lasting() {
    static T& object = *new T;
    return object;
}

} // namespace gg::runtime::libraries
