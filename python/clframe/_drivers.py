"""The driver that `pip install "clframe[cpu]"` brings."""

import os
import sys

from . import _core as core


def add_installed() -> None:
    """Tells the library of Intel's CPU runtime, whose own .icd file has a placeholder for a path.

    pip puts it in PREFIX/lib, for the packages in PREFIX/lib/python3.N/site-packages.
    """
    for packages in sys.path:
        if os.path.isabs(packages) and str(packages).endswith(("site-packages", "dist-packages")):
            library = os.path.join(os.path.dirname(os.path.dirname(packages)), "libintelocl.so")
            if os.path.isfile(library):
                core.add_driver(library)
                return
