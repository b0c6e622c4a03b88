from dataclasses import dataclass

from crawlproj.options import Options, option, values


@dataclass(frozen=True)
class MaintextOptions(Options):
    prefix = "MAINTEXT"

    engine: str = option(
        values.one_of("readability", "none"),
        "readability",
        "`readability`, or `none` to follow links only.",
    )
