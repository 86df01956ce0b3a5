// The stencil kernel for GPUs. A work-item makes one *cell* of the destination in registers, for
// all jobs: it reads the source rows under the cell in aligned pieces, weighs the samples where
// they lie in those words, and writes aligned pieces. Every index is a constant once the loops are
// unrolled.
//
// A *segment* of work-items makes cells that lie side by side. Where they would write pieces of
// sectors, because a cell's row is not one aligned access, the rows are staged in local memory and
// written out together in aligned chunks.
//
// Beyond what stencil.h needs, the host defines:
//   CELL_WIDTH, CELL_HEIGHT    in pixels; a cell's share of each row is a multiple of 4 bytes
//   WINDOW_ROWS, WINDOW_WORDS  the most that a cell reads of a feed
//   STAGED_WORDS               all that a cell writes, or 0 if it writes directly
//   GROUP_SIZE                 a multiple of SEGMENT
//   ALIGNED                    1 if rows start on 16 bytes. Otherwise samples are aligned.

#include "one_lane.h"
#include "shifted_chunks.h"

#include "stencil.h"

enum { SAMPLES_PER_WORD = 4 / SOURCE_BYTES, MOST_CELL_WORDS = 2 * CELL_WIDTH };

typedef uint Window[WINDOW_ROWS][WINDOW_WORDS];

typedef struct {
    const Pictures* pictures;
    const StencilLaunch* launch;
    int x; ///< Of a cell; or the number of an output outside the interior.
    int y;
    __local uint* stage; ///< The segment's next row.
    int lane;            ///< Within the segment.
    PADDING_WORD(unused);
} Place;

INLINE int cell_width(int job) {
    return CELL_WIDTH / stencils.jobs[job].pixels_across;
}

INLINE int cell_height(int job) {
    return CELL_HEIGHT / stencils.jobs[job].pixels_down;
}

/// The bytes of a feed's row from a cell to the next.
INLINE int cell_advance(int job, int feed) {
    return cell_width(job) / FEED(job, feed).across.phases * FEED(job, feed).across.advance *
           feed_stride(job, feed);
}

/// The widest aligned access that suits every cell.
INLINE int piece_bytes(int cell_bytes) {
    return ALIGNED ? 4 * piece_words(cell_bytes / 4) : 4;
}

/// Of a destination plane that the job writes.
INLINE int cell_row_bytes(int job, int plane) {
    return cell_width(job) * RECIPE(job).outputs[first_output_in(job, plane)].step *
           layout.destination.bytes;
}

/// Where a window starts, in bytes from the cell's own.
INLINE int window_start(int job, int feed) {
    return FEED(job, feed).across.firsts[0] * feed_stride(job, feed) &
           -piece_bytes(cell_advance(job, feed));
}

INLINE void read_window(int job, int feed, const Place* cell, Window window) {
    __constant const StencilFeed* taps = &FEED(job, feed);
    const int piece = piece_bytes(cell_advance(job, feed));
    const int bytes = (first_tap(&taps->across, cell_width(job) - 1) + taps->across.taps) *
                          feed_stride(job, feed) -
                      window_start(job, feed);
    const int rows =
        first_tap(&taps->down, cell_height(job) - 1) + taps->down.taps - taps->down.firsts[0];
    const int top = cell->y * (cell_height(job) / taps->down.phases * taps->down.advance);
    UNROLL_ON_GPU
    for (int row = 0; row < WINDOW_ROWS; ++row) {
        const int y =
            clamped(top + (taps->down.firsts[0] + row), cell->launch->last_rows[taps->plane]);
        __global const uchar* at = source_row(cell->pictures->sources[taps->plane], y) +
                                   (cell->x * cell_advance(job, feed) + window_start(job, feed));
        const int skew = ALIGNED ? 0 : (int)((size_t)at & 3);
        uint low = !ALIGNED && row < rows ? *(__global const uint*)(at - skew) : 0;
        UNROLL_ON_GPU
        for (int word = 0; word < WINDOW_WORDS; ++word) {
            if (row < rows && 4 * word < bytes && 4 * word % piece == 0) {
                if (ALIGNED) {
                    read_words(&window[row][word], at + 4 * word, piece / 4);
                } else {
                    const uint high = 4 * word + 4 < bytes + skew
                                          ? *(__global const uint*)(at - skew + 4 * word + 4)
                                          : 0;
                    window[row][word] = shifted_word(low, high, skew);
                    low = high;
                }
            }
        }
    }
}

