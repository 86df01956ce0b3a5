"""Times the input side of models on the CPU, beside OpenCV, Pillow and torchvision.

Every library has its default threads.
"""

import random
from functools import partial
from typing import Any

import cv2
import numpy as np
import torch
from PIL import Image
from timing import MEAN, STD, Contenders, noise, report
from torchvision.transforms import v2

import clframe

SIDE = 224
GRAY = np.array([0.299, 0.587, 0.114])
FLOATS = [v2.ToDtype(torch.float32, scale=True), v2.Normalize(MEAN, STD)]
JITTER = [v2.RandomHorizontalFlip(), v2.ColorJitter(0.4, 0.4, 0.4)]
TRAINING = v2.Compose([v2.RandomResizedCrop(SIDE), *JITTER, *FLOATS, v2.RandomErasing(1)])
EVALUATION = v2.Compose([v2.Resize(256), v2.CenterCrop(SIDE), *FLOATS])

race = partial(report, rest=0.02)


def accelerated(original: Any, tensors: list[Any]) -> Contenders:
    fast = clframe.accelerate(original)
    return {
        "accelerate": lambda: fast(tensors),
        "torchvision": lambda: torch.stack([original(own) for own in tensors]),
    }


def drawn(photo: Any, shape: tuple[int, ...]) -> clframe.TensorItem:
    """A random crop, flip, jitter and erased rectangle."""
    height, width = shape[:2]
    across, down = random.randint(width // 3, width), random.randint(height // 3, height)
    box = (random.randint(0, width - across), random.randint(0, height - down), across, down)
    colors = {name: random.uniform(0.6, 1.4) for name in ("brightness", "contrast", "saturation")}
    erase = (random.randint(0, 140), random.randint(0, 140), 80, 80)
    return clframe.TensorItem(photo, box, flip=random.random() < 0.5, colors=colors, erase=erase)


def by_opencv(items: list[clframe.TensorItem], batch: Any) -> None:
    """The jitter and the normalisation are a matrix each, and the resize is not antialiased."""
    normalise = np.column_stack([np.diag(1 / (255 * np.array(STD))), -np.divide(MEAN, STD)])
    for item, slot in zip(items, batch, strict=True):
        x, y, width, height = (int(value) for value in item.box or ())
        small = cv2.resize(item.frame[y : y + height, x : x + width], (SIDE, SIDE))
        small = cv2.flip(small, 1) if item.flip else small
        brightness, contrast, saturation = dict(item.colors or ()).values()
        gains = brightness * contrast * (saturation * np.eye(3) + (1 - saturation) * GRAY)
        offset = (1 - contrast) * brightness * (GRAY @ cv2.mean(small)[:3])
        small = cv2.transform(small, np.column_stack([gains, [offset] * 3]))
        cv2.split(cv2.transform(small.astype(np.float32), normalise), list(slot))
        x, y, width, height = item.erase or (0, 0, 0, 0)
        slot[:, y : y + height, x : x + width] = 0


def augmentation() -> None:
    photos = [noise(375 - index, 500 - 2 * index, 3) for index in range(32)]
    tensors = [torch.from_numpy(photo).permute(2, 0, 1) for photo in photos]
    batch = np.empty((len(photos), 3, SIDE, SIDE), np.float32)

    def by_items(antialias: bool) -> object:
        items = [drawn(photo, photo.shape) for photo in photos]
        return clframe.to_tensor(
            items, out=batch, filter="bilinear", antialias=antialias, mean=MEAN, std=STD
        )

    by_hand: Contenders = {
        "items": lambda: by_items(True),
        "items without antialiasing": lambda: by_items(False),
        "OpenCV": lambda: by_opencv([drawn(photo, photo.shape) for photo in photos], batch),
    }
    race(
        "crop, flip, jitter, erase and normalise",
        by_hand | accelerated(TRAINING, tensors),
        len(photos),
    )
    race("resize, centre crop and normalise", accelerated(EVALUATION, tensors), len(photos))


def masks() -> None:
    photo, stack = noise(375, 500, 3), noise(8, 375, 500) // 128
    rows = cv2.getRotationMatrix2D((250, 187), 12, 1.1)
    matrix = clframe.Homography.from_opencv(rows)

    def by_clframe() -> object:
        return clframe.warp(photo, matrix), clframe.warp(stack, matrix, filter="nearest")

    def with_opencv() -> object:
        each = [cv2.warpAffine(own, rows, (500, 375), flags=cv2.INTER_NEAREST) for own in stack]
        return cv2.warpAffine(photo, rows, (500, 375)), each

    race("an affine of 500x375 and eight masks", {"clframe": by_clframe, "OpenCV": with_opencv})


def matching(filter: Any) -> None:
    photo, size = noise(1080, 1920, 3), (SIDE, SIDE)
    image, tensor = Image.fromarray(photo), torch.from_numpy(photo).permute(2, 0, 1)
    planes = tensor.contiguous()
    race(
        f"{filter} 1080p to {SIDE}x{SIDE}",
        {
            "no match": lambda: clframe.resize(photo, size, filter=filter),
            "match": lambda: clframe.resize(photo, size, filter=filter, match="pillow"),
            "Pillow": lambda: image.resize(size, Image.Resampling[filter.upper()]),
            "match, interleaved": lambda: clframe.resize(
                tensor, size, filter=filter, match="torchvision"
            ),
            "torchvision, interleaved": lambda: v2.functional.resize(tensor, size, filter),
            "match, planar": lambda: clframe.resize(
                planes, size, filter=filter, match="torchvision"
            ),
            "torchvision, planar": lambda: v2.functional.resize(planes, size, filter),
        },
    )


if __name__ == "__main__":
    print(clframe.default_context().device.name)
    augmentation()
    masks()
    matching("bilinear")
    matching("bicubic")
