"""Lets a run find out whether the run before it exited with 0."""

import ctypes
import os
import sys
from pathlib import Path

from crawlproj.utils.files import unwritable


class Receipt:
    """A file beside a state, which stands from the state's last commit until the run has succeeded.

    A commit cannot be a run's last act: the summary and the outcome file follow it, and a kill may
    come at any moment. While the file stands, that run's changes count as not yet reported.
    """

    def __init__(self, state: Path) -> None:
        self.path = Path(f"{state.resolve()}.unconfirmed")

    @property
    def is_outstanding(self) -> bool:
        return self.path.exists()

    def expect(self) -> None:
        """Call this before the commit."""
        try:
            self.path.touch(0o600)
        except OSError as error:
            raise unwritable(self.path, error) from error

    def confirm(self) -> None:
        try:
            self.path.unlink(missing_ok=True)
        except OSError as error:
            raise unwritable(self.path, error) from error

    def confirm_at_exit(self) -> None:
        """By the C library, since Python runs on for many milliseconds after its own `atexit`."""
        libc = None if sys.platform == "win32" else ctypes.CDLL(None)
        if libc is None or not hasattr(libc, "__cxa_atexit"):
            self.confirm()
            return
        libc.strdup.restype = ctypes.c_void_p
        name = ctypes.c_void_p(libc.strdup(os.fsencode(self.path)))  # it must outlive Python
        libc["__cxa_atexit"](libc.unlink, name, None)
