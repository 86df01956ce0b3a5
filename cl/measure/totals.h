// Bringing what the lanes and the work-items have added up into a picture's Sums.

#pragma once

#include "measure/parts.h"

/// The 64-bit members of Sums, in their order.
enum { TOTAL_COUNT, TOTAL_SUM, TOTAL_SQUARES = TOTAL_SUM + 2, TOTALS = TOTAL_SQUARES + 5 };

/// One work-item's numbers for one slot. They lie as those of Sums do.
typedef struct {
    int min;
    int max;
    long totals[TOTALS];
} Totals;

INLINE Totals no_totals(void) {
    const Totals none = {INT_MAX, INT_MIN, {0}};
    return none;
}

#if LANES == 16

/// These fold the lanes that are `chosen`.
INLINE long lanes_sum(Longs values, Ints chosen) {
    values &= to_longs(chosen);
    const long4 four = values.s0123 + values.s4567 + values.s89ab + values.scdef;
    return four.x + four.y + four.z + four.w;
}

INLINE int lanes_max(Ints values, Ints chosen) {
    values = chosen ? values : (Ints)INT_MIN;
    const int8 eight = values.lo > values.hi ? values.lo : values.hi;
    const int4 four = eight.lo > eight.hi ? eight.lo : eight.hi;
    const int2 two = four.lo > four.hi ? four.lo : four.hi;
    return two.x > two.y ? two.x : two.y;
}

#else

INLINE long lanes_sum(Longs values, Ints chosen) {
    return chosen ? values : 0;
}

INLINE int lanes_max(Ints values, Ints chosen) {
    return chosen ? values : INT_MIN;
}

#endif

/// Flipping the bits reverses the order.
INLINE int lanes_min(Ints values, Ints chosen) {
    return ~lanes_max(~values, chosen);
}

/// Defines add_totals() for Sums in one address space. OpenCL 1.2 promises only atomics of 32 bits,
/// so the halves of a total are right once all have added.
#define DEFINE_ADD_TOTALS(space)                                                                   \
    OVERLOAD void add_totals(space Sums* to, Totals own, int used, bool has_extremes) {            \
        if (has_extremes) {                                                                        \
            atomic_min(&to->min, own.min);                                                         \
            atomic_max(&to->max, own.max);                                                         \
        }                                                                                          \
        UNROLL                                                                                     \
        for (int i = 0; i < TOTALS; ++i) {                                                         \
            if ((i == TOTAL_COUNT || (used >> i & 1) != 0) && own.totals[i] != 0) {                \
                space uint* halves = (space uint*)&to->count + 2 * i;                              \
                const uint low = (uint)own.totals[i];                                              \
                const uint carry = atomic_add(halves, low) > ~low ? 1 : 0;                         \
                const uint high = (uint)(own.totals[i] >> 32) + carry;                             \
                if (high != 0) {                                                                   \
                    atomic_add(halves + 1, high);                                                  \
                }                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }
DEFINE_ADD_TOTALS(__local)
DEFINE_ADD_TOTALS(__global)

/// All of a group's work-items call this. Bit i of the constant `used` is set if total i may not be
/// 0. They first add up in `of_group`, unless there is only one.
INLINE void add_to_result(__global Sums* sums, MeasuredPart part, int period,
                          const Totals slots[MAX_COMPONENTS], int used, bool has_extremes,
                          __local Sums of_group[MAX_COMPONENTS]) {
    const bool is_first = get_local_id(0) == 0;
    if (GROUP_SIZE > 1) {
        const Sums none = {INT_MAX, INT_MIN, 0, {0}, {0}};
        FOR_EACH_INDEX(slot, is_first ? period : 0, of_group[slot] = none)
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_EACH_INDEX(slot, period, add_totals(&of_group[slot], slots[slot], used, has_extremes))
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    FOR_EACH_INDEX(
        slot, is_first ? period : 0, if (component_of(part, slot) != NO_COMPONENT) {
            add_totals(sums + component_of(part, slot),
                       GROUP_SIZE > 1 ? *(__local Totals*)&of_group[slot] : slots[slot], used,
                       has_extremes);
        })
}
