"""Kernels of your own."""

import os
import struct
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from ._call import Call
from ._native import core
from ._runtime import Context, Local, Stream, choose_target, current_context


def _three(sides: int | Sequence[int]) -> tuple[int, ...]:
    given = tuple(sides) if isinstance(sides, Sequence) else (sides,)
    return (*given, *[1] * (3 - len(given)))


def _texts(defines: Mapping[str, object] | None) -> dict[str, str]:
    return {name: str(value) for name, value in (defines or {}).items()}


class Kernel(Local):
    """A kernel in OpenCL C 1.2, which may `#include "clframe.h"`. It is code, and runs unchecked."""

    def __init__(
        self,
        source: str,
        name: str,
        *,
        defines: Mapping[str, object] | None = None,
        context: Context | None = None,
    ) -> None:
        self.name = name
        self.context = current_context(context)
        self._handle = core.Kernel.from_source(self.context._handle, source, name, _texts(defines))

    @classmethod
    def from_file(
        cls,
        path: str | os.PathLike[str],
        name: str,
        *,
        defines: Mapping[str, object] | None = None,
        context: Context | None = None,
    ) -> Self:
        """The same from a file, which may include others from its directory."""
        made = cls.__new__(cls)
        made.name = name
        made.context = current_context(context)
        made._handle = core.Kernel.from_file(
            made.context._handle, os.fsencode(path), name, _texts(defines)
        )
        return made

    def __call__(
        self,
        items: int | Sequence[int],
        *arguments: Any,
        group: int | Sequence[int] | None = None,
        stream: Stream | None = None,
    ) -> None:
        """Launches work-items along up to three dimensions.

        An int is an `int`, a float a `float`, and a NumPy scalar or bytes go as they are. Each plane
        of a picture fills two parameters, `__global uchar* data, clframe_plane plane`.
        """
        call = Call({})

        def passed(given: Any) -> Any:
            if isinstance(given, np.generic):
                return given.tobytes()
            if isinstance(given, int | float):
                return struct.pack("i" if isinstance(given, int) else "f", given)
            return (
                given
                if isinstance(given, bytes)
                else call.operand(given, "an argument", is_written=True)._handle
            )

        values = [passed(given) for given in arguments]
        target = choose_target(stream, None, self.context)
        core.launch(
            target._handle,
            self._handle,
            _three(items),
            None if group is None else _three(group),
            values,
        )
        call.finish()

    def __repr__(self) -> str:
        return f"<clframe.Kernel {self.name} on {self.context.device.name}>"
