// Finding the planes and tables of a work-group's item; wire/items.h describes the table. A kernel
// starts its parameters with ITEM_PARAMETERS, and passes them on as ITEM.

#pragma once

#include "memory/rows.h"
#include "wire/items.h"

typedef __global const int* Table;

// clang-format off
#if LIST_LENGTH == 32
#define EACH_DESTINATION(f)                                                                        \
    f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15) f(16)    \
    f(17) f(18) f(19) f(20) f(21) f(22) f(23) f(24) f(25) f(26) f(27) f(28) f(29) f(30) f(31)
#define EACH_SOURCE EACH_DESTINATION
#elif LIST_LENGTH == 16
#define EACH_DESTINATION(f)                                                                        \
    f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15)
#define EACH_SOURCE EACH_DESTINATION
#elif LIST_LENGTH == 4
#define EACH_DESTINATION(f) f(0) f(1) f(2) f(3)
#define EACH_SOURCE EACH_DESTINATION
#elif SOURCES == 3
#define EACH_DESTINATION(f) f(0)
#define EACH_SOURCE(f) f(0) f(1) f(2)
#else
#define EACH_DESTINATION(f) f(0)
#define EACH_SOURCE(f) f(0)
#endif

#if IN_PLACE
#define SOURCE_PARAMETER(n) __global const uchar* source##n,
#else
#define SOURCE_PARAMETER(n) __global const uchar* restrict source##n,
#endif
#define DESTINATION_PARAMETER(n) __global uchar* destination##n,
#define SOURCE_ARGUMENT(n) source##n,
#define DESTINATION_ARGUMENT(n) destination##n,
#define UNUSED_SOURCE(n) (void)source##n;
#define UNUSED_DESTINATION(n) (void)destination##n;
#define SOURCE_CASE(n) case n: buffer = source##n; break;
#define DESTINATION_CASE(n) case n: buffer = destination##n; break;

#define ITEM_PARAMETERS                                                                            \
    EACH_SOURCE(SOURCE_PARAMETER) EACH_DESTINATION(DESTINATION_PARAMETER)                          \
    Table restrict tables, Items items
#define ITEM EACH_SOURCE(SOURCE_ARGUMENT) EACH_DESTINATION(DESTINATION_ARGUMENT) tables, items
// clang-format on

#if LIST_LENGTH == 0

typedef ItemBatch Items;

INLINE ItemPlane find_plane(Table tables, Items items, int operand, int plane) {
    (void)tables;
    const BatchPlane* planes = items.planes + operand * MAX_PLANES;
    const ItemPlane found = {
        PICK_MEMBER(plane, planes, offset_bytes) +
            (uint)get_group_id(1) * PICK_MEMBER(plane, planes, picture_stride_bytes),
        (uint)PICK_MEMBER(plane, planes, pitch_bytes), operand == 0 ? 0 : operand - 1};
    return found;
}

/// The tables of the item's geometry.
INLINE Table item_tables(Table tables, Items items) {
    return tables + items.tables_at;
}

#else

typedef ItemList Items;

typedef struct {
    ItemHead head;
    ItemPlane planes[1 + SOURCES][MAX_PLANES];
} Item;

INLINE __global const Item* own_item(Table tables, Items items) {
    return (__global const Item*)(tables + items.items_at) + (uint)get_group_id(1);
}

INLINE ItemPlane find_plane(Table tables, Items items, int operand, int plane) {
    ItemPlane found = own_item(tables, items)->planes[operand][plane];
    found.offset_bytes += items.origins_bytes[operand];
    return found;
}

INLINE Table item_tables(Table tables, Items items) {
    return tables + (items.tables_origin + own_item(tables, items)->head.tables_at);
}

INLINE Table item_details(Table tables, Items items) {
    return tables + (items.items_at + own_item(tables, items)->head.details_at);
}

#endif

/// One plane of the source that is operand `operand`, which is a constant.
INLINE SourceRows operand_rows(ITEM_PARAMETERS, int operand, int plane) {
    EACH_DESTINATION(UNUSED_DESTINATION)
    const ItemPlane found = find_plane(tables, items, operand, plane);
    __global const uchar* buffer = source0;
    switch (found.buffer) { EACH_SOURCE(SOURCE_CASE) }
    const SourceRows rows = {buffer + found.offset_bytes, found.pitch_bytes};
    return rows;
}

/// One plane of the first source.
INLINE SourceRows source_rows(ITEM_PARAMETERS, int plane) {
    return operand_rows(ITEM, 1, plane);
}

INLINE Rows destination_rows(ITEM_PARAMETERS, int plane) {
    EACH_SOURCE(UNUSED_SOURCE)
    const ItemPlane found = find_plane(tables, items, 0, plane);
    __global uchar* buffer = destination0;
    switch (found.buffer) { EACH_DESTINATION(DESTINATION_CASE) }
    const Rows rows = {buffer + found.offset_bytes, found.pitch_bytes};
    return rows;
}

/// For a kernel whose work-items share LOCAL_BYTES of memory.
#define IN_GROUPS __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
