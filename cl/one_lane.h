// The types of samples.h for kernels that work on one sample at a time. See also sixteen_lanes.h.

#ifndef CLFRAME_ONE_LANE_H
#define CLFRAME_ONE_LANE_H

#include "prelude.h"

#define LANES 1
#define first_lane(value) (value)

typedef int Ints;
typedef uint Uints;
typedef float Floats;

#define as_ints as_int
#define as_uints as_uint
#define as_floats as_float

INLINE Floats to_floats(Ints value) {
    return (float)value;
}

INLINE Floats fused(Floats a, Floats b, Floats c) {
    return fma(a, b, c);
}

INLINE Floats from_half_bits(Uints bits) {
    const ushort stored = (ushort)bits;
    return vload_half(0, (const half*)&stored);
}

INLINE Uints to_half_bits(Floats value) {
    ushort stored;
    vstore_half_rte(value, 0, (half*)&stored);
    return stored;
}

#endif
