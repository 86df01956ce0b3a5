// Work-arounds for compilers' bugs. Most cost other devices nothing, and so apply to all. The host
// switches the others on in src/runtime/device/quirks.cpp.

#pragma once

#include "wire/program.h"

/// Intel's compiler for GPUs loses the hints of a function's loops if it calls a function that it
/// has not read yet. Their arrays then stay in memory. It reads static functions after their
/// callers, and others in the order of the source.
#if defined(LOSES_LOOP_HINTS) && SHAPE != SHAPE_CPU
#define HELPER_LINKAGE
#else
#define HELPER_LINKAGE static inline
#endif

/// For a loop that weighs the samples of words by pairs of 16-bit weights. Unrolled, PoCL 7.1
/// vectorises it wrongly.
#define UNROLL_PAIRED_PRODUCTS UNROLL_ON_GPU

/// For an array that a loop stores to under a condition. LLVM 15 vectorises that wrongly if the
/// array starts undefined.
#define NOT_UNDEFINED                                                                              \
    { 0 }

/// Left to choose the width, LLVM 15 ends a vectorised loop with a narrower one, in which the
/// index's value starts over.
#define VECTORIZE_AT_ONE_WIDTH                                                                     \
    _Pragma("clang loop vectorize(assume_safety) vectorize_width(16)")                             \
        _Pragma("clang loop interleave(disable) unroll(disable)")

/// A function that is not inlined must not be static, or the optimiser would move the kernel's
/// local arrays into it, which crashes PoCL 3.1.
#define OUT_OF_LINE __attribute__((noinline))

/// rusticl 22.3 loses some copies of a structure that has padding, so padding is spelled out;
/// tools/checks/kernels finds what is missed. It also gets the size of a kernel's argument wrong if
/// that holds an array of arrays, so those are flat.
#define PADDING_WORD(name) uint name

/// For one structure that is passed where an array is expected. rusticl 22.3's compiler crashes if
/// the address of a plain variable is indexed.
#define ONE_AS_ARRAY(type, name) type name[1]

/// For a float that is about to become a half. AMD's compiler would join a multiplication with the
/// conversion, in an instruction that adds +0 and so loses the sign of a zero.
#ifdef __AMDGCN__
#define KEEP_ROUNDED(value) __asm__("" : "+v"(value))
#else
#define KEEP_ROUNDED(value) (void)(value)
#endif
