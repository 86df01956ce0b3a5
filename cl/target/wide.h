// Operations on vectors of 16 lanes. x86.h, neon.h and plain_wide.h define the same functions, with
// the same results; the plain ones say what they do.

#pragma once

#include "target/vectors.h"

#if defined(AVX2_BY_NAME)
#include "target/x86_by_name.h"
#define X86_BITS 256
#elif NATIVE_CLANG && defined(__AVX512BW__)
#define X86_BITS 512
#elif NATIVE_CLANG && defined(__AVX2__) && defined(__FMA__)
#define X86_BITS 256
#endif

#ifdef X86_BITS
#include "target/x86.h"
#elif NATIVE_CLANG && defined(__aarch64__)
#include "target/neon.h"
#else
#include "target/plain_wide.h"
#endif
