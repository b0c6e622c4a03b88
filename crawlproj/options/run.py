from dataclasses import dataclass
from pathlib import Path

from crawlproj.options import Options, option, values


@dataclass(frozen=True)
class RunOptions(Options):
    prefix = "CRAWLPROJ"

    outcome_file: Path | None = option(
        values.path,
        None,
        "A JSON file that tells how the run ended. `%(job)s` and `%(spider)s` are filled in.",
    )
