// Decoding the arguments of clframe_evaluate(), which is a function of samples, and encoding its
// result. The names here start with clframe_, since a user's expression is compiled among them.

#pragma once

#include "pixel/promotions.h"
#include "pixel/samples.h"
#include "wire/samplewise.h"

static __constant SamplewiseFormats formats = FORMATS;

/// What an expression may read for one destination sample. Samples are as they are stored.
typedef struct {
    uint a[MAX_CHANNELS];
    uint b[MAX_CHANNELS];
    int x;
    int y;
    Parameters parameters;
    __global const uint* table;
} clframe_inputs;

/// The stored result for channel `c`.
INLINE uint clframe_evaluate(const clframe_inputs* clframe_in, int c);

INLINE int clframe_int(uint stored, int operand) {
    return decode_integer(stored, formats.operands[operand].coding);
}

INLINE float clframe_float(uint stored, int operand) {
    return decode(stored, formats.operands[operand].coding);
}

// OpenCL's abs() is unsigned, which would make `abs(a - b) - 10` huge. An expression gets C's.

OVERLOAD int clframe_abs(int value) {
    return value >= 0 ? value : (value == INT_MIN ? INT_MAX : -value);
}

OVERLOAD uint clframe_abs(uint value) {
    return value;
}

OVERLOAD long clframe_abs(long value) {
    return value >= 0 ? value : -value;
}

OVERLOAD float clframe_abs(float value) {
    return fabs(value);
}

/// fma() for clframe's built-in expressions. The host's calls_library() ignores names that start
/// with clframe_, so their loops are still vectorised.
INLINE float clframe_fma(float a, float b, float c) {
    return fma(a, b, c);
}

// clframe_result() rounds, saturates and stores a value of whichever type the expression has.

#define RESULT_CODING formats.operands[OPERAND_DESTINATION].coding

OVERLOAD uint clframe_result(float value) {
    if (RESULT_CODING.kind == KIND_SIGNED && RESULT_CODING.bits == 32) {
        return value == value ? as_uint(convert_int_sat_rte(value)) : 0;
    }
    return encode(value, RESULT_CODING, true);
}

OVERLOAD uint clframe_result(int value) {
    const Coding coding = RESULT_CODING;
    if (coding.kind == KIND_FLOAT) {
        return encode((float)value, coding, false);
    }
    const int highest = (int)(code_mask(coding) >> (coding.kind == KIND_SIGNED ? 1 : 0));
    const int lowest = coding.kind == KIND_SIGNED ? ~highest : 0;
    const int clipped = value < lowest ? lowest : (value > highest ? highest : value);
    return ((uint)clipped & code_mask(coding)) << coding.shift;
}

OVERLOAD uint clframe_result(uint value) {
    return RESULT_CODING.kind == KIND_FLOAT
               ? clframe_result((float)value)
               : clframe_result((int)(value > INT_MAX ? INT_MAX : value));
}

OVERLOAD uint clframe_result(long value) {
    const int clipped = value < INT_MIN ? INT_MIN : (value > INT_MAX ? INT_MAX : (int)value);
    return RESULT_CODING.kind == KIND_FLOAT ? clframe_result((float)value)
                                            : clframe_result(clipped);
}

OVERLOAD uint clframe_result(ulong value) {
    return RESULT_CODING.kind == KIND_FLOAT
               ? clframe_result((float)value)
               : clframe_result(value > INT_MAX ? INT_MAX : (int)value);
}

IF_DOUBLE(OVERLOAD uint clframe_result(double value) {
    return RESULT_CODING.kind == KIND_FLOAT
               ? clframe_result((float)value)
               : clframe_result(value == value ? convert_int_sat_rte(value) : 0);
})
