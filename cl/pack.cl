// Converts between three planes of 10-bit samples, and rows that pack three such samples into each
// word, as x2rgb10le and v210 do. Other operations reach those formats through this one. A word has
// its samples at bits 0, 10 and 20, and 1023 masks one of them.
//
// A unit writes one chunk, so that a GPU fills whole memory sectors: it is 4 words when packing,
// and 8 pixels when unpacking. A CPU takes a *run* of 16 words at a time, one in each lane, and
// units at a row's end.

#include "memory/lanes.h"
#include "rows/work.h"

static __constant PackFormats formats = FORMATS;

enum { PLANES = 3, PACKED_UNIT_SAMPLES = 12, PLANAR_UNIT_PIXELS = 8, MOST_UNIT_SAMPLES = 24 };
enum { RUN_SAMPLES = 48 };
#define RUN_LANES (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)

/// The column of a packed row's sample `n` in its plane.
INLINE int column_of(int n) {
    const int slot = n % formats.period;
    return n / formats.period * formats.counts[formats.planes[slot]] + formats.nths[slot];
}

/// The 10 bits to pack for `sample`, which is a scalar or a vector, clipped to avoid reserved
/// codes.
#define PACKED_CODE(sample)                                                                        \
    CLIPPED((sample)&1023, (uint)formats.reserved_codes, 1023U - (uint)formats.reserved_codes)
#define CLIPPED(code, low, high) ((code) < (low) ? (low) : ((code) > (high) ? (high) : (code)))

/// A packed word before its samples are put in.
#define EMPTY_WORD ((uint)formats.top_bits << 30)

/// The samples of a plane's row.
INLINE int plane_width(int plane, int width) {
    return (width * formats.counts[plane] + formats.pixels - 1) / formats.pixels;
}

/// Reads `count` samples, a constant, two to a word. `at` is a multiple of `count` samples from the
/// start of its row.
INLINE void read_pairs(uint* pairs, __global const uchar* at, int count) {
    if (SHAPE == SHAPE_GPU && ROWS_ON_CHUNKS && count == 4) {
        read_words(pairs, at, 2);
    } else if (SHAPE == SHAPE_GPU) {
        read_shifted_words(pairs, at, (count + 1) / 2, 2 * count);
    } else {
        UNROLL
        for (int i = 0; i < PACKED_UNIT_SAMPLES / 2; i += 2) {
            pairs[i / 2] = i + 1 < count ? load_word(at + 2 * i)
                                         : (i < count ? load_two_bytes(at + 2 * i) : 0);
        }
    }
}

INLINE void pack_unit(__global const uchar* const from[PLANES], __global uchar* to, int unit) {
    uint pairs[PLANES][4];
    UNROLL
    for (int plane = 0; plane < PLANES; ++plane) {
        const int count = PACKED_UNIT_SAMPLES / formats.period * formats.counts[plane];
        read_pairs(pairs[plane], from[plane] + 2 * count * unit, count);
    }
    uint words[4] = {EMPTY_WORD, EMPTY_WORD, EMPTY_WORD, EMPTY_WORD};
    UNROLL
    for (int n = 0; n < PACKED_UNIT_SAMPLES; ++n) {
        const uint pair = pairs[formats.planes[n % formats.period]][column_of(n) / 2];
        words[n / 3] |= PACKED_CODE(pair >> column_of(n) % 2 * 16) << n % 3 * 10;
    }
    write_chunk(to + 16 * unit, chunk_of(words));
}

/// A plane's samples are `plane_step()` apart in a packed row, from this one on.
INLINE int first_slot(int plane) {
    return formats.planes[0] == plane ? 0 : (formats.planes[1] == plane ? 1 : 2);
}

INLINE int plane_step(int plane) {
    return formats.period / formats.counts[plane];
}

