// Attributes, pragmas and hints for the compiler. Every test of a compiler, a vendor or an
// instruction set is in this folder. For some drivers the host defines HAS_PTX, AVX2_BY_NAME or
// LOSES_LOOP_HINTS.

#pragma once

#include "target/quirks.h"
#include "wire/program.h"

// A fused multiply-add rounds differently, so it happens only where the source says fma().
#pragma OPENCL FP_CONTRACT OFF

// Conditions here mix constants with other values, and a compiler may be unable to obey UNROLL.
// Oclgrind would warn of both in spite of -w.
#pragma clang diagnostic ignored "-Wpass-failed"
#pragma clang diagnostic ignored "-Wconstant-logical-operand"

// Tuned kernels pass constants through helpers, and rely on their folding away.
#define INLINE HELPER_LINKAGE __attribute__((always_inline)) INLINES_LATE
#define OVERLOAD INLINE __attribute__((overloadable))
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

/// Runs `statement` for each `index` below `count`, which is at most 4. It replaces an unrolled
/// loop where the index bounds an inner loop: compilers unroll inner loops first, before the outer
/// index is a constant.
#define FOR_EACH_INDEX(index, count, statement)                                                    \
    AT_INDEX(index, 0, count, statement)                                                           \
    AT_INDEX(index, 1, count, statement)                                                           \
    AT_INDEX(index, 2, count, statement) AT_INDEX(index, 3, count, statement)
#define AT_INDEX(index, value, count, statement)                                                   \
    if (value < (count)) {                                                                         \
        const int index = value;                                                                   \
        statement;                                                                                 \
    }

/// Whether clang is compiling straight to a CPU's instructions, as it does in PoCL. Apple's
/// compiler for CPUs is a clang too, but older than the extensions that this stands for.
/// tools/checks/drivers defines PORTABLE, to run what other compilers get.
#if defined(__clang__) && !defined(PORTABLE) &&                                                    \
    (defined(__x86_64__) || defined(__aarch64__) || defined(AVX2_BY_NAME))
#if __has_builtin(__builtin_convertvector) && __has_attribute(optnone) && __has_attribute(flatten)
#define NATIVE_CLANG 1
#endif
#endif
#ifndef NATIVE_CLANG
#define NATIVE_CLANG 0
#endif

#if NATIVE_CLANG
/// A CPU runs the GPU shapes only in tests, where a short build matters more than speed.
#define UNROLL_ON_GPU NO_UNROLL
/// For a loop of unknown length whose iterations wait for memory.
#define UNROLL_A_FEW NO_UNROLL
/// For a kernel's large steps. PoCL compiles three copies of whatever is inlined into a kernel.
#define STEP OUT_OF_LINE INLINES_LATE
/// For a large function whose arguments become constants only far up its chain of callers. It is
/// inlined too, but not optimised for any arguments first, which would take most of a build's time.
/// Only INLINE, STEP and LATE functions may call it.
#define LATE static __attribute__((optnone)) INLINES_LATE
#define INLINES_LATE __attribute__((flatten))
/// For a loop whose iterations are independent.
#define VECTORIZE VECTORIZE_AT_ONE_WIDTH
#else
#define UNROLL_ON_GPU UNROLL
#define UNROLL_A_FEW _Pragma("unroll 4")
#define STEP INLINE
#define LATE INLINE
#define INLINES_LATE
#define VECTORIZE NO_UNROLL
#endif

/// Whether VECTORIZE has an effect.
enum { VECTORIZES_LOOPS = NATIVE_CLANG };

/// Prefetches the cache line at `at` on a CPU. The address need not be valid.
INLINE void fetch_line(__global const uchar* at) {
#if NATIVE_CLANG
    // 0 asks for a read, and 2 for the second-level cache and those beyond it.
    __builtin_prefetch((const void*)(size_t)at, 0, 2);
#else
    (void)at;
#endif
}

/// The type of P + Q, except that two operands of the same narrow type keep it, as they do in
/// OpenCL's own overloads.
#define COMMON_TYPE(P, Q)                                                                          \
    __typeof__(__builtin_choose_expr(__builtin_types_compatible_p(P, Q), (P)0, (P)0 + (Q)0))

/// Wraps code that names the type `double`, which a device may lack.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define IF_DOUBLE(code) code
#else
#define IF_DOUBLE(code)
#endif
