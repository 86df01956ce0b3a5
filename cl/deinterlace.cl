// deinterlace: copies the rows of one field, and makes the rows between them. Every plane is done
// alike, down its columns, so chroma goes by field too. The unit is 16 bytes.
//
// With one source, a sample is the cubic through its field. With three, which are the frame, the
// one before and the one after, two guesses are made:
//
//   still   the mean of the fields before and after, which have this very row
//   moving  the cubic, plus as much of those fields' fine detail as its own field makes likely
//
// The result goes from the first towards the second, as far as the motion nearby allows.

#include "memory/lanes.h"
#include "pixel/samples.h"
#include "rows/work.h"

#if SHAPE == SHAPE_GENERAL
#define CODING(fields) ((fields).coding)
#else
static __constant Coding formats = FORMATS;
#define CODING(fields) ((void)(fields), formats)
#endif

/// The rows that a sample is made from. Those of each field go from the top down.
enum {
    OWN = 0,      ///< Four rows of its own field, two on each side.
    BEFORE = 4,   ///< Three rows of the field before, with this one in the middle,
    AFTER = 7,    ///< and of the field after.
    EARLIER = 10, ///< The two nearest rows of its own field, a frame earlier,
    LATER = 12,   ///< and a frame later.
    READ_ROWS = SOURCES == 3 ? 14 : 4
};

INLINE Ints most(Ints a, Ints b) {
    return a > b ? a : b;
}

INLINE Ints least(Ints a, Ints b) {
    return a < b ? a : b;
}

INLINE Ints apart(Ints a, Ints b) {
    return most(a, b) - least(a, b);
}

INLINE Ints limited(Ints value, Ints limit) {
    return least(most(value, -limit), limit);
}

/// In 64ths of a code. docs/video.md has the same formula.
INLINE Ints interpolate(const Ints rows[READ_ROWS], Coding coding) {
    const Ints above = rows[OWN + 1];
    const Ints below = rows[OWN + 2];
    const Ints near = above + below;
    const Ints far = rows[OWN] + rows[OWN + 3];
#if SOURCES == 1
    (void)coding;
    return 36 * near - 4 * far;
#else
    const Ints both = rows[BEFORE + 1] + rows[AFTER + 1];
    const Ints change = apart(rows[BEFORE + 1], rows[AFTER + 1]);
    const Ints detail =
        2 * both - (rows[BEFORE] + rows[AFTER] + rows[BEFORE + 2] + rows[AFTER + 2]);
    const Ints likely =
        24 * apart(above, below) + 16 * apart(near, far) - 14 * change + (1 << (coding.bits - 2));
    const Ints moving = 34 * near - 2 * far + limited(5 * detail, most(likely, 0));
    const Ints still =
        32 * both +
        4 * (2 * near - (rows[EARLIER] + rows[EARLIER + 1] + rows[LATER] + rows[LATER + 1]));

    const Ints motion =
        most(40 * change, 24 * most(apart(rows[EARLIER], above) + apart(rows[EARLIER + 1], below),
                                    apart(rows[LATER], above) + apart(rows[LATER + 1], below)));
    // How far the mean stands out from both its neighbours, as the tooth of a comb does.
    const Ints comb = 32 * (apart(both, near) - apart(above, below));
    return still + limited(moving - still, most(motion, least(comb, 3 * motion)));
#endif
}

INLINE Uints make_sample(const Uints stored[READ_ROWS], Coding coding) {
    Ints rows[READ_ROWS];
    UNROLL
    for (int i = 0; i < READ_ROWS; ++i) {
        rows[i] = decode_integer(stored[i], coding);
    }
    const Ints code = (interpolate(rows, coding) + 32) >> 6;
    return as_uints(clamped(code, 0, (int)code_mask(coding))) << coding.shift;
}