/// Makes 16 words, starting at `first_word`, from up to two vectors of each plane.
INLINE void pack_run(__global const uchar* const from[PLANES], __global uchar* to, int first_word) {
    uint16 words = EMPTY_WORD;
    UNROLL
    for (int plane = 0; plane < PLANES; ++plane) {
        const int step = plane_step(plane);
        UNROLL
        for (int i = 0; i < 2 * 3; ++i) {
            const int vector = i / 3;
            const int16 n = 3 * RUN_LANES + i % 3;
            const int16 holds = n % step == first_slot(plane) && n / step / 16 == vector;
            if (16 * vector * step < RUN_SAMPLES) {
                const uint16 stored =
                    load_lanes(from[plane] + 2 * (3 * first_word / step + 16 * vector), 2);
                const uint16 samples = PACKED_CODE(stored);
                words |= (SHUFFLE(samples, as_uint16(n / step & 15)) & as_uint16(holds))
                         << i % 3 * 10;
            }
        }
    }
    store_lanes(to + 4 * first_word, words, 4);
}

/// Whether a run may start at pixel `x`. Its vectors span up to 32 pixels, which must all be in the
/// row.
INLINE bool has_room_for_run(int x, int width) {
    return SHAPE == SHAPE_CPU && x + 32 <= width;
}

/// Samples beyond the picture's width are zero.
INLINE void pack_word(__global const uchar* const from[PLANES], __global uchar* to, int index,
                      int width) {
    uint word = EMPTY_WORD;
    for (int n = 3 * index; n < 3 * index + 3; ++n) {
        const int plane = formats.planes[n % formats.period];
        if (column_of(n) < plane_width(plane, width)) {
            const uint sample =
                load_bytes(PICK(plane, from[0], from[1], from[2]) + 2 * column_of(n), 2);
            word |= PACKED_CODE(sample) << n % 3 * 10;
        }
    }
    store_bytes(to + 4 * index, word, 4);
}

/// `work` counts words of the packed row.
STEP void pack_rows(const Work* work, const SourceRows planes[PLANES], Rows packed, int width) {
    const Work my = *work;
    const int whole_words = width / formats.pixels * formats.period / 3;
    for (int y = my.top; y < my.bottom; ++y) {
        __global const uchar* const from[PLANES] = {
            source_row(planes[0], y), source_row(planes[1], y), source_row(planes[2], y)};
        int x = my.left;
        for (; has_room_for_run(3 * x / formats.period * formats.pixels, width); x += 16) {
            pack_run(from, row_of(packed, y), x);
        }
        for (; in_chunks(x, 4, min(my.right, whole_words)); x += 4) {
            pack_unit(from, row_of(packed, y), x / 4);
        }
        NO_UNROLL
        for (; x < my.right; ++x) {
            pack_word(from, row_of(packed, y), x, width);
        }
    }
}

/// Where a unit's samples do not fill whole words, as in v210, it may start at any of a word's
/// three samples.
INLINE void unpack_unit(__global const uchar* from, __global uchar* const to[PLANES], int unit) {
    const int samples = PLANAR_UNIT_PIXELS / formats.pixels * formats.period;
    const uint skipped = samples % 3 == 0 ? 0 : (uint)(unit * samples) % 3;
    from += (uint)(unit * samples) / 3 * 4;
    uint words[MOST_UNIT_SAMPLES / 3];
    UNROLL
    for (int i = 0; i < (samples + 2) / 3; i += samples % 12 == 0 ? 4 : 1) {
        if (samples % 12 == 0) {
            const uint4 chunk = read_chunk(from + 4 * i, true);
            words[i] = chunk.x;
            words[i + 1] = chunk.y;
            words[i + 2] = chunk.z;
            words[i + 3] = chunk.w;
        } else {
            words[i] = load_sample(from + 4 * i, 4);
        }
    }
    UNROLL
    for (int i = 0; samples % 3 != 0 && i < (samples + 2) / 3; ++i) {
        const uint next = 3 * i + 3 < samples ? words[i + 1] : 0;
        // Shifts out the `skipped` samples, and fills the word's 30 bits up from the next word.
        words[i] = (words[i] & 0x3FFFFFFF) >> 10 * skipped | next << (30 - 10 * skipped);
    }
    uint pairs[PLANES][4] = {{0}};
    UNROLL
    for (int n = 0; n < samples; ++n) {
        pairs[formats.planes[n % formats.period]][column_of(n) / 2] |=
            (words[n / 3] >> n % 3 * 10 & 1023) << column_of(n) % 2 * 16;
    }
    UNROLL
    for (int plane = 0; plane < PLANES; ++plane) {
        const int count = plane_width(plane, PLANAR_UNIT_PIXELS) / 2;
        write_piece(to[plane] + 4 * count * unit, pairs[plane], count);
    }
}

