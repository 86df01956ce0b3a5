// Converting vectors, and loading and storing them where they are not aligned. PoCL's vloadn and
// convert_* are slow, so where clang compiles straight to a CPU these use its extensions.

#ifndef CLFRAME_UNALIGNED_H
#define CLFRAME_UNALIGNED_H

#include "prelude.h"

#if NATIVE_CLANG
#define CONVERT(value, type) __builtin_convertvector(value, type)
/// These take any address.
#define LOAD(type, space, at) (((space const Packed_##type*)(at))->value)
#define STORE(type, space, at, vector) (((space Packed_##type*)(at))->value = (vector))
#define DECLARE_PACKED(type)                                                                       \
    typedef struct __attribute__((packed, may_alias)) {                                            \
        type value;                                                                                \
    } Packed_##type
DECLARE_PACKED(uchar16);
DECLARE_PACKED(ushort16);
DECLARE_PACKED(uint16);
typedef uchar uchar32 __attribute__((ext_vector_type(32)));
typedef char char32 __attribute__((ext_vector_type(32)));
typedef short short32 __attribute__((ext_vector_type(32)));
DECLARE_PACKED(uchar32);
DECLARE_PACKED(uint4);
DECLARE_PACKED(uint);
DECLARE_PACKED(ushort);
#define load_word(at) LOAD(uint, __global, at)
#define store_word(at, word) STORE(uint, __global, at, word)
#else
#define CONVERT(value, type) convert_##type(value)
/// These take the address of any lane.
#define LOAD(type, space, at) vload16(0, (space const Lane_##type*)(at))
#define STORE(type, space, at, vector) vstore16(vector, 0, (space Lane_##type*)(at))
#define load_word(at) as_uint(vload4(0, at))
#define store_word(at, word) vstore4(as_uchar4(word), 0, at)
typedef uchar Lane_uchar16;
typedef ushort Lane_ushort16;
typedef uint Lane_uint16;
#endif

#endif
