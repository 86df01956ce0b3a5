// Operations on the bytes of 32-bit words, and between the work-items of a warp. ptx.h and
// plain_words.h define the same functions, with the same results; the plain ones say what they do.

#pragma once

/// See biased_byte().
#define BYTE_BIAS 0x1p15f

#ifdef HAS_PTX
#include "target/ptx.h"
#else
#include "target/plain_words.h"
#endif
