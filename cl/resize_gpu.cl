// The resize for GPUs. A work-group first filters its tile's source columns into local memory,
// each work-item taking 16 bytes of a row. Then each work-item makes one destination column of the
// tile, so that a weight is fetched once for all its rows.
//
// Beyond what resize_tiles.h needs, the host defines:
//   GROUP_SIZE  a power of two, at most 32 * TILE_ROWS
//   BUFFERS     the most feeds that a job has
//   ALIGNED     1 if source rows can be read in aligned chunks, and destination rows start on a
//               multiple of 4. Otherwise destination samples must still be aligned to their size.

#include "chunks.h"
#include "one_lane.h"

#include "resize_tiles.h"

enum {
    CHUNK_SAMPLES = 16 / SOURCE_BYTES,
    /// In the first pass, the work-items form this many rows and columns.
    ITEM_COLUMNS = GROUP_SIZE < 32 ? GROUP_SIZE : 32,
    ITEM_ROWS = GROUP_SIZE / ITEM_COLUMNS,
};

/// The sample of a feed's rows at which the tile's buffer starts.
INLINE int buffer_origin(PlanPointer plan, Axis across, Tile tile, Feed feed) {
    return (firsts(plan, across)[tile.left] * feed.step) & -CHUNK_SAMPLES;
}

/// `before` and `after` are the bytes of the row on each side of `at`.
INLINE Chunk load_chunk(__global const uchar* at, int before, int after) {
    if (ALIGNED) {
        return load_aligned_chunk(at);
    }
    return before >= 3 && after >= 20 ? load_shifted_chunk(at) : load_partial_chunk(at, after);
}

#if FIXED

typedef int Sum;
#define FIRST_SUM 0

INLINE void filter_chunk(__global const uchar* at, int before, int after, uint pitch, Axis down,
                         Table weights, __local uint4* filtered) {
    int sums[CHUNK_SAMPLES];
    UNROLL
    for (int i = 0; i < CHUNK_SAMPLES; ++i) {
        sums[i] = column_rounding(layout.source);
    }
    for (int word = 0; word < down.words; ++word, at += 2 * (size_t)pitch) {
        const int pair = weights[word];
        const Chunk a = load_chunk(at, before, after);
        const Chunk b = load_chunk(at + (2 * word + 1 < down.taps ? pitch : 0), before, after);
        UNROLL
        for (int i = 0; i < CHUNK_SAMPLES; i += SOURCE_BYTES == 1 ? 4 : 1) {
            if (SOURCE_BYTES == 1) {
                add_weighted_bytes(&sums[i], a.words[i / 4], b.words[i / 4], pair);
            } else {
                sums[i] += decode_integer(chunk_sample(&a, i, 2), layout.source) * low_weight(pair) +
                           decode_integer(chunk_sample(&b, i, 2), layout.source) * high_weight(pair);
            }
        }
    }
    const int shift = layout.source.bits;
    UNROLL
    for (int i = 0; i < CHUNK_SAMPLES; i += 8) {
        filtered[i / 8] = (uint4)(pack_shifted(sums[i], sums[i + 1], shift),
                                  pack_shifted(sums[i + 2], sums[i + 3], shift),
                                  pack_shifted(sums[i + 4], sums[i + 5], shift),
                                  pack_shifted(sums[i + 6], sums[i + 7], shift));
    }
}

INLINE Sum add_word(Sum sum, __local const Middle* samples, int step, int word) {
    return sum + samples[0] * low_weight(word) + samples[step] * high_weight(word);
}

#else

typedef float Sum;
#define FIRST_SUM EMPTY_SUM

INLINE void filter_chunk(__global const uchar* at, int before, int after, uint pitch, Axis down,
                         Table weights, __local uint4* filtered) {
    float sums[CHUNK_SAMPLES];
    UNROLL
    for (int i = 0; i < CHUNK_SAMPLES; ++i) {
        sums[i] = EMPTY_SUM;
    }
    for (int word = 0; word < down.words; ++word, at += pitch) {
        const float weight = as_float(weights[word]);
        const Chunk chunk = load_chunk(at, before, after);
        UNROLL
        for (int i = 0; i < CHUNK_SAMPLES; ++i) {
            const float sample = decode(chunk_sample(&chunk, i, SOURCE_BYTES), layout.source);
            sums[i] = fma(sample, weight, sums[i]);
        }
    }
    UNROLL
    for (int i = 0; i < CHUNK_SAMPLES; i += 4) {
        filtered[i / 4] = as_uint4((float4)(sums[i], sums[i + 1], sums[i + 2], sums[i + 3]));
    }
}

INLINE Sum add_word(Sum sum, __local const Middle* samples, int step, int word) {
    (void)step;
    return fma(samples[0], as_float(word), sum);
}

#endif

