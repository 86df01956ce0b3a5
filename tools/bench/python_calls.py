"""Times the Python package beside Pillow and OpenCV, from array to array, in one run.

Where PyTorch has a CUDA device, it also times the way from CUDA's surfaces to a CUDA tensor.
"""

import importlib
import importlib.util
import statistics
import time
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from PIL import Image

import clframe

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
LETTERBOX: dict[str, Any] = {
    "fit": "letterbox",
    "pad": 114,
    "mean": MEAN,
    "std": STD,
    "filter": "bilinear",
    "antialias": False,
}


def report(name: str, contenders: dict[str, Callable[[], object]], pictures: int = 1) -> None:
    """The contenders take turns, and each figure is the median for one picture."""
    times: dict[str, list[float]] = {who: [] for who in contenders}
    for _ in range(10):
        for who, call in contenders.items():
            call()
            for _ in range(20):
                start = time.perf_counter()
                call()
                times[who].append((time.perf_counter() - start) * 1e6 / pictures)
    print(
        f"{name}: "
        + ", ".join(f"{who} {statistics.median(own):.1f} us" for who, own in times.items())
    )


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
    tiny = rgb[:8, :8].copy()
    report("scale rgb24 8x8 to 4x4", {"clframe": lambda: clframe.scale(tiny, (4, 4))})


def beside_cuda(torch: Any) -> None:
    with clframe.Context("NVIDIA CUDA") as context:
        print(context)
        surfaces = [
            torch.randint(256, (1620, 1920), dtype=torch.uint8, device="cuda") for _ in range(32)
        ]
        views = [clframe.view(surface, "nv12") for surface in surfaces]
        batch = clframe.Tensor(clframe.TensorDesc(640, 640, 32), cuda=True)

        def tensor_of(sources: list[Any]) -> Any:
            return torch.from_dlpack(
                clframe.to_tensor(sources, out=batch, in_format="nv12", **LETTERBOX)[0]
            )

        report(
            "32 CUDA surfaces of nv12 1080p to a 640x640 PyTorch tensor",
            {
                "views that are kept": lambda: tensor_of(views),
                "new tensors": lambda: tensor_of(surfaces),
            },
            32,
        )


if __name__ == "__main__":
    on_the_host()
    if importlib.util.find_spec("torch") and importlib.import_module("torch").cuda.is_available():
        beside_cuda(importlib.import_module("torch"))