/// The whole-number sum of one input, for output (`x`, `y`) of the cell.
INLINE int weigh_input(int job, int input, Window windows[FEEDS], int x, int y) {
    const int feed = RECIPE(job).inputs[input].feed;
    const int step = RECIPE(job).feed_steps[feed];
    __constant const StencilAxis* down = &FEED(job, feed).down;
    __constant const StencilAxis* across = &FEED(job, feed).across;
    const int first = first_tap(across, x) * step + RECIPE(job).inputs[input].offset -
                      window_start(job, feed) / SOURCE_BYTES;
    uint sum = 0;
    UNROLL_ON_GPU
    for (int j = 0; j < TAPS_DOWN; ++j) {
        // Taps that share a word are weighed together.
        uint weights = 0;
        UNROLL_ON_GPU
        for (int i = 0; i < TAPS_ACROSS; ++i) {
            const int at = first + i * step;
            weights |=
                (uint)(down->weights[y % down->phases][j] * across->weights[x % across->phases][i])
                << 8 * (at % SAMPLES_PER_WORD);
            if (weights != 0 &&
                (i == TAPS_ACROSS - 1 || at % SAMPLES_PER_WORD + step >= SAMPLES_PER_WORD)) {
                const uint word =
                    windows[feed][first_tap(down, y) - down->firsts[0] + j][at / SAMPLES_PER_WORD];
                sum = add_weighted_word(sum,
                                        SOURCE_BYTES == 1 ? word
                                                          : word >> layout.source.shift &
                                                                code_mask(layout.source) * 0x10001,
                                        weights, SOURCE_BYTES);
                weights = 0;
            }
        }
    }
    return (int)sum;
}

INLINE void write_row(int job, int plane, Place* cell, int y, const float* values) {
    const int count = cell_row_bytes(job, plane) / 4;
    uint words[MOST_CELL_WORDS] = NOT_UNDEFINED;
    UNROLL_ON_GPU
    for (int word = 0; word < MOST_CELL_WORDS; ++word) {
        if (word < count) {
            words[word] =
                encode_word(values + 4 / layout.destination.bytes * word, layout.destination);
        }
    }
    if (STAGED_WORDS == 0) {
        write_words(row_of(cell->pictures->destinations[plane], cell->y * cell_height(job) + y) +
                        4 * cell->x * count,
                    words, count);
        return;
    }
    UNROLL_ON_GPU
    for (int word = 0; word < MOST_CELL_WORDS; word += 2) {
        if (word < count && count % 2 == 0) {
            ((__local uint2*)cell->stage)[(cell->lane * count + word) / 2] =
                (uint2)(words[word], words[word + 1]);
        } else if (word < count) {
            cell->stage[cell->lane * count + word] = words[word];
            if (word + 1 < count) {
                cell->stage[cell->lane * count + word + 1] = words[word + 1];
            }
        }
    }
    cell->stage += SEGMENT * count;
}

/// The segment copies `bytes` bytes: the aligned chunks, and then a byte each of the two ends.
INLINE void flush_row(__global uchar* row, __local const uint* stage, int bytes, int most_bytes,
                      int lane) {
    const int head = min((int)((0 - (size_t)row) & 15), bytes);
    const int chunks = (bytes - head) >> 4;
    UNROLL_ON_GPU
    for (int first = 0; 16 * first < most_bytes; first += SEGMENT) {
        const int chunk = first + lane;
        if (chunk < chunks) {
            const uint4 low = ((__local const uint4*)stage)[chunk];
            *(__global uint4*)(row + head + 16 * chunk) =
                head == 0 ? low
                          : shifted_chunk(low, ((__local const uint4*)stage)[chunk + 1], 16 - head);
        }
    }
    const int at = lane < 16 ? lane : head + 16 * chunks + lane - 16;
    if (at < (lane < 16 ? head : bytes)) {
        row[at] = ((__local const uchar*)stage)[at];
    }
}

/// `segment->x` is its first cell.
INLINE void flush_cells(int job, Place* segment) {
    const int cells = min(segment->launch->cells.right - segment->x, SEGMENT);
    UNROLL_ON_GPU
    for (int y = 0; y < cell_height(job); ++y) {
        UNROLL
        for (int plane = 0; plane < MAX_PLANES; ++plane) {
            if (first_output_in(job, plane) >= 0) {
                const int bytes = cell_row_bytes(job, plane);
                flush_row(row_of(segment->pictures->destinations[plane],
                                 segment->y * cell_height(job) + y) +
                              segment->x * bytes,
                          segment->stage, cells * bytes, SEGMENT * bytes, segment->lane);
                segment->stage += SEGMENT * bytes / 4;
            }
        }
    }
}