/// The first pass, for one feed.
INLINE void filter_down(PlanPointer plan, const Picture* picture, Tile tile, int job, int index,
                        __local Middle* buffer) {
    const Feed feed = layout.jobs[job].feeds[index];
    const FeedPlan taps = plan->jobs[job].feeds[index];
    const Axis down = known(taps.down);
    const int origin = buffer_origin(plan, taps.across, tile, feed);
    const int end = footprint_end(plan, taps.across, tile, feed);
    const uint item = (uint)get_local_id(0);
    for (int x = origin + (int)(item % ITEM_COLUMNS) * CHUNK_SAMPLES; x < end;
         x += ITEM_COLUMNS * CHUNK_SAMPLES) {
        UNROLL
        for (int turn = 0; turn < TILE_ROWS / ITEM_ROWS; ++turn) {
            const int row = (int)(item / ITEM_COLUMNS) + turn * ITEM_ROWS;
            // Repeating the last row, where a branch would skip it, lets the turns' loads overlap.
            const int y = min(tile.top + row, tile.bottom - 1);
            filter_chunk(source_row(picture, feed.plane, firsts(plan, down)[y]) + x * SOURCE_BYTES,
                         x * SOURCE_BYTES, (taps.row_samples - x) * SOURCE_BYTES,
                         picture->source_pitch[feed.plane], down, weights_down(plan, down, y),
                         (__local uint4*)(buffer + row * SPAN + (x - origin)));
        }
    }
}

/// Filters destination column `x` of every row of the tile, for the inputs of one feed.
INLINE void filter_across(PlanPointer plan, Tile tile, int job, int index, int x,
                          __local const Middle* buffer, Sum sums[TILE_ROWS][MAX_INPUTS]) {
    const Feed feed = layout.jobs[job].feeds[index];
    const Axis across = known(plan->jobs[job].feeds[index].across);
    const Table weights = weights_across(plan, across, x);
    buffer += firsts(plan, across)[x] * feed.step - buffer_origin(plan, across, tile, feed);
    for (int word = 0; word < across.words; ++word, buffer += TAPS_PER_WORD * feed.step) {
        const int weight = weights[word * BLOCK];
        UNROLL
        for (int i = 0; i < MAX_INPUTS; ++i) {
            const Input input = layout.jobs[job].inputs[i];
            if (reads_feed(job, i, index)) {
                UNROLL
                for (int row = 0; row < TILE_ROWS; ++row) {
                    sums[row][i] = add_word(sums[row][i], buffer + row * SPAN + input.offset,
                                            feed.step, weight);
                }
            }
        }
    }
}

INLINE void store_pixel(const Picture* picture, int job, int x, int y, const Sum sums[MAX_INPUTS],
                        const Blend blends[MAX_OUTPUTS]) {
    const float inputs[MAX_INPUTS] = {(float)sums[0], (float)sums[1], (float)sums[2],
                                      (float)sums[3]};
    const int pixel_bytes = layout.jobs[job].pixel_bytes;
    if (ALIGNED && packs_pixels(job) && pixel_bytes != 3) {
        store_aligned(destination_row(picture, layout.jobs[job].outputs[0].plane, y) +
                          x * pixel_bytes,
                      make_pixel(job, inputs, blends), pixel_bytes);
        return;
    }
    UNROLL
    for (int i = 0; i < MAX_OUTPUTS; ++i) {
        const Output output = layout.jobs[job].outputs[i];
        if (i < layout.jobs[job].output_count) {
            store_aligned(destination_row(picture, output.plane, y) +
                              (x * output.step + output.offset) * layout.destination.bytes,
                          make_sample(inputs, output, blends[i], layout.source, layout.destination),
                          layout.destination.bytes);
        }
    }
}

/// The second pass.
INLINE void make_columns(PlanPointer plan, const Picture* picture, Tile tile, int job,
                         __local const Middle* buffers) {
    Blend blends[MAX_OUTPUTS];
    read_blends(plan, job, blends);
    for (int x = tile.left + (int)get_local_id(0); x < tile.right; x += GROUP_SIZE) {
        Sum sums[TILE_ROWS][MAX_INPUTS];
        UNROLL
        for (int i = 0; i < TILE_ROWS * MAX_INPUTS; ++i) {
            sums[i / MAX_INPUTS][i % MAX_INPUTS] = FIRST_SUM;
        }
        UNROLL
        for (int feed = 0; feed < BUFFERS; ++feed) {
            if (feed < layout.jobs[job].feed_count) {
                filter_across(plan, tile, job, feed, x, buffers + feed * TILE_ROWS * SPAN, sums);
            }
        }
        UNROLL
        for (int row = 0; row < TILE_ROWS; ++row) {
            if (tile.top + row < tile.bottom) {
                store_pixel(picture, job, x, tile.top + row, sums[row], blends);
            }
        }
    }
}

/// Dimension 0 counts tiles, and dimension 1 pictures.
__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
resize_gpu(FRAME_PARAMETERS, __global const Plan* restrict plan) {
    __local uint4 storage[BUFFERS * TILE_ROWS * SPAN * sizeof(Middle) / sizeof(uint4)];
    __local Middle* buffers = (__local Middle*)storage;
    const Picture picture = find_picture(FRAME_ARGUMENTS, (uint)get_group_id(1));
    const Tile tile = find_tile(plan, (int)get_group_id(0));

    UNROLL
    for (int job = 0; job < MAX_JOBS; ++job) {
        UNROLL
        for (int feed = 0; feed < BUFFERS; ++feed) {
            if (is_job(tile, job) && feed < layout.jobs[job].feed_count) {
                filter_down(plan, &picture, tile, job, feed, buffers + feed * TILE_ROWS * SPAN);
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (int job = 0; job < MAX_JOBS; ++job) {
        if (is_job(tile, job)) {
            make_columns(plan, &picture, tile, job, buffers);
        }
    }
}
