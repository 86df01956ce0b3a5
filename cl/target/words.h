// Operations on the bytes of 32-bit words, and between the work-items of a warp. ptx.h and
// plain_words.h define the same functions, with the same results; the plain ones say what they do.

#pragma once

/// In a float of 2^15, bit 8 of the mantissa is worth 1, so its second byte counts whole numbers.
/// See biased_byte().
#define BYTE_BIAS 0x1p15f

#ifdef HAS_PTX
#include "target/ptx.h"
#else
#include "target/plain_words.h"
#endif
