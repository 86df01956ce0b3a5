// What every kernel file starts with.

#ifndef CLFRAME_PRELUDE_H
#define CLFRAME_PRELUDE_H

#include "quirks.h"

// A fused multiply-add rounds differently, so it happens only where the source says fma().
#pragma OPENCL FP_CONTRACT OFF

// Tuned kernels pass constants through helpers, and rely on their folding away.
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

/// Whether clang is compiling straight to a CPU's instructions, as it does in PoCL.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__) || defined(AVX2_BY_NAME))
#define NATIVE_CLANG 1
#else
#define NATIVE_CLANG 0
#endif

/// A CPU runs the GPU shapes only in tests, where the time to build it is what counts.
#if NATIVE_CLANG
#define UNROLL_ON_GPU NO_UNROLL
#else
#define UNROLL_ON_GPU UNROLL
#endif

/// For a kernel's large steps. PoCL compiles three copies of whatever is inlined into a kernel.
#if NATIVE_CLANG
#define STEP OUT_OF_LINE
#else
#define STEP INLINE
#endif

#endif
