// Converting and shuffling vectors, and loading and storing them where they are not aligned. PoCL's
// vloadn, shuffle and convert_* are slow, so where clang compiles straight to a CPU these use its
// extensions.

#pragma once

#include "target/compiler.h"

#if NATIVE_CLANG

#define CONVERT(value, type) __builtin_convertvector(value, type)
#define SHUFFLE(value, indexes) __builtin_shufflevector(value, indexes)
/// These take any address.
#define LOAD(type, space, at) (((space const Packed_##type*)(at))->value)
#define STORE(type, space, at, vector) (((space Packed_##type*)(at))->value = (vector))
enum { VECTORS_LIE_ANYWHERE = 1 };

#define DECLARE_PACKED(type)                                                                       \
    typedef struct __attribute__((packed, may_alias)) {                                            \
        type value;                                                                                \
    } Packed_##type
typedef uchar uchar32 __attribute__((ext_vector_type(32)));
typedef char char32 __attribute__((ext_vector_type(32)));
typedef short short32 __attribute__((ext_vector_type(32)));
DECLARE_PACKED(uchar16);
DECLARE_PACKED(uchar32);
DECLARE_PACKED(ushort);
DECLARE_PACKED(ushort16);
DECLARE_PACKED(uint);
DECLARE_PACKED(ulong);
DECLARE_PACKED(uint4);
DECLARE_PACKED(uint16);

/// From any address.
#define load_two_bytes(at) LOAD(ushort, __global, at)
#define load_word(at) LOAD(uint, __global, at)
#define load_eight_bytes(at) LOAD(ulong, __global, at)
#define store_word(at, word) STORE(uint, __global, at, word)
#define load_four_words(at) LOAD(uint4, __global, at)
/// From a multiple of 2.
#define load_local_words(at) LOAD(uint4, __local, at)
#define store_local_floats(at, values) STORE(uint16, __local, at, as_uint16(values))

/// 32 samples of 1 or 2 bytes, as 16-bit values.
INLINE uint16 load_pairs(__global const uchar* at, int bytes) {
    return bytes == 1 ? as_uint16(CONVERT(LOAD(uchar32, __global, at), short32))
                      : LOAD(uint16, __global, at);
}

INLINE void store_pairs(__local short* at, uint16 pairs) {
    STORE(uint16, __local, at, pairs);
}

#else

#define CONVERT(value, type) convert_##type(value)
#define SHUFFLE(value, indexes) shuffle(value, indexes)
/// These take the address of any lane.
#define LOAD(type, space, at) vload16(0, (space const Lane_##type*)(at))
#define STORE(type, space, at, vector) vstore16(vector, 0, (space Lane_##type*)(at))
enum { VECTORS_LIE_ANYWHERE = 0 };

typedef uchar Lane_uchar16;
typedef ushort Lane_ushort16;
typedef uint Lane_uint16;

#define load_two_bytes(at) as_ushort(vload2(0, at))
#define load_word(at) as_uint(vload4(0, at))
#define load_eight_bytes(at) as_ulong(vload8(0, at))
#define store_word(at, word) vstore4(as_uchar4(word), 0, at)
#define load_four_words(at) as_uint4(vload16(0, at))
#define load_local_words(at) as_uint4(vload8(0, (__local const ushort*)(at)))
#define store_local_floats(at, values) vstore16(values, 0, at)

INLINE uint16 load_pairs(__global const uchar* at, int bytes) {
    if (bytes == 1) {
        return (uint16)(as_uint8(convert_ushort16(vload16(0, at))),
                        as_uint8(convert_ushort16(vload16(1, at))));
    }
    return (uint16)(as_uint8(vload16(0, (__global const ushort*)at)),
                    as_uint8(vload16(1, (__global const ushort*)at)));
}

INLINE void store_pairs(__local short* at, uint16 pairs) {
    vstore16(as_short16(pairs.lo), 0, at);
    vstore16(as_short16(pairs.hi), 1, at);
}

#endif

/// One half, in private memory. A loop that calls PoCL's own functions for it is not vectorised.
#if NATIVE_CLANG && (defined(__F16C__) || defined(__aarch64__))
#define load_half(at) __builtin_load_halff(at)
#define store_half(value, at) __builtin_store_halff(value, at)
#else
#define load_half(at) vload_half(0, at)
#define store_half(value, at) vstore_half_rte(value, 0, at)
#endif
