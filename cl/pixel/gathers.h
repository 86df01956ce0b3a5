// Loading and storing each lane at a place of its own. With one lane these are plain accesses.

#pragma once

#include "memory/rows.h"
#include "pixel/lanes.h"

/// The sample at `offsets` bytes into each lane's row.
INLINE Uints gather_samples(SourceRows rows, Ints offsets, Ints ys, int bytes) {
#if LANES == 1
    return load_sample(source_row(rows, ys) + offsets, bytes);
#else
    uint columns[LANES];
    uint lines[LANES];
    uint samples[LANES];
    STORE(uint16, __private, columns, as_uints(offsets));
    STORE(uint16, __private, lines, as_uints(ys));
    NO_UNROLL
    for (int lane = 0; lane < LANES; ++lane) {
        samples[lane] = load_sample(source_row(rows, (int)lines[lane]) + columns[lane], bytes);
    }
    return LOAD(uint16, __private, samples);
#endif
}

/// Stores each of the first `count` lanes, `stride_bytes` after the one before.
INLINE void scatter(__global uchar* at, Uints lanes, int bytes, ulong stride_bytes, int count) {
#if LANES == 1
    (void)stride_bytes;
    (void)count;
    store_sample(at, lanes, bytes);
#else
    uint values[LANES];
    STORE(uint16, __private, values, lanes);
    NO_UNROLL
    for (int lane = 0; lane < min(count, LANES); ++lane) {
        store_sample(at + lane * stride_bytes, values[lane], bytes);
    }
#endif
}

#if LANES == 16

/// The four bytes at each lane's offset. x86 gathers 16 at once only by signed offsets.
INLINE Uints gather_words(__global const uchar* base, Ints offsets) {
#define FOUR_WORDS(at)                                                                             \
    load_word(base + (at).s0), load_word(base + (at).s1), load_word(base + (at).s2),               \
        load_word(base + (at).s3)
    return (Uints)(FOUR_WORDS(offsets.s0123), FOUR_WORDS(offsets.s4567), FOUR_WORDS(offsets.s89ab),
                   FOUR_WORDS(offsets.scdef));
}

/// The eight bytes there, in half as many loads as two gathers take.
INLINE void gather_two_words(__global const uchar* base, Ints offsets, Uints words[2]) {
#define FOUR_PAIRS_AT(at)                                                                          \
    load_eight_bytes(base + (at).s0), load_eight_bytes(base + (at).s1),                            \
        load_eight_bytes(base + (at).s2), load_eight_bytes(base + (at).s3)
    const Uints low =
        as_uints((ulong8)(FOUR_PAIRS_AT(offsets.s0123), FOUR_PAIRS_AT(offsets.s4567)));
    const Uints high =
        as_uints((ulong8)(FOUR_PAIRS_AT(offsets.s89ab), FOUR_PAIRS_AT(offsets.scdef)));
    words[0] = (Uints)(low.even, high.even);
    words[1] = (Uints)(low.odd, high.odd);
}

#endif
