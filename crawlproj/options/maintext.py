from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from crawlproj.maintext import ENGINES, FOCUSES, FORMATS, check_selector
from crawlproj.maintext.extractcontent import Parameters
from crawlproj.options import Options, option, values
from crawlproj.utils.errors import InputError

_DEFAULTS = Parameters()


def _pattern_source(value: Any) -> str:
    return values.pattern(value).source


def _selector(value: Any) -> str:
    check_selector(text := values.text(value))
    return text


@dataclass(frozen=True)
class MaintextOptions(Options):
    prefix = "MAINTEXT"

    engine: str = option(
        values.one_of(*ENGINES, "none"),
        "blocks",
        "`blocks`, `readability`, `extractcontent`, or `none` to follow links only.",
    )
    focus: str = option(
        values.one_of(*FOCUSES),
        "page",
        "`page` (whatever the page is for), or `article` (its body: no headline, byline, "
        "captions or comments).",
    )
    format: str = option(values.one_of(*FORMATS), "text", "`text` or `markdown`.")
    template: bool = option(values.flag, True, "Learn each site's template from its pages.")
    select: str | None = option(
        _selector, None, "A CSS selector: the text is what it matches, on pages where it does."
    )
    drop: str | None = option(_selector, None, "A CSS selector: leave out what it matches.")
    links: bool = option(values.flag, True, "Whether Markdown keeps the targets of links.")
    chunk_size: int | None = option(
        values.limit(1), None, "Add `chunks`: the text in pieces of at most this many characters."
    )
    processes: int = option(
        values.whole_number(0, 64),
        1,
        "The most extra processes for extraction. One starts only if pages arrive faster than "
        "they are read.",
    )


@dataclass(frozen=True)
class ExtractContentOptions(Options):
    prefix = "EXTRACTCONTENT"

    threshold: float = option(
        values.number(0), _DEFAULTS.threshold, "The score that a block must exceed."
    )
    min_length: int = option(
        values.at_least(0),
        _DEFAULTS.min_length,
        "The least unlinked text of a scored block, in UTF-8 bytes.",
    )
    decay_factor: float = option(
        values.number(0, 1), _DEFAULTS.decay_factor, "The discount for each block already scored."
    )
    continuous_factor: float = option(
        values.number(1),
        _DEFAULTS.continuous_factor,
        "How fast a gap weakens the tie to the open cluster.",
    )
    punctuation_weight: float = option(
        values.number(0), _DEFAULTS.punctuation_weight, "Points for each punctuation mark."
    )
    punctuations: str = option(
        _pattern_source, _DEFAULTS.punctuations, "A regular expression for those marks."
    )
    waste_expressions: str = option(
        _pattern_source, _DEFAULTS.waste_expressions, "A regular expression for signs of a footer."
    )


def wants_outline(settings: Mapping[Any, Any]) -> bool:
    return bool(MaintextOptions.read(settings).chunk_size or settings.get("SITE_INDEX"))


def extraction_arguments(settings: Mapping[Any, Any]) -> dict[str, Any]:
    """The keyword arguments of `maintext.extract` that the settings stand for."""
    options = MaintextOptions.read(settings)
    if options.engine == "none" and options.chunk_size:
        raise InputError("MAINTEXT_CHUNK_SIZE needs a text to cut, and engine=none gives no text")
    parameters = Parameters(**asdict(ExtractContentOptions.read(settings)))
    arguments = asdict(options)
    del arguments["template"], arguments["chunk_size"], arguments["processes"]
    # Stored texts are named by these arguments, and stay valid while the later ones are unused.
    for name in ("select", "drop", "links"):
        if arguments[name] == getattr(MaintextOptions, name):
            del arguments[name]
    if options.engine == "extractcontent":
        return arguments | {"parameters": parameters}
    if parameters != _DEFAULTS:
        raise InputError("the EXTRACTCONTENT_* options need -a engine=extractcontent")
    return arguments
