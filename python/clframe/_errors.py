"""The exceptions."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._pipeline import PipelineOutput


class Error(RuntimeError):
    """The base of clframe's own exceptions."""

    def __str__(self) -> str:
        return str(self.args[0]) if self.args else ""


class InvalidArgument(Error, ValueError):
    """An argument breaks a rule. Nothing was enqueued."""


class DeviceNotFound(Error):
    """No OpenCL driver is installed, or no device matches."""


class DriverError(Error):
    """A call to the driver failed, with the status `code`."""

    def __init__(self, message: str, code: int) -> None:
        super().__init__(message, code)
        self.code = code


class BuildError(Error):
    """An expression or a kernel does not compile. `log` has the compiler's messages."""

    def __init__(self, message: str, log: str) -> None:
        super().__init__(message, log)
        self.log = log


class FrameError(Error):
    """A pipeline failed at the frame with the number `frame`, counted from 0."""

    def __init__(self, message: str, frame: int) -> None:
        super().__init__(message, frame)
        self.frame = frame
        self.outputs: list[PipelineOutput] = []
        """Those of earlier frames that the failing call would have returned."""
