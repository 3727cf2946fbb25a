"""The exceptions that users are meant to see. Anything else is a bug."""

from os import PathLike


class ThetamapError(Exception):
    """A problem whose message is one line, fit to show as it is."""


class InputError(ThetamapError):
    """Bad input, with the file and the place in it where they are known.

    >>> str(InputError("expected ]", "a.mrs", line=3))
    'a.mrs, line 3: expected ]'
    """

    def __init__(
        self, cause: str, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, path, line)
        self.cause, self.path, self.line = cause, path, line

    def __str__(self) -> str:
        place = [str(self.path)] if self.path else []
        if self.line is not None:
            place.append(f"line {self.line}")
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


class WouldLoseWork(InputError):
    """An output would replace something that may have no other copy."""


class Cancelled(ThetamapError):
    """Raised by a progress callback to stop the work that calls it."""
