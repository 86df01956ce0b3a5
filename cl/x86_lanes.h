// The vector operations that have no portable form that is quick, so that their callers have
// another way for other devices. sixteen_lanes.h includes this.

typedef char char64 __attribute__((ext_vector_type(64)));
typedef ushort ushort32 __attribute__((ext_vector_type(32)));

#if X86_BITS == 512
#define BINARY(name, type, a, b)                                                                   \
    as_uints(__builtin_ia32_##name##512(__builtin_astype(a, type), __builtin_astype(b, type)))
#define X86_BYTES char64
#define X86_SHORTS short32
#define X86_INTS int16
#else
#define HALF(name, type, a, b)                                                                     \
    as_uint8(__builtin_ia32_##name##256(__builtin_astype(a, type), __builtin_astype(b, type)))
#define BINARY(name, type, a, b) (Uints)(HALF(name, type, a.lo, b.lo), HALF(name, type, a.hi, b.hi))
#define X86_BYTES char32
#define X86_SHORTS short16
#define X86_INTS int8
#endif

/// To nearest even, for values that fit.
INLINE Ints round_to_ints(Floats value) {
#if X86_BITS == 512
    return __builtin_ia32_cvtps2dq512_mask(value, (Ints)0, 0xFFFF, 4);
#else
    return (Ints)(as_int8(__builtin_ia32_cvtps2dq256(value.lo)),
                  as_int8(__builtin_ia32_cvtps2dq256(value.hi)));
#endif
}

/// Picks the bytes of each quarter from that quarter of `from`, by byte indexes.
INLINE Uints permute_quarters(Uints from, Ints indexes) {
    return BINARY(pshufb, X86_BYTES, from, indexes);
}

/// In each half of a lane, its two unsigned `bytes` times its two signed `weights`.
INLINE Uints dot_byte_pairs(Uints bytes, Uints weights) {
    return BINARY(pmaddubsw, X86_BYTES, bytes, weights);
}

INLINE bool any_negative(Ints lanes) {
    return __builtin_ia32_movmskps256(as_float8(lanes.lo | lanes.hi)) != 0;
}

/// Interleaves the first eight bytes of each quarter of `a` and `b`, and then the last eight.
INLINE void zip_bytes(Uints a, Uints b, Uints zipped[2]) {
#define FOUR_BYTES(i) i, i + 64, i + 1, i + 65, i + 2, i + 66, i + 3, i + 67
#define EIGHT_BYTES(i) FOUR_BYTES(i), FOUR_BYTES(i + 4)
    const char64 x = __builtin_astype(a, char64);
    const char64 y = __builtin_astype(b, char64);
    zipped[0] = as_uints(__builtin_shufflevector(x, y, EIGHT_BYTES(0), EIGHT_BYTES(16),
                                                 EIGHT_BYTES(32), EIGHT_BYTES(48)));
    zipped[1] = as_uints(__builtin_shufflevector(x, y, EIGHT_BYTES(8), EIGHT_BYTES(24),
                                                 EIGHT_BYTES(40), EIGHT_BYTES(56)));
}

/// These treat each half of a lane by itself. The sum wraps round.
INLINE Uints add_pairs(Uints a, Uints b) {
    return as_uints(__builtin_astype(a, ushort32) + __builtin_astype(b, ushort32));
}

/// Times `scale` / 2^15, rounded half up.
INLINE Uints scale_pairs(Uints pairs, Uints scale) {
    return BINARY(pmulhrsw, X86_SHORTS, pairs, scale);
}

/// Divides by 2^`bits`, to nearest even, for results that fit a byte.
INLINE uchar32 narrow_rounding(Uints pairs, int bits) {
    ushort32 values = __builtin_astype(pairs, ushort32);
    if (bits > 0) {
        values += (values >> (ushort)bits & (ushort)1) + (ushort)((1 << bits >> 1) - 1);
        values >>= (ushort)bits;
    }
    return CONVERT(values, uchar32);
}

/// Clips four values from 0 to 255, and makes them the bytes of their lane.
INLINE Uints pack_bytes(Ints a, Ints b, Ints c, Ints d) {
    const Uints fronts = BINARY(packssdw, X86_INTS, a, b);
    const Uints backs = BINARY(packssdw, X86_INTS, c, d);
    const int4 order = (int4)(0x0C080400, 0x0D090501, 0x0E0A0602, 0x0F0B0703);
    return permute_quarters(BINARY(packuswb, X86_SHORTS, fronts, backs), order.s0123012301230123);
}

#if X86_BITS == 512
/// Picks values of 2 or 4 bytes from the 128 bytes of `window`, by indexes of the same size.
INLINE Uints permute(const Uints window[2], Ints indexes, int bytes) {
    if (bytes == 2) {
        return as_uints(__builtin_ia32_vpermi2varhi512(__builtin_astype(window[0], short32),
                                                       __builtin_astype(indexes, short32),
                                                       __builtin_astype(window[1], short32)));
    }
    return as_uints(__builtin_ia32_vpermi2vard512(as_ints(window[0]), indexes, as_ints(window[1])));
}
#else
/// Clips from 0 to 255. AVX-512 has an instruction for this, which the compiler finds by itself.
INLINE uchar16 narrow_to_bytes(Ints lanes) {
    const short16 shorts = __builtin_ia32_packssdw256(lanes.lo, lanes.hi);
    return as_uchar16(as_uint4(__builtin_ia32_packuswb128(shorts.lo, shorts.hi)).s0213);
}
#endif
