// compare with SSIM. A *window* is 2x2 blocks of 4x4 samples, and one starts at every block. The
// blocks' sums also give the squared differences, so the pictures are read once for both.
//
// A work-item takes a tile of `strips` strips by `band_rows` rows, from the top down. It keeps each
// strip's moments for the next row of blocks, and reads one more strip and one more row of blocks,
// which its last windows reach into.

#include "measure/blocks.h"
#include "measure/totals.h"

#if SHAPE == SHAPE_CPU
#define KEPT_SPACE __local
#define UNROLL_STRIPS NO_UNROLL
#else
#define KEPT_SPACE __private
#define UNROLL_STRIPS UNROLL_ON_GPU
#endif

typedef struct {
    SourceRows pictures[2];
    int row_bytes;
    int rows;
    int first_strip;
    int top;
    int bottom;
    float stabilizers[2];
    PADDING_WORD(unused);
} Tile;

/// The moments of the block to the right of each lane's.
INLINE Moments to_the_right(Moments own, Moments next) {
#if LANES == 16
#define SHIFTED(member)                                                                            \
    (Wholes)(own.member.s12345678, own.member.s9abc, own.member.sdef, next.member.s0)
    const Moments right = {SHIFTED(a), SHIFTED(b), SHIFTED(squares), SHIFTED(products)};
    return right;
#else
    (void)own;
    return next;
#endif
}

/// A window's SSIM in fixed point. It is (1 - p / m) (1 - q / v), where m and v are the usual
/// denominators, p is the squared difference of the sums, and q the variance of the differences. In
/// this form, equal pictures give exactly 1.
INLINE Ints similarity(Moments window, const float stabilizers[2]) {
    const Wholes of_sums = window.a * window.a + window.b * window.b;
    const Wholes apart = (window.a - window.b) * (window.a - window.b);
    const Floats m = wholes_to_floats(of_sums) + stabilizers[0];
    const Floats v = wholes_to_floats(64 * window.squares - of_sums) + stabilizers[1];
    const Floats p = wholes_to_floats(apart);
    const Floats q = wholes_to_floats(64 * (window.squares - 2 * window.products) - apart);
    const Floats loss = fused(p, v, q * (m - p)) * reciprocal(m * v);
    return (1 << FRACTION_BITS) -
           truncated(fused(loss, (Floats)(1 << FRACTION_BITS), (Floats)0.5f));
}

INLINE void measure_tile(Totals slots[MAX_COMPONENTS], const Tile* tile, KEPT_SPACE Moments* above,
                         int period) {
    const int block_bytes = 4 * period * formats.coding.bytes;
    const int windows_across = tile->row_bytes / block_bytes - 1;
    Longs similarities[MAX_COMPONENTS] = {0};
    Longs squares[MAX_COMPONENTS] = {0};
    NO_UNROLL
    for (int y = tile->top; y <= tile->bottom && y < tile->rows; y += 4) {
        const bool has_windows = y != tile->top && y + 4 <= tile->rows;
        Moments left[MAX_COMPONENTS] = {0}; // The strip before, with the one above it.
        UNROLL_STRIPS
        for (int i = 0; i <= formats.strips; ++i) {
            const int block = (tile->first_strip + i) * LANES;
            const int bytes = tile->row_bytes - block * block_bytes;
            Moments own[MAX_COMPONENTS];
            if (bytes >= LANES * block_bytes && y + 4 <= tile->rows) {
                add_up_strip(own, tile->pictures, block * block_bytes, y, period, true, bytes, 4);
            } else {
                add_up_strip(own, tile->pictures, block * block_bytes, y, period, false, bytes,
                             bytes > 0 ? tile->rows - y : 0);
            }
            UNROLL
            for (int slot = 0; slot < MAX_COMPONENTS; ++slot) {
                if (slot >= period) {
                    continue;
                }
                // sums.cl adds up the differences of wide formats, which lose bits here.
                if (!IS_WIDE && i < formats.strips && y < tile->bottom) {
                    squares[slot] += wholes_to_longs(own[slot].squares - 2 * own[slot].products);
                }
                if (has_windows) {
                    const Moments both = joined(own[slot], above[i * period + slot]);
                    if (i != 0) {
                        const Moments window = joined(left[slot], to_the_right(left[slot], both));
                        const Ints is_inside = block - LANES + LANE_NUMBERS < windows_across;
                        similarities[slot] +=
                            to_longs(is_inside ? similarity(window, tile->stabilizers) : (Ints)0);
                    }
                    left[slot] = both;
                }
                above[i * period + slot] = own[slot];
            }
            if (SHAPE == SHAPE_CPU && bytes <= 0) {
                break;
            }
        }
    }
    UNROLL
    for (int slot = 0; slot < MAX_COMPONENTS; ++slot) {
        slots[slot].totals[TOTAL_SUM] = lanes_sum(similarities[slot], -1);
        slots[slot].totals[TOTAL_SQUARES] = lanes_sum(squares[slot], -1);
    }
}

STEP void measure_part(Totals slots[MAX_COMPONENTS], const Tile* tile, KEPT_SPACE Moments* above,
                       int number) {
    const Tile own = *tile;
    WITH_PERIOD(number, measure_tile(slots, &own, above, period));
}

__kernel IN_GROUPS void KERNEL(ITEM_PARAMETERS, Measured measured) {
    __local Sums of_group[MAX_COMPONENTS];
    KEPT_SPACE Moments above[LOCAL_BYTES / sizeof(Moments)];
    int number;
    int within;
    const MeasuredPart part = find_part(measured, &number, &within);
    const int period = period_of(number);
    const int width = part.samples / period;
    const int tile_width = 4 * LANES * formats.strips;
    const int tiles_across = (width + tile_width - 1) / tile_width;
    const int index = within * GROUP_SIZE + (int)get_local_id(0);
    const int top = index / tiles_across * part.band_rows;
    const Tile tile = {{within_part(operand_rows(ITEM, 1, part.plane), part),
                        within_part(operand_rows(ITEM, 2, part.plane), part)},
                       part.samples * formats.coding.bytes,
                       part.rows,
                       index % tiles_across * formats.strips,
                       top,
                       top + part.band_rows,
                       {measured.stabilizers[0], measured.stabilizers[1]},
                       0};
    Totals slots[MAX_COMPONENTS];
    UNROLL
    for (int slot = 0; slot < MAX_COMPONENTS; ++slot) {
        slots[slot] = no_totals();
        if (index == 0) {
            slots[slot].totals[TOTAL_COUNT] = IS_WIDE ? 0 : width * part.rows;
            slots[slot].totals[TOTAL_SUM + 1] = max(width / 4 - 1, 0) * max(part.rows / 4 - 1, 0);
        }
    }
    measure_part(slots, &tile, above, number);
    add_to_result((__global Sums*)destination_rows(ITEM, 0).top, part, period, slots,
                  1 << TOTAL_SUM | 1 << (TOTAL_SUM + 1) | 1 << TOTAL_SQUARES, false, of_group);
}
