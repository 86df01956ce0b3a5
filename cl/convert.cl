// convert: another format, depth or colour, at the same size. Luma stays where it is, so at most
// chroma is filtered, and by the same few weights all over the picture.

#include "wire/program.h"

#if SAMPLER == SAMPLER_ROWS

// No sample moves and no colour changes, as from NV12 to I420 or to P016. Each sample is read where
// the source's format keeps it, shifted to the destination's depth, and written where the
// destination's format keeps it.

#include "rows/samplewise.h"

INLINE uint clframe_evaluate(const clframe_inputs* in, int c) {
    if (formats.operands[OPERAND_A].coding.kind == KIND_FLOAT) {
        return clframe_result(clframe_float(in->a[c], OPERAND_A));
    }
    const int value = clframe_int(in->a[c], OPERAND_A);
    if (formats.shift <= 0) {
        return clframe_result(value >> -formats.shift);
    }
    // This multiplies, since C leaves the left shift of a negative number undefined.
    return formats.operands[OPERAND_DESTINATION].coding.bits < 32
               ? clframe_result(value * (1 << formats.shift))
               : clframe_result((long)value * (1L << formats.shift));
}

__kernel void KERNEL(ITEM_PARAMETERS, Extents extents) {
    const Operands operands = find_operands(ITEM, extents);
    const clframe_inputs in = {{0}};
    map_samples(&operands, &in);
}

#else

// Chroma moves to another grid, or colours mix, as from NV12 to RGB. Each input is a whole-number
// sum of a few neighbours, with the weights compiled in, and the matrix makes the outputs of those.

#include "resample/stencil.h"

__kernel IN_GROUPS void KERNEL(ITEM_PARAMETERS, StencilLaunch launch, CallValues call) {
    __local uint4 memory[LOCAL_BYTES / sizeof(uint4)];
    const Planes planes = find_planes(ITEM, call);
    apply_stencils(&planes, &launch, memory);
}

#endif
