#include "core/runtime/driver_api/forward.h"

#include "core/base/scoped_value.h"

namespace gg::runtime {

CUresult asDriver(const std::function<cudaError_t()>& make, std::string_view name) {
    const ScopedValue kept(lastError(), lastError());
    const std::string withoutVersion(name.substr(0, name.find('_')));
    return static_cast<CUresult>(callAs(withoutVersion.c_str(), make));
}

CUresult callDriver(const std::function<void(Runtime&)>& body, std::string_view name) {
    return asDriver([&] { return call(body); }, name);
}

} // namespace gg::runtime