INLINE void make_row(int job, Place* cell, Window windows[FEEDS], int y) {
    float values[MAX_PLANES][MAX_OUTPUTS * CELL_WIDTH];
    UNROLL_ON_GPU
    for (int x = 0; x < cell_width(job); ++x) {
        float inputs[INPUTS];
        UNROLL
        for (int i = 0; i < INPUTS; ++i) {
            inputs[i] =
                i < RECIPE(job).input_count ? (float)weigh_input(job, i, windows, x, y) : 0.0f;
        }
        UNROLL
        for (int i = 0; i < OUTPUTS; ++i) {
            const Output output = RECIPE(job).outputs[i];
            if (i < RECIPE(job).output_count) {
                values[stencils.jobs[job].output_planes[i]][x * output.step + output.offset] =
                    blended(inputs, output, cell->launch->blends[job * MAX_OUTPUTS + i]);
            }
        }
    }
    UNROLL
    for (int plane = 0; plane < MAX_PLANES; ++plane) {
        if (first_output_in(job, plane) >= 0) {
            write_row(job, plane, cell, y, values[plane]);
        }
    }
}

INLINE void make_cell(int job, Place* cell) {
    Window windows[FEEDS];
    UNROLL
    for (int feed = 0; feed < FEEDS; ++feed) {
        if (feed < RECIPE(job).feed_count) {
            read_window(job, feed, cell, windows[feed]);
        }
    }
    UNROLL_ON_GPU
    for (int y = 0; y < cell_height(job); ++y) {
        make_row(job, cell, windows, y);
    }
}

/// The outputs outside the interiors are numbered through all jobs: whole rows first, and then
/// those beside the interior. Takes this job's off the place's number.
INLINE void make_edge(int job, Place* edge) {
    const Region inside = edge->launch->interiors[job];
    const int width = edge->pictures->plan->jobs[job].width;
    const int inside_rows = inside.bottom - inside.top;
    const int in_whole_rows = (edge->pictures->plan->jobs[job].height - inside_rows) * width;
    const int beside = width - (inside.right - inside.left);
    const int number = edge->x;
    edge->x -= in_whole_rows + beside * inside_rows;
    if (number >= 0 && edge->x < 0) {
        const bool whole = number < in_whole_rows;
        const uint index = (uint)(whole ? number : number - in_whole_rows);
        const int x = (int)(index % (uint)(whole ? width : beside));
        const int y = (int)(index / (uint)(whole ? width : beside));
        make_edge_pixel(job, edge->pictures,
                        whole || x < inside.left ? x : x + inside.right - inside.left,
                        !whole ? y + inside.top : (y < inside.top ? y : y + inside_rows));
    }
}

STEP void make_edges(Place edge){FOR_EACH_JOB(make_edge, &edge)}

STEP void make_cells(Place cell){FOR_EACH_JOB(make_cell, &cell)}

STEP void flush(Place segment){FOR_EACH_JOB(flush_cells, &segment)}

/// The first work-groups make the edges, which take the longest.
__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void stencil_gpu(
    SOURCE_PARAMETERS, FRAME_PARAMETERS(destination), Table restrict tables, StencilLaunch launch) {
    // The last row's last chunk is read with the one after it.
    __local uint4 stage[GROUP_SIZE * STAGED_WORDS / 4 + 1];
    const Pictures pictures = find_pictures(SOURCE, FRAME(destination), tables);
    const Region cells = launch.cells;
    const int item = (int)get_local_id(0);
    const int number = ((int)get_group_id(0) - launch.edge_groups) * GROUP_SIZE + item;
    const int lane = item % SEGMENT;
    // Only segments that stage their rows need to stay within one.
    const uint across = (uint)(cells.right - cells.left + (STAGED_WORDS != 0 ? SEGMENT - 1 : 0)) &
                        (STAGED_WORDS != 0 ? -SEGMENT : -1);
    Place place = {&pictures,
                   &launch,
                   cells.left + (int)((uint)number % across),
                   cells.top + (int)((uint)number / across),
                   (__local uint*)stage + (item - lane) * STAGED_WORDS,
                   lane};
    const bool in_cells = number >= 0 && place.y < cells.bottom;
    if (number < 0) {
        place.x = (int)get_group_id(0) * GROUP_SIZE + item;
        make_edges(place);
    } else if (in_cells && place.x < cells.right) {
        make_cells(place);
    }
#if STAGED_WORDS != 0
    barrier(CLK_LOCAL_MEM_FENCE);
    if (in_cells) {
        place.x -= lane;
        flush(place);
    }
#endif
}
