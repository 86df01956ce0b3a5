// The first pass of a match, which filters every source row and rounds it to bytes. It gives what
// resize.cl does with ARITHMETIC_MATCHED.
//
// That kernel has an output in each lane, and must fetch other samples for each. Here a lane is a
// row, so neighbouring lanes take the same taps.
//
// The destination is an intermediate with a plane for each channel, and room in its rows for whole
// chunks.

#include "memory/items.h"
#include "pixel/lanes.h"
#include "pixel/quarters.h"
#include "wire/match_rows.h"

static __constant RowFormats formats = FORMATS;

INLINE Table firsts_of(__global const RowFilter* filter) {
    return (Table)(filter + 1);
}

/// The words that the weights of one output take.
INLINE int output_words(const RowFilter* filter) {
    return filter->words * (1 + formats.has_lows);
}

INLINE Table weights_of(const RowFilter* filter, Table firsts, int output) {
    return firsts + filter->outputs + output * output_words(filter);
}

/// From the sums of the weights' two parts.
INLINE Uints rounded_byte(Ints high, Ints low, const RowFilter* filter) {
    const Ints sum = (high << filter->shift) + low + (1 << (MATCHED_BITS - 1));
    return as_uints(clamped(sum >> MATCHED_BITS, 0, 255));
}

#if SHAPE == SHAPE_CPU
#include "resample/match_rows_cpu.h"
#else
#include "resample/match_rows_gpu.h"
#endif
