"""The description that a Frame, a View or a Picture carries, and how a call changes it."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from ._desc import UNSPECIFIED, FrameDesc, desc_of


@lru_cache(maxsize=256)
def with_light(named_handle: Any, other_handle: Any) -> FrameDesc:
    """The first description, with the other's light wherever it names none."""
    named, other = desc_of(named_handle.members()), desc_of(other_handle.members())
    matrix, transfer, primaries = named.came_as
    if named.transfer is None and transfer == UNSPECIFIED:
        transfer = other.came_as[1]
    if named.primaries is None and primaries == UNSPECIFIED:
        primaries = other.came_as[2]
    made = replace(
        named,
        transfer=named.transfer or other.transfer,
        primaries=named.primaries or other.primaries,
        peak_nits=named.peak_nits or other.peak_nits,
        came_as=(matrix, transfer, primaries),
    )
    return desc_of(made._members)


class Storage:
    """What all the views of some pixels share."""

    written: FrameDesc | None = None
    """It has the light that a call last wrote there."""


class Label:
    """What its owner has named, and the light that calls have added to that."""

    _storage: Storage | None = None
    _is_whole = True

    def __init__(self, named: FrameDesc) -> None:
        self._named = named

    @property
    def desc(self) -> FrameDesc:
        """What it holds. Where its owner named no light, it has the light that a call wrote."""
        if self._storage is None or self._storage.written is None:
            return self._named
        return with_light(self._named._handle, self._storage.written._handle)

    def _shared_storage(self) -> Storage:
        # Few labels need one. This way two threads cannot each make their own.
        storage: Storage = self._storage or vars(self).setdefault("_storage", Storage())
        return storage

    def _make_view_of(self, whole: "Label") -> None:
        self._storage = whole._shared_storage()
        self._is_whole = whole._is_whole and self._named._members[:4] == whole._named._members[:4]