/// 16 bytes of a row on a GPU, and 16 samples on a CPU.
INLINE void make_unit(__global const uchar* const rows[READ_ROWS], __global uchar* to, int x,
                      Coding coding) {
    Uints stored[READ_ROWS];
#if LANES == 16
    UNROLL
    for (int i = 0; i < READ_ROWS; ++i) {
        stored[i] = load_lanes(rows[i] + x, coding.bytes);
    }
    store_lanes(to + x, make_sample(stored, coding), coding.bytes);
#else
    Chunk chunks[READ_ROWS];
    UNROLL
    for (int i = 0; i < READ_ROWS; ++i) {
        const uint4 chunk = read_chunk(rows[i] + x, true);
        chunks[i] = (Chunk){{chunk.x, chunk.y, chunk.z, chunk.w}};
    }
    uint words[4] = {0};
    UNROLL_ON_GPU
    for (int at = 0; at < 16; at += coding.bytes) {
        UNROLL
        for (int i = 0; i < READ_ROWS; ++i) {
            stored[i] = chunk_sample(&chunks[i], at, 1);
        }
        words[at / 4] |= make_sample(stored, coding) << 8 * (at % 4);
    }
    write_chunk(to + x, chunk_of(words));
#endif
}

INLINE void make_row(const Work* work, __global const uchar* const rows[READ_ROWS],
                     __global uchar* to, Coding coding) {
    const int unit = LANES == 16 ? 16 * coding.bytes : 16;
    int x = work->left;
    // A CPU ends with a unit that overlaps the one before.
    const bool may_overlap = LANES == 16 && work->right - x >= unit;
    NO_UNROLL
    for (; may_overlap ? x < work->right : in_chunks(x, unit, work->right); x += unit) {
        make_unit(rows, to, min(x, work->right - unit), coding);
    }
    NO_UNROLL
    for (; x < work->right; x += coding.bytes) {
        Uints stored[READ_ROWS];
        UNROLL
        for (int i = 0; i < READ_ROWS; ++i) {
            stored[i] = load_sample(rows[i] + x, coding.bytes);
        }
        store_sample(to + x, first_lane(make_sample(stored, coding)), coding.bytes);
    }
}

INLINE void copy_row(const Work* work, __global const uchar* from, __global uchar* to) {
    int x = work->left;
    for (; in_chunks(x, 16, work->right); x += 16) {
        write_chunk(to + x, read_chunk(from + x, true));
    }
    NO_UNROLL
    for (; x < work->right; ++x) {
        to[x] = from[x];
    }
}

/// Beyond the plane, the nearest row of the same field.
INLINE __global const uchar* field_row(SourceRows rows, int y, int height) {
    return source_row(rows, y < 0 ? y & 1 : (y < height ? y : height - 2 + ((y - height) & 1)));
}

STEP void make_rows(const Work* work, const SourceRows frames[3], Rows to, int height,
                    const Fields* fields) {
    const Work my = *work;
    const Coding coding = CODING(*fields);
    const SourceRows own = frames[0];
    NO_UNROLL
    for (int y = my.top; y < my.bottom; ++y) {
        if (y % 2 == fields->kept_parity || height == 1) {
            copy_row(&my, source_row(own, y), row_of(to, y));
            continue;
        }
        __global const uchar* rows[READ_ROWS];
        UNROLL
        for (int i = 0; i < 4; ++i) {
            rows[OWN + i] = field_row(own, y - 3 + 2 * i, height);
#if SOURCES == 3
            // The formula treats the fields before and after alike, and one lies in this frame.
            if (i < 3) {
                rows[BEFORE + i] = field_row(own, y - 2 + 2 * i, height);
                rows[AFTER + i] = field_row(fields->is_second != 0 ? frames[2] : frames[1],
                                            y - 2 + 2 * i, height);
            }
            if (i < 2) {
                rows[EARLIER + i] = field_row(frames[1], y - 1 + 2 * i, height);
                rows[LATER + i] = field_row(frames[2], y - 1 + 2 * i, height);
            }
#endif
        }
        make_row(&my, rows, row_of(to, y), coding);
    }
}

__kernel void KERNEL(ITEM_PARAMETERS, Extents extents, Fields fields) {
    const Work work = find_work(extents, MAX_PLANES);
    const SourceRows frames[3] = {source_rows(ITEM, work.part),
                                  operand_rows(ITEM, SOURCES == 3 ? 2 : 1, work.part),
                                  operand_rows(ITEM, SOURCES, work.part)};
    make_rows(&work, frames, destination_rows(ITEM, work.part),
              PICK_MEMBER(work.part, extents.parts, rows), &fields);
}
