// histogram: a work-group counts its band in local memory, and then adds its counts to the result.
//
// In a flat picture all samples fall on one counter, and each increment would wait for the one
// before. So every counter has several copies, side by side. Neighbouring work-items of a GPU use
// different ones, which also lie in different banks, and a CPU goes through them pixel by pixel.

#include "measure/bands.h"

struct Tally {
    __local uint* counters;
    __global uint* result;
    int components; ///< As in MeasuredPart.
    uint bins;
};

/// Bytes are counted by their codes, which are sorted into bins only at the end.
#define COUNTS_CODES (formats.coding.bytes == 1 && formats.copies != 0)

/// For a code that counts from the format's lowest.
INLINE uint bin_of_code(uint code, uint bins) {
    return formats.coding.bits <= 16 ? code * bins >> formats.coding.bits % 32 : mul_hi(code, bins);
}

/// The copies of a counter lie side by side for a GPU. A CPU finds one faster in a table of its
/// own.
INLINE __local uint* counter_of(const struct Tally* tally, int slot, uint entry, int copy) {
    return GROUP_SIZE == 1
               ? tally->counters + (slot * formats.copies + copy) * (formats.entries + TABLE_GAP) +
                     entry
               : tally->counters + (slot * formats.entries * formats.copies + copy) +
                     (size_t)entry * formats.copies;
}

INLINE void add_samples(struct Tally* tally, const Uints stored[MAX_COMPONENTS], Ints inside,
                        int position, int period) {
    (void)inside;
    const int slot = position % period;
    uint entry;
    if (formats.coding.kind == KIND_FLOAT) {
        const float value = decode(stored[0], formats.coding);
        if (value != value) {
            return;
        }
        entry = (uint)smaller(saturated(value) * (float)tally->bins, (float)(tally->bins - 1));
    } else {
        const uint offset =
            formats.coding.kind == KIND_SIGNED ? 1U << (formats.coding.bits - 1) : 0;
        const uint code = (uint)decode_integer(stored[0], formats.coding) + offset;
        entry = COUNTS_CODES ? code : bin_of_code(code, tally->bins);
    }
    if (formats.copies == 0) {
        const uint component = tally->components >> 4 * slot & 15;
        if (component != NO_COMPONENT) {
            atomic_inc(tally->result + component * tally->bins + entry);
        }
        return;
    }
    const int copy =
        (GROUP_SIZE == 1 ? position / period : (int)get_local_id(0)) & (formats.copies - 1);
    __local uint* counter = counter_of(tally, slot, entry, copy);
    if (GROUP_SIZE == 1) {
        ++*counter;
    } else {
        atomic_inc(counter);
    }
}

/// Loading each byte by itself is less work for a CPU than taking words apart. A run of one colour,
/// as in a black bar or a screen capture, is counted at once.
INLINE int add_row_start(struct Tally* tally, const Band* band, int y, int period) {
    enum { RUN = 48 };
    __global const uchar* row = source_row(band->inputs[0], y);
    int x = 0;
    for (;
         COUNTS_CODES && formats.coding.kind == KIND_UNSIGNED && x + RUN + period <= band->samples;
         x += RUN) {
        fetch_line(row + x + FETCH_AHEAD_BYTES);
        const uint4 changes =
            (load_four_words(row + x) ^ load_four_words(row + x + period)) |
            (load_four_words(row + x + 16) ^ load_four_words(row + x + 16 + period)) |
            (load_four_words(row + x + 32) ^ load_four_words(row + x + 32 + period));
        if ((as_ulong2(changes).x | as_ulong2(changes).y) == 0) {
            FOR_EACH_INDEX(slot, period,
                           *counter_of(tally, slot, row[x + slot], 0) += RUN / period);
            continue;
        }
        UNROLL
        for (int i = 0; i < RUN; ++i) {
            ++*counter_of(tally, i % period, row[x + i], i / period & (formats.copies - 1));
        }
    }
    return x;
}

INLINE bool add_chunk(struct Tally* tally, uint4 chunk, int index, int period) {
    (void)tally, (void)chunk, (void)index, (void)period;
    return false;
}

STEP void count_band(const struct Tally* tally, const Band* band, int number) {
    struct Tally own_tally = *tally;
    const Band own_band = *band;
    WITH_PERIOD(number, visit_band(&own_tally, &own_band, period));
}

__kernel IN_GROUPS void KERNEL(ITEM_PARAMETERS, Measured measured) {
    __local uint counters[LOCAL_BYTES / 4];
    int number;
    int within;
    const MeasuredPart part = find_part(measured, &number, &within);
    const int period = period_of(number);
    const int entries = formats.copies != 0 ? period * formats.entries : 0;
    for (int i = (int)get_local_id(0); i < period * (formats.entries + TABLE_GAP) * formats.copies;
         i += GROUP_SIZE) {
        counters[i] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const struct Tally tally = {counters, (__global uint*)destination_rows(ITEM, 0).top,
                                part.components, measured.bins};
    const Band band = find_band(ITEM, part, within);
    count_band(&tally, &band, number);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = (int)get_local_id(0); i < entries; i += GROUP_SIZE) {
        const uint entry = i % formats.entries;
        uint count = 0;
        // Neighbouring work-items start at different copies, and so in different banks.
        for (int copy = 0; copy < formats.copies; ++copy) {
            count += *counter_of(&tally, i / formats.entries, entry,
                                 (copy + (int)get_local_id(0)) & (formats.copies - 1));
        }
        const uint component = component_of(part, i / formats.entries);
        if (count != 0 && component != NO_COMPONENT) {
            atomic_add(tally.result + component * tally.bins +
                           (COUNTS_CODES ? bin_of_code(entry, tally.bins) : entry),
                       count);
        }
    }
}