/// Unpacks 16 words. Lanes beyond the run are written too, and later pixels overwrite them.
INLINE void unpack_run(__global const uchar* from, __global uchar* const to[PLANES], int x) {
    const int periods = x / formats.pixels;
    const uint16 words = load_lanes(from + periods * formats.period / 3 * 4, 4);
    UNROLL
    for (int i = 0; i < 2 * PLANES; ++i) {
        const int plane = i / 2;
        const int16 n = first_slot(plane) + (RUN_LANES + i % 2 * 16) * plane_step(plane);
        if (n.s0 < RUN_SAMPLES) {
            store_lanes(to[plane] + 2 * (periods * formats.counts[plane] + i % 2 * 16),
                        SHUFFLE(words, as_uint16(n / 3 & 15)) >> as_uint16(n % 3 * 10) & 1023, 2);
        }
    }
}

INLINE void unpack_period(__global const uchar* from, __global uchar* const to[PLANES], int period,
                          int width) {
    UNROLL
    for (int slot = 0; slot < formats.period; ++slot) {
        const int n = period * formats.period + slot;
        const int plane = formats.planes[slot];
        const int column = period * formats.counts[plane] + formats.nths[slot];
        if (column < plane_width(plane, width)) {
            store_sample(to[plane] + 2 * column,
                         load_sample(from + n / 3 * 4, 4) >> n % 3 * 10 & 1023, 2);
        }
    }
}

/// `work` counts pixels.
STEP void unpack_rows(const Work* work, SourceRows packed, const Rows planes[PLANES], int width) {
    const Work my = *work;
    for (int y = my.top; y < my.bottom; ++y) {
        __global uchar* const to[PLANES] = {row_of(planes[0], y), row_of(planes[1], y),
                                            row_of(planes[2], y)};
        int x = my.left;
        for (; has_room_for_run(x, width); x += RUN_SAMPLES / formats.period * formats.pixels) {
            unpack_run(source_row(packed, y), to, x);
        }
        for (; in_chunks(x, PLANAR_UNIT_PIXELS, my.right); x += PLANAR_UNIT_PIXELS) {
            unpack_unit(source_row(packed, y), to, x / PLANAR_UNIT_PIXELS);
        }
        NO_UNROLL
        for (; x < my.right; x += formats.pixels) {
            unpack_period(source_row(packed, y), to, x / formats.pixels, width);
        }
    }
}

__kernel void KERNEL(ITEM_PARAMETERS, Extents extents, int width) {
    const Work work = find_work(extents, 1);
    if (formats.packs != 0) {
        const SourceRows planes[PLANES] = {source_rows(ITEM, 0), source_rows(ITEM, 1),
                                           source_rows(ITEM, 2)};
        pack_rows(&work, planes, destination_rows(ITEM, 0), width);
    } else {
        const Rows planes[PLANES] = {destination_rows(ITEM, 0), destination_rows(ITEM, 1),
                                     destination_rows(ITEM, 2)};
        unpack_rows(&work, source_rows(ITEM, 0), planes, width);
    }
}
