"""Turns a folder of clips into batches of tensors, on a Dask cluster.

Each worker opens its own context at its first call, so only paths and options travel. The workers
must see the same files. Without --scheduler, this starts a cluster on this machine.
"""

import argparse
import itertools
from pathlib import Path
from typing import Any

import av
import numpy as np
from distributed import Client, LocalCluster

import clframe

BATCH = 32
OPTIONS = {"size": (224, 224), "fit": "letterbox", "pad": 114, "filter": "bilinear"}


def convert(clip: Path, folder: Path, options: dict[str, Any]) -> int:
    """Writes a .npy file for each batch of the clip, and returns the number of its frames."""
    folder.mkdir(parents=True, exist_ok=True)
    done = 0
    with av.open(clip) as container:
        decoded = container.decode(video=0)
        while frames := list(itertools.islice(decoded, BATCH)):
            batch, _ = clframe.to_tensor(frames, **options)
            np.save(folder / f"{clip.name}.{done // BATCH:05}.npy", batch)
            done += len(frames)
    return done


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("tensors", type=Path)
    parser.add_argument("--scheduler", help="the address of a running cluster")
    given = parser.parse_args(arguments)
    clips = sorted(path.resolve() for path in given.clips.iterdir() if path.is_file())
    cluster = given.scheduler or LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None)
    with Client(cluster) as client:
        counts = client.map(convert, clips, folder=given.tensors.resolve(), options=OPTIONS)
        for clip, count in zip(clips, client.gather(counts), strict=True):
            print(f"{clip.name}: {count} frames")
    if not given.scheduler:
        cluster.close()


if __name__ == "__main__":
    main()
