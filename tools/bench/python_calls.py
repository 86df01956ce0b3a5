"""Times the Python package beside Pillow and OpenCV, from array to array, in one run."""

from typing import Any

import cv2
import numpy as np
from PIL import Image
from timing import MEAN, QUICK, STD, report

import clframe

LETTERBOX: dict[str, Any] = {
    "fit": "letterbox",
    "pad": 114,
    "mean": MEAN,
    "std": STD,
    **QUICK,
}


def opencv_tensor(nv12: Any) -> Any:
    small = cv2.resize(cv2.cvtColor(nv12, cv2.COLOR_YUV2RGB_NV12), (640, 360))
    boxed = cv2.copyMakeBorder(small, 140, 140, 0, 0, cv2.BORDER_CONSTANT, value=(114, 114, 114))
    # One deviation for all channels, which is less work.
    return cv2.dnn.blobFromImage(boxed, 1 / (255 * STD[0]), mean=[255 * own for own in MEAN])


def on_the_host() -> None:
    print(clframe.default_context())
    random = np.random.default_rng(1)
    rgb = random.integers(0, 256, (1080, 1920, 3), np.uint8)
    nv12 = random.integers(0, 256, (1620, 1920), np.uint8)
    image = Image.fromarray(rgb)
    report(
        "antialiased bicubic rgb24 1080p to 224x224",
        {
            "clframe": lambda: clframe.resize(rgb, (224, 224)),
            "Pillow": lambda: np.asarray(Image.fromarray(rgb).resize((224, 224))),
            "Pillow from its own image": lambda: image.resize((224, 224)),
        },
    )
    report(
        "nv12 1080p to a letterboxed 640x640 tensor",
        {
            "clframe": lambda: clframe.to_tensor(nv12, (640, 640), in_format="nv12", **LETTERBOX),
            "cv2": lambda: opencv_tensor(nv12),
        },
    )


def small_calls() -> None:
    """`clframe-bench --filter "small call"` gives the driver's bare launch."""
    picture = np.random.default_rng(1).integers(0, 256, (96, 96, 3), np.uint8)
    out, half = np.empty_like(picture), np.empty((48, 48, 3), np.uint8)
    pictures = [picture.copy() for _ in range(64)]
    report(
        "rgb24 96x96",
        {
            "flip": lambda: clframe.flip(picture, "horizontal"),
            "invert with out": lambda: clframe.invert(picture, out=out),
            "transform": lambda: clframe.transform(picture, "a + k", parameters={"k": 3}),
            "scale with out": lambda: clframe.scale(picture, out=half),
            "resize with keywords": lambda: clframe.resize(
                picture, (48, 48), filter="area", in_format="bgr24"
            ),
            "convert": lambda: clframe.convert(picture, "gray"),
            "to_tensor": lambda: clframe.to_tensor(picture, (48, 48), mean=MEAN, std=STD),
        },
    )
    report(
        "scale a list of 64 of those to 48x48, for each",
        {
            "clframe": lambda: clframe.scale(pictures, (48, 48)),
            "cv2": lambda: [cv2.resize(each, (48, 48)) for each in pictures],
        },
        len(pictures),
    )


if __name__ == "__main__":
    on_the_host()
    small_calls()
