// CUDA's intrinsics as its manual defines them, for the host's run of a generated kernel. They share no code with the
// simulator. The file is compiled without optimization, so that arithmetic stays between the changes of rounding.
#pragma once

#include <math.h>

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cstdint>
#include <limits>

#define __device__
#define __noinline__

inline int __popc(unsigned a) { return std::popcount(a); }
inline int __popcll(unsigned long long a) { return std::popcount(a); }
inline int __clz(int a) { return std::countl_zero<unsigned>(a); }
inline int __clzll(long long a) { return std::countl_zero<unsigned long long>(a); }
inline int __ffs(int a) { return __builtin_ffs(a); }
inline int __ffsll(long long a) { return __builtin_ffsll(a); }
inline unsigned long long __brevll(unsigned long long a) {
    unsigned long long reversed = 0;
    for (int bit = 0; bit < 64; ++bit) reversed |= (a >> bit & 1) << (63 - bit);
    return reversed;
}
inline unsigned __brev(unsigned a) { return __brevll(a) >> 32; }

inline std::uint64_t bothWords(unsigned low, unsigned high) { return std::uint64_t{high} << 32 | low; }
inline unsigned __byte_perm(unsigned a, unsigned b, unsigned selector) {
    unsigned result = 0;
    for (int k = 0; k < 4; ++k) result |= (bothWords(a, b) >> 8 * (selector >> 4 * k & 7) & 255) << 8 * k;
    return result;
}
inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned n) {
    return bothWords(low, high) << std::min(n, 32U) >> 32;
}
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned n) {
    return bothWords(low, high) >> std::min(n, 32U);
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned n) { return __funnelshift_lc(low, high, n % 32); }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned n) { return __funnelshift_rc(low, high, n % 32); }

inline int __mulhi(int a, int b) { return std::int64_t{a} * b >> 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return std::uint64_t{a} * b >> 32; }
inline long long __mul64hi(long long a, long long b) { return __int128_t{a} * b >> 64; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return __uint128_t{a} * b >> 64; }
inline int __mul24(int a, int b) { return std::int64_t{a << 8 >> 8} * (b << 8 >> 8); }
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline unsigned __sad(int a, int b, unsigned c) { return llabs(std::int64_t{a} - b) + c; }
inline unsigned __usad(unsigned a, unsigned b, unsigned c) { return llabs(std::int64_t{a} - b) + c; }
inline int __rhadd(int a, int b) { return (std::int64_t{a} + b + 1) >> 1; }
inline unsigned __uhadd(unsigned a, unsigned b) { return (std::uint64_t{a} + b) >> 1; }
inline unsigned __urhadd(unsigned a, unsigned b) { return (std::uint64_t{a} + b + 1) >> 1; }
template <class T> T __dp4a(T a, T b, T c) {
    std::int64_t sum = c;
    for (int k = 0; k < 4; ++k) sum += (T(a << 8 * k) >> 24) * (T(b << 8 * k) >> 24);
    return sum;
}

inline unsigned __float_as_uint(float x) { return std::bit_cast<unsigned>(x); }
inline float __uint_as_float(unsigned bits) { return std::bit_cast<float>(bits); }
inline long long __double_as_longlong(double x) { return std::bit_cast<long long>(x); }
inline double __longlong_as_double(long long bits) { return std::bit_cast<double>(bits); }
inline double __hiloint2double(int high, int low) { return std::bit_cast<double>(bothWords(low, high)); }
inline int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
inline float __saturatef(float x) { return x > 0 ? std::min(x, 1.0F) : 0; }

// C leaves open which of +0 and -0 is the smaller, and CUDA does not.
template <class T> T deviceMin(T a, T b) { return a == b ? (signbit(a) ? a : b) : (a < b || b != b ? a : b); }
#define fmin(a, b) deviceMin(a, b)
#define fmax(a, b) -deviceMin(-(a), -(b))

using __half = _Float16;
inline __half __float2half(float x) { return x; }
inline float __half2float(__half x) { return x; }
inline __half __hadd_rn(__half a, __half b) { return float(a) + float(b); }
inline __half __hmul_rn(__half a, __half b) { return float(a) * float(b); }
inline __half __hfma(__half a, __half b, __half c) { return __half(__float128(a) * __float128(b) + __float128(c)); }
inline float __bfloat162float(float x) { return x; }
inline float __float2bfloat16(float x) {
    const unsigned bits = __float_as_uint(x);
    return x != x ? x : __uint_as_float((bits + 0x7fff + (bits >> 16 & 1)) & 0xffff0000);
}

template <class T> T saturated(long double x) {
    return std::clamp<long double>(nearbyintl(x), std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
}

#define IN_MODE(mode, Result, name, parameters, expression)                                                            \
    inline Result name parameters {                                                                                    \
        std::fesetround(mode);                                                                                         \
        const volatile Result result = expression;                                                                     \
        std::fesetround(FE_TONEAREST);                                                                                 \
        return result;                                                                                                 \
    }
#define IN_EACH_MODE(Result, name, parameters, expression)                                                             \
    IN_MODE(FE_TONEAREST, Result, name##_rn, parameters, expression)                                                   \
    IN_MODE(FE_TOWARDZERO, Result, name##_rz, parameters, expression)                                                  \
    IN_MODE(FE_UPWARD, Result, name##_ru, parameters, expression)                                                      \
    IN_MODE(FE_DOWNWARD, Result, name##_rd, parameters, expression)

// clang-format off
IN_EACH_MODE(float, __fadd, (float a, float b), a + b)
IN_EACH_MODE(float, __fmul, (float a, float b), a * b)
IN_EACH_MODE(float, __fdiv, (float a, float b), a / b)
IN_EACH_MODE(float, __fmaf, (float a, float b, float c), fmaf(a, b, c))
IN_EACH_MODE(float, __frcp, (float a), 1 / a)
IN_EACH_MODE(float, __fsqrt, (float a), sqrtf(a))
IN_EACH_MODE(double, __dadd, (double a, double b), a + b)
IN_EACH_MODE(double, __dmul, (double a, double b), a * b)
IN_EACH_MODE(double, __ddiv, (double a, double b), a / b)
IN_EACH_MODE(double, __fma, (double a, double b, double c), fma(a, b, c))
IN_EACH_MODE(double, __drcp, (double a), 1 / a)
IN_EACH_MODE(double, __dsqrt, (double a), sqrt(a))
IN_EACH_MODE(float, __int2float, (int a), a)
IN_EACH_MODE(float, __uint2float, (unsigned a), a)
IN_EACH_MODE(float, __ll2float, (long long a), a)
IN_EACH_MODE(float, __ull2float, (unsigned long long a), a)
IN_EACH_MODE(float, __double2float, (double a), a)
IN_EACH_MODE(double, __ll2double, (long long a), a)
IN_EACH_MODE(double, __ull2double, (unsigned long long a), a)
IN_EACH_MODE(int, __float2int, (float a), saturated<int>(a))
IN_EACH_MODE(int, __double2int, (double a), saturated<int>(a))
IN_EACH_MODE(unsigned, __float2uint, (float a), saturated<unsigned>(a))
IN_EACH_MODE(unsigned, __double2uint, (double a), saturated<unsigned>(a))
IN_EACH_MODE(long long, __float2ll, (float a), saturated<long long>(a))
IN_EACH_MODE(long long, __double2ll, (double a), saturated<long long>(a))
IN_EACH_MODE(unsigned long long, __float2ull, (float a), saturated<unsigned long long>(a))
IN_EACH_MODE(unsigned long long, __double2ull, (double a), saturated<unsigned long long>(a))
// clang-format on
