"""One finding."""

from dataclasses import dataclass
from typing import Literal

Effect = Literal["opens", "matches nobody", "breaks"]


@dataclass(frozen=True, slots=True)
class Pitfall:
    line: str
    """Such as "staff/.htaccess:2: Allow from all"."""
    kind: Effect
    explanation: str
    """What happens, and the fix."""
