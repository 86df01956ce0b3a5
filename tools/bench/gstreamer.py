"""Times `clframeconvert` beside `videoconvertscale`, with the same threads and a like filter.

    GST_PLUGIN_PATH=build-dev/gstreamer python3 tools/bench/gstreamer.py [--threads N] [WORD...]

Each runs in a whole pipeline, which repeats one frame of noise without copying it. A frame's time
is the median gap between two that leave the element, so starting up does not count. It needs
`imagefreeze`, from GStreamer's good plug-ins.
"""

import argparse
import os
import re
import statistics
import subprocess
from itertools import pairwise

UHD, FHD, HD = (3840, 2160), (1920, 1080), (1280, 720)

# clframe's filter, and the method that has its weights. Both widen when they shrink.
METHODS = {"bilinear": "bilinear2", "bicubic": "catrom", "lanczos": "lanczos envelope=3"}

CASES = [
    ("NV12", UHD, "NV12", FHD, "bicubic"),
    ("NV12", UHD, "NV12", FHD, "lanczos"),
    ("I420", FHD, "I420", HD, "bicubic"),
    ("I420", FHD, "I420", HD, "bilinear"),
    ("I420", HD, "I420", FHD, "bicubic"),
    ("NV12", FHD, "RGB", (640, 360), "bicubic"),
    ("P010_10LE", UHD, "NV12", FHD, "bicubic"),
    ("BGRx", FHD, "BGRx", HD, "bicubic"),
    ("RGBA", FHD, "RGBA", HD, "bicubic"),
    ("NV12", FHD, "BGRx", FHD, "bicubic"),
    ("I420", FHD, "BGRx", FHD, "bicubic"),
    ("BGRx", FHD, "NV12", FHD, "bicubic"),
    ("YUY2", FHD, "I420", FHD, "bicubic"),
]


def caps(format: str, size: tuple[int, int]) -> str:
    return f"video/x-raw,format={format},width={size[0]},height={size[1]}"


def frame_ms(element: str, source: str, result: str, threads: int) -> float:
    pipeline = (
        f"videotestsrc num-buffers=1 pattern=snow ! {source} ! imagefreeze num-buffers=60"
        f" ! {element} ! {result} ! fakesink name=out"
    )
    # The base class of a sink logs each buffer, with the time since the start.
    variables = {"GST_DEBUG": "basesink:5", "GST_DEBUG_NO_COLOR": "1"}
    variables["POCL_MAX_PTHREAD_COUNT"] = str(threads)
    log = subprocess.run(
        ["gst-launch-1.0", "-q", *pipeline.split()],
        env=os.environ | variables,
        stderr=subprocess.PIPE,
        text=True,
        check=True,
    ).stderr
    found = re.findall(r"^\d+:(\d+):([\d.]+) .*<out> rendering object", log, re.MULTILINE)
    times = [60 * int(minutes) + float(seconds) for minutes, seconds in found]
    return 1000 * statistics.median(after - before for before, after in pairwise(times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("words", nargs="*", help="run only the rows that have one of these")
    given = parser.parse_args()
    print(
        "| Milliseconds a frame | clframeconvert | videoconvertscale | Ratio |\n|---|---|---|---|"
    )
    for source, size, result, new_size, filter in CASES:
        name = f"{source} {size[1]}p to {result}"
        name += f" {new_size[1]}p, {filter}" if size != new_size else ""
        if given.words and not any(word in name for word in given.words):
            continue
        ours, theirs = (
            frame_ms(element, caps(source, size), caps(result, new_size), given.threads)
            for element in (
                f"clframeconvert filter={filter}",
                f"videoconvertscale method={METHODS[filter]} n-threads={given.threads}",
            )
        )
        print(f"| {name} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f} |", flush=True)


if __name__ == "__main__":
    main()
