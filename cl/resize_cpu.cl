// The resize for CPUs. A work-group is one work-item, which makes a band of rows, ROWS at a time.
// It filters the source columns into a row buffer for each input, which stays in the core's cache.
// Then it makes 16 outputs of each of those rows at once.
//
// Beyond what resize_tiles.h needs, the host defines ROWS, and BUFFERS as the most inputs that a
// job has. Tiles start on a multiple of BLOCK, and source samples are aligned to their size.

#include "resize_cpu_across.h"

/// The pixel of a feed's rows at which the tile's buffers start: early enough for a vector that
/// ends with the row.
INLINE int buffer_origin(PlanPointer plan, FeedPlan taps, Tile tile, Feed feed) {
    const int latest = max(taps.row_samples - VECTOR_SAMPLES, 0) / feed.step;
    return min(firsts(plan, taps.across)[tile.left], latest) & -VECTOR_SAMPLES;
}

/// For rows that are shorter than a vector.
INLINE Uints load_few(__global const uchar* at, int samples, int first) {
    uint values[16];
    for (int lane = 0; lane < 16; ++lane) {
        const int sample = min(first + lane, samples - 1);
        values[lane] = load_bytes(at + sample * SOURCE_BYTES, SOURCE_BYTES);
    }
    return LOAD(uint16, __private, values);
}

#if FIXED

INLINE Uints load_vector(__global const uchar* at, int samples) {
    const Uints pairs = samples >= VECTOR_SAMPLES
                            ? load_pairs(at, SOURCE_BYTES)
                            : (Uints)(as_uint8(CONVERT(load_few(at, samples, 0), ushort16)),
                                      as_uint8(CONVERT(load_few(at, samples, 16), ushort16)));
    return SOURCE_BYTES == 1 ? pairs
                             : pairs >> layout.source.shift & code_mask(layout.source) * 0x10001;
}

INLINE void filter_vector(__global const uchar* at, int samples, size_t pitch, Axis down,
                          Table weights, __local Middle* filtered) {
    Ints sums[2] = {(Ints)column_rounding(layout.source), (Ints)column_rounding(layout.source)};
    for (int word = 0; word < down.words; ++word, at += 2 * pitch) {
        Uints zipped[2];
        zip(load_vector(at, samples),
            load_vector(at + (2 * word + 1 < down.taps ? pitch : 0), samples), zipped);
        sums[0] += dot_pairs(zipped[0], (uint)weights[word]);
        sums[1] += dot_pairs(zipped[1], (uint)weights[word]);
    }
    store_pairs(filtered, unzip(sums[0] >> layout.source.bits, sums[1] >> layout.source.bits));
}

#else

INLINE void filter_vector(__global const uchar* at, int samples, size_t pitch, Axis down,
                          Table weights, __local Middle* filtered) {
    Floats sums = EMPTY_SUM;
    for (int word = 0; word < down.words; ++word, at += pitch) {
        const Uints stored =
            samples >= VECTOR_SAMPLES ? load_lanes(at, SOURCE_BYTES) : load_few(at, samples, 0);
        sums = fused(decode(stored, layout.source), as_float(weights[word]), sums);
    }
    store_floats(filtered, sums);
}

#endif

/// The first pass, for one feed and destination row `y`. `buffers` is that row of the first input,
/// and `line` takes the samples of an interleaved feed before they are dealt to their inputs.
INLINE void filter_down(PlanPointer plan, const Picture* picture, Tile tile, int job, int index,
                        int y, __local Middle* restrict buffers, __local Middle* restrict line) {
    const Feed feed = layout.jobs[job].feeds[index];
    const FeedPlan taps = plan->jobs[job].feeds[index];
    const Axis down = known(taps.down);
    const int origin = buffer_origin(plan, taps, tile, feed) * feed.step;
    const int length = footprint_end(plan, taps.across, tile, feed) - origin;
    const int last_vector = taps.row_samples - VECTOR_SAMPLES - origin;
    const size_t pitch = picture->source_pitch[feed.plane];
    const Table weights = weights_down(plan, down, y);
    __global const uchar* row =
        source_row(picture, feed.plane, firsts(plan, down)[y]) + origin * SOURCE_BYTES;

    __local Middle* filtered = line;
    UNROLL
    for (int i = 0; i < BUFFERS; ++i) {
        if (feed.step == 1 && reads_feed(job, i, index)) {
            filtered = buffers + i * ROWS * BUFFER_PITCH;
        }
    }
    if (last_vector < 0) {
        filter_vector(row, taps.row_samples, pitch, down, weights, filtered);
    } else {
        for (int next = 0; next < length; next += VECTOR_SAMPLES) {
            const int x = min(next, last_vector);
            filter_vector(row + x * SOURCE_BYTES, VECTOR_SAMPLES, pitch, down, weights,
                          filtered + x);
        }
    }
    for (int x = 0; feed.step > 1 && x < length / feed.step; ++x) {
        UNROLL
        for (int i = 0; i < BUFFERS; ++i) {
            if (reads_feed(job, i, index)) {
                buffers[i * ROWS * BUFFER_PITCH + x] =
                    line[x * feed.step + layout.jobs[job].inputs[i].offset];
            }
        }
    }
}

