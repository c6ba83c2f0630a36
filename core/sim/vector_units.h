#pragma once

#include "core/sim/action.h"

/// Code that loops over lanes is compiled twice, and the form that this processor can run is picked.
namespace gg::sim {

inline const bool hasAvx2 = [] {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}();

template <class Body, class... Arguments>
[[gnu::target("avx2,fma,bmi,bmi2"), gnu::flatten]] auto runWithAvx2(const void* body, Arguments... arguments) {
    return (*static_cast<const Body*>(body))(arguments...);
}

/// Few processors need this form, so it is compiled for size.
template <class Body, class... Arguments> [[gnu::cold]] auto runPlainly(const void* body, Arguments... arguments) {
    return (*static_cast<const Body*>(body))(arguments...);
}

/// Runs `body` now.
template <class Body> auto quickly(const Body& body) {
    constexpr std::array forms{runPlainly<Body>, runWithAvx2<Body>};
    return forms[hasAvx2 ? 1 : 0](&body);
}

template <class Body> Action withBestInstructions(Body body) {
    return {std::move(body), hasAvx2 ? runWithAvx2<Body, Warp&, Mask> : runPlainly<Body, Warp&, Mask>};
}

/// The two must not overlap. A memcpy would go in halves of vectors, which the next instruction could not take from the
/// processor's queue of stores.
template <int Count, class To, class From> void copyLanes(To* to, const From* from) {
    using Vector [[gnu::vector_size(32), gnu::aligned(1)]] = char;
    if constexpr (sizeof(To) == sizeof(From) && Count * sizeof(To) % sizeof(Vector) == 0) {
        for (std::size_t k = 0; k < Count * sizeof(To) / sizeof(Vector); ++k)
            reinterpret_cast<Vector*>(to)[k] = reinterpret_cast<const Vector*>(from)[k];
    } else {
#pragma GCC ivdep
        for (int k = 0; k < Count; ++k) to[k] = static_cast<To>(from[k]);
    }
}

} // namespace gg::sim
