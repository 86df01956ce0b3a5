"""Times a user's kernel with clframe.h's functions, beside one with pointers."""

from functools import partial

from timing import report

import clframe

KERNELS = """#include "clframe.h"
#define PLANES global uchar* in, clframe_plane from, global uchar* out, clframe_plane to

kernel void helpers(PLANES) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    for (int c = 0; c < CHANNELS; ++c) {
        const float left = clframe_load(in, from, at - (int2)(1, 0), c, 0);
        const float right = clframe_load(in, from, at + (int2)(1, 0), c, 0);
        clframe_store(out, to, at, c, 0, fabs(right - left));
    }
}

kernel void pointers(PLANES) {
    const int x = get_global_id(0);
    global const IN* row = (global const IN*)clframe_row(in, from, get_global_id(1), 0);
    global OUT* made = (global OUT*)clframe_row(out, to, get_global_id(1), 0);
    for (int c = 0; c < CHANNELS; ++c) {
        const int left = row[(x > 0 ? x - 1 : 0) * CHANNELS + c];
        const int right = row[(x + 1 < from.width ? x + 1 : x) * CHANNELS + c];
        made[x * CHANNELS + c] = right < left ? left - right : right - left;
    }
}"""


def edges(source: str, destination: str, **types: object) -> None:
    stream = clframe.Stream(timings=False)
    rounds = 1 if stream.context.device.type == "cpu" else 50
    frames = [
        clframe.fill(clframe.Frame(clframe.FrameDesc(own, 3840, 2160)))
        for own in (source, destination)
    ]

    def launch(kernel: clframe.Kernel) -> None:
        for _ in range(rounds):
            kernel((3840, 2160), *frames, stream=stream)
        stream.finish()

    report(
        f"edges of {source} 4K, to {destination}",
        {
            name: partial(launch, clframe.Kernel(KERNELS, name, defines=types))
            for name in ("helpers", "pointers")
        },
        rounds,
    )


if __name__ == "__main__":
    print(clframe.default_context())
    edges("gray", "gray", IN="uchar", OUT="uchar", CHANNELS=1)
    edges("rgb24", "rgb24", IN="uchar", OUT="uchar", CHANNELS=3)
    edges("gray16le", "grayf32le", IN="ushort", OUT="float", CHANNELS=1)
