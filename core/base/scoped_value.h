#pragma once

#include <type_traits>
#include <utility>

namespace gg {

/// Gives a variable another value for as long as this lives.
template <class T> class ScopedValue {
public:
    ScopedValue(T& variable, std::type_identity_t<T> value)
        : variable_(variable), before_(std::exchange(variable, value)) {}
    ~ScopedValue() { variable_ = before_; }
    ScopedValue(const ScopedValue&) = delete;
    ScopedValue& operator=(const ScopedValue&) = delete;

private:
    T& variable_;
    T before_;
};

} // namespace gg
