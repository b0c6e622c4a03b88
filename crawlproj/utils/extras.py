"""The message for a feature whose optional dependencies are not installed."""

import shlex
import sys


def needs_extra(feature: str, extra: str) -> str:
    """Names this interpreter: its pip finds crawlproj installed, and adds only what is missing."""
    if sys.platform == "win32":
        command = f'"{sys.executable}" -m pip install "crawlproj[{extra}]"'
    else:
        command = shlex.join([sys.executable, "-m", "pip", "install", f"crawlproj[{extra}]"])
    return f"{feature} needs the {extra} extra; install it with: {command}"
