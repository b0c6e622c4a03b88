"""The answer to one request, and the exceptions that end a request early."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Judgement:
    status: int | None
    """What Apache answers; None if the files do not tell."""
    reason: str
    """The deciding line, or plain words."""
    path: str = ""
    """The file served or looked for, relative to the root, symbolic links not resolved."""
    location: str | None = None
    """The absolute URL that a redirect names."""
    listing: bool = False
    """The page is a generated list of a folder's files."""
    no_index: bool = False
    """The folder is refused only because it has no index file and listings are off."""
    robots: str = ""
    """The X-Robots-Tag header."""
    dangling: bool = False
    """The 403 is for a symbolic link that leads nowhere."""
    absent: bool = field(default=False, compare=False)
    """The 404 is for the very file that was asked for, and no rule led there."""

    @property
    def closed_by(self) -> str | None:
        """The line that keeps the visitor out, if one does."""
        return self.reason if self.status in (401, 403) and not self.no_index else None


class StatusError(Exception):
    """Ends a request with anything but a page."""

    def __init__(
        self,
        status: int | None,
        reason: str,
        location: str | None = None,
        *,
        no_index: bool = False,
        dangling: bool = False,
        absent: bool = False,
    ) -> None:
        super().__init__(reason)
        self.status = status
        self.reason = reason
        self.location = location
        self.no_index = no_index
        self.dangling = dangling
        self.absent = absent


class UnknowableError(StatusError):
    """The answer depends on something that is not in the files."""

    def __init__(self, reason: str) -> None:
        super().__init__(None, reason)
