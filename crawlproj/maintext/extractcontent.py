"""Nakatani Shuyo's ExtractContent (2007): the best run of long, well-punctuated blocks."""

import re
import time
from dataclasses import dataclass

import regex

from crawlproj.maintext.flatblocks import FlatBlock, flat_blocks, weight
from crawlproj.web.patterns import TIME_LIMIT, SlowPatternError

_WASTE_DISCOUNT = 0.72
_AFFILIATE_LINK = re.compile(r"amazon[\w./?&=%;-]{1,300}?-22\b", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class Parameters:
    """Lengths are in UTF-8 bytes: `min_length` is 80 letters, or 27 Japanese characters."""

    threshold: float = 100
    min_length: int = 80
    decay_factor: float = 0.73
    continuous_factor: float = 1.62
    punctuation_weight: float = 10
    punctuations: str = r"[、。，．！？!?]|\.(?![A-Za-z0-9])|,(?![0-9])"
    waste_expressions: str = r"(?i)Copyright|All Rights Reserved"

    def __post_init__(self) -> None:
        if self.continuous_factor <= 0:
            raise ValueError("continuous_factor must be above 0")
        _Counter(self.punctuations)
        _Counter(self.waste_expressions)


class _Counter:
    """Counts a user's pattern. The time limit is for a whole page, however many blocks it has."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._time_left = TIME_LIMIT
        try:
            self._compiled = regex.compile(source)
        except (regex.error, RecursionError) as error:
            raise ValueError(f"{source!r} is not a regular expression: {error}") from error

    def count(self, text: str) -> int:
        if not self._source:
            return 0
        started = time.process_time()
        try:
            # A negative limit would mean none.
            return len(self._compiled.findall(text, timeout=max(self._time_left, 0)))
        except TimeoutError:
            raise SlowPatternError(
                f"the regular expression {self._source!r} took more than {TIME_LIMIT:g} s"
            ) from None
        finally:
            self._time_left -= time.process_time() - started


@dataclass
class _Cluster:
    blocks: list[FlatBlock]
    score: float = 0


def main_html(html: str, parameters: Parameters) -> str:
    """The winning cluster's blocks, each in a div, or "" if no block scores enough."""
    best = max(_clusters(html, parameters), key=lambda cluster: cluster.score)
    return "\n".join(block.wrapped() for block in best.blocks)


def _clusters(html: str, parameters: Parameters) -> list[_Cluster]:
    marks, waste = _Counter(parameters.punctuations), _Counter(parameters.waste_expressions)
    clusters = [_Cluster([])]
    decay = tie = 1.0
    for block in flat_blocks(html):
        cluster = clusters[-1]
        if cluster.blocks:
            tie /= parameters.continuous_factor
        text = block.unlinked_text()
        length = weight(text)
        if length < parameters.min_length:
            continue
        score = (length + marks.count(text) * parameters.punctuation_weight) * decay
        decay *= parameters.decay_factor
        if max(score, score * tie) <= parameters.threshold:
            continue
        source = block.html
        score *= _WASTE_DISCOUNT ** (waste.count(source) + len(_AFFILIATE_LINK.findall(source)) / 2)
        if score * tie > parameters.threshold:
            cluster.blocks.append(block)
            cluster.score += score * tie
        elif score > parameters.threshold:
            clusters.append(_Cluster([block], score))
        else:
            continue
        tie = parameters.continuous_factor
    return clusters
