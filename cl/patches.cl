// to_patches: a work-group makes one row of the destination, which is one patch. A patch is made of
// *lines*, each a few samples from one row of one channel of one slot. A CPU copies whole lines,
// and the work-items of a GPU share the samples.
//
// An item is one row of blocks. Its source is the whole tensor.

#include "memory/items.h"
#include "target/vectors.h"
#include "wire/patches.h"

static __constant PatchFormats formats = FORMATS;

/// `bytes` is a constant. The last chunk of a line may overlap the one before it.
INLINE void copy_samples(__global uchar* to, __global const uchar* from, int bytes) {
    if (bytes >= 16) {
        UNROLL
        for (int x = 0; x < bytes; x += 16) {
            const int at = min(x, bytes - 16);
            STORE(uchar16, __global, to + at, LOAD(uchar16, __global, from + at));
        }
        return;
    }
    for (int x = 0; x < bytes; x += formats.bytes) {
        store_sample(to + x, load_sample(from + x, formats.bytes), formats.bytes);
    }
}

__kernel IN_GROUPS void KERNEL(ITEM_PARAMETERS, PatchSource tensor) {
    const int patch = (int)get_group_id(0);
    const int band = (int)get_group_id(1) % tensor.bands;
    const int number = (int)get_group_id(1) / tensor.bands;
    const int block = patch / (formats.merge * formats.merge);
    const int left = (block * formats.merge + patch % formats.merge) * formats.size;
    const int top = (band * formats.merge + patch / formats.merge % formats.merge) * formats.size;
    const SourceRows from = source_rows(ITEM, 0);
    __global uchar* to = row_of(destination_rows(ITEM, 0), patch);

    const int at_once = GROUP_SIZE == 1 ? formats.size : 1;
    const int samples = formats.channels * formats.frames * formats.size * formats.size;
    NO_UNROLL
    for (int i = (int)get_local_id(0) * at_once; i < samples; i += GROUP_SIZE * at_once) {
        const int line = i / formats.size;
        const int frame = line / formats.size % formats.frames;
        const int channel = line / (formats.size * formats.frames);
        const int slot =
            formats.is_clip != 0 ? min(number * formats.frames + frame, tensor.slots - 1) : number;
        __global const uchar* at =
            source_row(from, top + line % formats.size) +
            (left + i % formats.size) * formats.bytes +
            (ulong)(slot * formats.channels + channel) * tensor.channel_stride_bytes;
        copy_samples(to + i * formats.bytes, at, at_once * formats.bytes);
    }
}
