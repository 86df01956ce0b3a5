"""What the Python benchmarks share."""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

Contenders = dict[str, Callable[[], object]]

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
QUICK: dict[str, Any] = {"filter": "bilinear", "antialias": False}


def noise(*shape: int) -> Any:
    return np.random.default_rng(1).integers(0, 256, shape, np.uint8)


def report(
    name: str, contenders: Contenders, pictures: int = 1, seconds: float = 0.3, rest: float = 0
) -> dict[str, float]:
    """Prints and returns each contender's median time for one picture, in microseconds.

    They take five turns each, which together last `seconds`. A `rest` before each turn lets the
    threads of the one before stop spinning. The command line's words choose rows by their names.
    """
    if sys.argv[1:] and not any(word in name for word in sys.argv[1:]):
        return {}
    times: dict[str, list[float]] = {who: [] for who in contenders}
    for _ in range(5):
        for who, call in contenders.items():
            time.sleep(rest)
            call()
            start = time.perf_counter()
            end = start + seconds / 5
            while start < end:
                call()
                times[who].append(((now := time.perf_counter()) - start) * 1e6 / pictures)
                start = now
    medians = {who: statistics.median(own) for who, own in times.items()}
    print(f"{name}, us: " + ", ".join(f"{who} {own:.1f}" for who, own in medians.items()))
    return medians