INLINE void store_pixels(const Picture* picture, int job, int x, int y, int count,
                         const Floats inputs[MAX_INPUTS], const Blend blends[MAX_OUTPUTS]) {
    if (packs_pixels(job)) {
        const int bytes = layout.jobs[job].pixel_bytes;
        store_lanes(destination_row(picture, layout.jobs[job].outputs[0].plane, y) + x * bytes,
                    make_pixel(job, inputs, blends), bytes, bytes, count);
        return;
    }
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        const Output output = layout.jobs[job].outputs[i];
        const int bytes = layout.destination.bytes;
        if (i < layout.jobs[job].output_count) {
            store_lanes(destination_row(picture, output.plane, y) +
                            (x * output.step + output.offset) * bytes,
                        make_sample(inputs, output, blends[i], layout.source, layout.destination),
                        bytes, output.step * bytes, count);
        }
    }
}

/// The second pass, for the ROWS rows from `top` on.
INLINE void make_rows(PlanPointer plan, const Picture* picture, Tile tile, int job, int top,
                      __local const Middle* buffers) {
    Blend blends[MAX_OUTPUTS];
    read_blends(plan, job, blends);
    Axis axes[BUFFERS];
    int origins[BUFFERS];
    UNROLL
    for (int i = 0; i < BUFFERS; ++i) {
        const int feed = layout.jobs[job].inputs[i].feed;
        if (i < layout.jobs[job].input_count) {
            const FeedPlan taps = plan->jobs[job].feeds[feed];
            axes[i] = known(taps.across);
            origins[i] = buffer_origin(plan, taps, tile, layout.jobs[job].feeds[feed]);
        }
    }

    for (int x = tile.left; x < tile.right; x += BLOCK) {
        Floats inputs[ROWS][MAX_INPUTS];
        UNROLL
        for (int i = 0; i < BUFFERS; ++i) {
            if (i < layout.jobs[job].input_count) {
                Sums sums[ROWS];
                filter_across(plan, axes[i], x, buffers + i * ROWS * BUFFER_PITCH - origins[i], sums);
                UNROLL
                for (int row = 0; row < ROWS; ++row) {
                    inputs[row][i] = CONVERT(sums[row], float16);
                }
            }
        }
        UNROLL
        for (int row = 0; row < ROWS; ++row) {
            if (top + row < tile.bottom) {
                store_pixels(picture, job, x, top + row, min(tile.right - x, BLOCK), inputs[row],
                             blends);
            }
        }
    }
}

INLINE void make_tile(PlanPointer plan, const Picture* picture, Tile tile, int job,
                      __local Middle* buffers) {
    __local Middle* line = buffers + BUFFERS * ROWS * BUFFER_PITCH;
    for (int top = tile.top; top < tile.bottom; top += ROWS) {
        UNROLL
        for (int feed = 0; feed < MAX_FEEDS; ++feed) {
            for (int y = top; feed < layout.jobs[job].feed_count && y < min(top + ROWS, tile.bottom);
                 ++y) {
                filter_down(plan, picture, tile, job, feed, y, buffers + (y - top) * BUFFER_PITCH,
                            line);
            }
        }
        make_rows(plan, picture, tile, job, top, buffers);
    }
}

/// Dimension 0 counts tiles, and dimension 1 pictures.
__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
resize_cpu(FRAME_PARAMETERS, __global const Plan* restrict plan) {
    __local Middle buffers[(BUFFERS * ROWS + 1) * BUFFER_PITCH] __attribute__((aligned(64)));
    const Picture picture = find_picture(FRAME_ARGUMENTS, (uint)get_group_id(1));
    const Tile tile = find_tile(plan, (int)get_group_id(0));
    UNROLL
    for (int job = 0; job < MAX_JOBS; ++job) {
        if (is_job(tile, job)) {
            make_tile(plan, &picture, tile, job, buffers);
        }
    }
}
