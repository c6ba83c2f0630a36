// What generated kernels are written with, on the device and on the host. Nothing here has undefined behaviour, and
// nothing depends on a NaN's sign or payload, so both must give the same bits.
#pragma once

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#else
#include "host_intrinsics.h"
#endif

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef __int128 i128;
typedef unsigned __int128 u128;
typedef float f32;
typedef double f64;

// clang-format off
template <int Bytes> struct UnsignedOf { typedef u32 Type; };
template <> struct UnsignedOf<8> { typedef u64 Type; };
template <> struct UnsignedOf<16> { typedef u128 Type; };
// clang-format on
template <class T> using Wrapping = typename UnsignedOf<sizeof(T)>::Type;
template <class T> constexpr bool isSigned = T(-1) < T(0);
template <class T> constexpr u32 bitsIn = 8 * sizeof(T);

// Integers
template <class T> __device__ T plus(T a, T b) { return Wrapping<T>(a) + Wrapping<T>(b); }
template <class T> __device__ T minus(T a, T b) { return Wrapping<T>(a) - Wrapping<T>(b); }
template <class T> __device__ T times(T a, T b) { return Wrapping<T>(a) * Wrapping<T>(b); }
template <class T> __device__ bool canDivideBy(T b) { return b != 0 && !(isSigned<T> && b == T(-1)); }
template <class T> __device__ T quotient(T a, T b) { return canDivideBy(b) ? a / b : a; }
template <class T> __device__ T rest(T a, T b) { return canDivideBy(b) ? a % b : a; }
template <class T> __device__ T shiftedLeft(T a, u32 n) { return Wrapping<T>(a) << n % bitsIn<T>; }
template <class T> __device__ T shiftedRight(T a, u32 n) { return a >> n % bitsIn<T>; }
template <class T> __device__ T rotated(T a, u32 n) { return shiftedLeft(a, n) | shiftedRight(Wrapping<T>(a), 0 - n); }
template <class T> __device__ T field(T a, u32 at, u32 n) { return shiftedRight(a, at) & ~shiftedLeft(T(-1), n); }
template <class T> __device__ T smaller(T a, T b) { return a < b ? a : b; }
template <class T> __device__ T larger(T a, T b) { return a < b ? b : a; }
template <class T> __device__ T magnitude(T a) { return a < T(0) ? minus(T(0), a) : a; }
__device__ inline u128 joined(u64 high, u64 low) { return u128(high) << 64 | low; }
/// Hides a value from the compiler. CUDA 13.0 takes __mul24(x, x) for a square that cannot overflow, and miscompiles
/// it.
__device__ inline i32 opaque(i32 a) {
    asm volatile("" : "+r"(a));
    return a;
}

// Reals. A plain product could be fused with a sum, so these are rounded by name.
__device__ inline f32 product(f32 a, f32 b) { return __fmul_rn(a, b); }
__device__ inline f64 product(f64 a, f64 b) { return __dmul_rn(a, b); }
template <class T> __device__ T number(T x) { return x == x ? x : T(0); }
template <class T, class Real> __device__ T whole(Real x) {
    const f64 limit = f64(u128(1) << (bitsIn<T> - 2)) * (isSigned<T> ? 2 : 4);
    return x < limit && x > (isSigned<T> ? -limit : -1) ? T(x) : T(1);
}

// Calls
template <class A, class B> struct Pair {
    A first;
    B second;
};
template <class A, class B> __device__ __noinline__ Pair<B, A> swapped(A a, B b) { return {b, a}; }
template <class T> __device__ __noinline__ T recurse(T a, u32 depth) {
    return depth == 0 ? a : minus(shiftedLeft(recurse(plus(a, T(depth)), depth - 1), 1), a);
}

// Results
template <class T> __device__ u64 digest(T a) { return u64(a); }
__device__ inline u64 digest(u128 a) { return u64(a) + 0x9e3779b97f4a7c15 * u64(a >> 64); }
__device__ inline u64 digest(i128 a) { return digest(u128(a)); }
__device__ inline u64 digest(f32 x) { return x == x ? __float_as_uint(x) : 0x7fc00000; }
__device__ inline u64 digest(f64 x) { return x == x ? __double_as_longlong(x) : 0x7ff8000000000000; }
/// A line in a loop folds all its values into one.
template <class T> __device__ void note(u64& result, T value) { result = result * 31 + digest(value); }
