#pragma once

#include "core/runtime/libraries/request.h"

namespace gg::runtime::libraries {

/// A function of the library that NVIDIA ships, which is loaded when it is first needed.
class Installed {
public:
    /// Throws Failure if the library or the function is missing.
    Installed(const Library& library, const std::string& symbol);

    GridglassAnswer operator()(const GridglassArguments& arguments) const;
    /// For a function of up to six integers and pointers. Returns its status.
    int with(auto... words) const {
        const auto wordOf = []<class T>(T value) {
            if constexpr (std::is_pointer_v<T>)
                return reinterpret_cast<unsigned long>(value);
            else
                return static_cast<unsigned long>(value);
        };
        return static_cast<int>((*this)({{wordOf(words)...}}).word);
    }

private:
    GridglassAnswer (*function_)(GRIDGLASS_PARAMETERS) = nullptr;
};

} // namespace gg::runtime::libraries
