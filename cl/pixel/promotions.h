// C's promotions for the OpenCL functions of an expression. OpenCL overloads them for every type,
// so sqrt(int) and min(float, int) are ambiguous as they stand.
//
// Each macro defines clframe_promoted_NAME. The host expands one only for a function that the
// expression calls, so the others cost no compile time.

#pragma once

#include "target/compiler.h"

// Functions of floats, by their parameters and result. A plain prototype converts the arguments.

#define PROMOTE_FLOAT(name)                                                                        \
    INLINE float clframe_promoted_##name(float p) {                                                \
        return name(p);                                                                            \
    }

#define PROMOTE_TWO_FLOATS(name)                                                                   \
    INLINE float clframe_promoted_##name(float p, float q) {                                       \
        return name(p, q);                                                                         \
    }

#define PROMOTE_THREE_FLOATS(name)                                                                 \
    INLINE float clframe_promoted_##name(float p, float q, float r) {                              \
        return name(p, q, r);                                                                      \
    }

#define PROMOTE_FLOAT_AND_INT(name)                                                                \
    INLINE float clframe_promoted_##name(float p, int q) {                                         \
        return name(p, q);                                                                         \
    }

#define PROMOTE_FLOAT_TO_INT(name)                                                                 \
    INLINE int clframe_promoted_##name(float p) {                                                  \
        return name(p);                                                                            \
    }

#define PROMOTE_TWO_FLOATS_TO_INT(name)                                                            \
    INLINE int clframe_promoted_##name(float p, float q) {                                         \
        return name(p, q);                                                                         \
    }

// Functions of integers or floats. With an overload for each pair of types, none is ambiguous.

#define PAIR_OVERLOAD(name, apply, P, Q)                                                           \
    INLINE __attribute__((overloadable)) COMMON_TYPE(P, Q) name(P given_p, Q given_q) {            \
        const COMMON_TYPE(P, Q) p = given_p;                                                       \
        const COMMON_TYPE(P, Q) q = given_q;                                                       \
        return apply(p, q);                                                                        \
    }

// clang-format off
#define PAIR_OVERLOADS_OF(name, apply, P)                                                          \
    PAIR_OVERLOAD(name, apply, P, char) PAIR_OVERLOAD(name, apply, P, uchar)                       \
    PAIR_OVERLOAD(name, apply, P, short) PAIR_OVERLOAD(name, apply, P, ushort)                     \
    PAIR_OVERLOAD(name, apply, P, int) PAIR_OVERLOAD(name, apply, P, uint)                         \
    PAIR_OVERLOAD(name, apply, P, long) PAIR_OVERLOAD(name, apply, P, ulong)                       \
    PAIR_OVERLOAD(name, apply, P, float)

#define PAIR_OVERLOADS(name, apply)                                                                \
    PAIR_OVERLOADS_OF(name, apply, char) PAIR_OVERLOADS_OF(name, apply, uchar)                     \
    PAIR_OVERLOADS_OF(name, apply, short) PAIR_OVERLOADS_OF(name, apply, ushort)                   \
    PAIR_OVERLOADS_OF(name, apply, int) PAIR_OVERLOADS_OF(name, apply, uint)                       \
    PAIR_OVERLOADS_OF(name, apply, long) PAIR_OVERLOADS_OF(name, apply, ulong)                     \
    PAIR_OVERLOADS_OF(name, apply, float)
// clang-format on

#define PROMOTE_PAIR(name) PAIR_OVERLOADS(clframe_promoted_##name, name)

// OpenCL defines clamp as these two steps, in which a NaN gives way to the other value. Two steps
// take far fewer overloads than one function of three types would.

#define RAISED_TO(p, q) (p != p || p < q ? q : p)
#define LOWERED_TO(p, q) (p != p || q < p ? q : p)

#define PROMOTE_CLAMP(name)                                                                        \
    PAIR_OVERLOADS(clframe_raised_to, RAISED_TO) PAIR_OVERLOADS(clframe_lowered_to, LOWERED_TO)

#define clframe_promoted_clamp(value, low, high)                                                   \
    clframe_lowered_to(clframe_raised_to(value, low), high)
