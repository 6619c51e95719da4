"""Amounts in a sentence, and believable amounts that are not so."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from teachers_aid.text.languages import FUNCTION_WORDS
from teachers_aid.text.numbers import SECONDS
from teachers_aid.text.words import words

_SPELLED = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_TIME = "|".join(SECONDS)
_FIGURE = re.compile(
    # Not one end of a range, nor part of a longer number or of a name.
    r"(?<![\w.,/:#(–-])(?<!\d to )(?<!\d or )(?<!\d and )(?<!\d )(?P<sign>[$€£]?)"
    rf"(?P<number>[1-9]\d{{0,3}}(?:[.,]\d{{1,2}})?|0[.,]\d{{1,2}}|{'|'.join(_SPELLED[1:])})"
    r"(?![\d/:–-]|[.,]\d| (?:to|or|and|of|à|et|a|y|bis) )(?P<unit> ?[%°]| [^\W\d]+|(?!\w))"
)
_COUNTS_TIME = re.compile(rf" (?:{_TIME}|business|working|calendar|time)s?\b")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_CLOCK_OR_MONTH = re.compile(r" (?:[ap]m?\b|[A-Z][a-z]{2})")
_ROUND = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 45, 60, 90, 120, 150, 200, 300, 500, 750, 1000, 1500)
_ROUND_BY_UNIT = {
    "hour": (1, 2, 4, 8, 12, 24, 36, 48, 72, 96, 120),
    "day": (1, 2, 3, 5, 7, 10, 14, 21, 30, 45, 60, 90, 120, 180),
    "month": (1, 2, 3, 6, 9, 12, 18, 24, 36),
    "%": (1, 2, 5, 10, 15, 20, 25, 40, 50, 60, 70, 75, 80, 90, 95, 100),
}
_WRONG_ANSWERS = 3


@dataclass(frozen=True)
class Figure:
    sentence: str
    start: int
    end: int
    sign: str
    number: str
    unit: str

    @property
    def text(self) -> str:
        return self.sentence[self.start : self.end]

    @property
    def value(self) -> Decimal:
        spelled = self.number in _SPELLED
        return Decimal(_SPELLED.index(self.number) if spelled else self.number.replace(",", "."))


def find_figures(sentence: str) -> Iterator[Figure]:
    for match in _FIGURE.finditer(sentence):
        sign, number, unit = match.group("sign", "number", "unit")
        before = sentence[: match.start()].split()[-1:]
        # "Step 2", "ISO 9001" and "in 2019" name something, and measure nothing.
        is_name = (
            unit.strip() in FUNCTION_WORDS
            or not before
            or not before[0].islower()
            or _YEAR.fullmatch(number)
        )
        is_counted = number not in _SPELLED[:2] or _COUNTS_TIME.match(unit)
        if (sign or unit) and is_counted and not (is_name or _CLOCK_OR_MONTH.match(unit)):
            yield Figure(sentence, match.start(), match.end(), sign, number, unit)


def other_figures(figure: Figure, section: str) -> list[str]:
    """Three amounts near it that the section does not state, or none."""
    stated = {each.value for each in find_figures(section) if _unit(each) == _unit(figure)}
    values = [value for value in _neighbours(figure) if value not in {*stated, figure.value}]
    lower = [value for value in values if value < figure.value]
    higher = [value for value in values if value > figure.value]
    # How many are lower varies, or the key would always stand in the same place.
    counts = range(max(_WRONG_ANSWERS - len(higher), 0), min(len(lower), _WRONG_ANSWERS) + 1)
    if not counts:
        return []
    below = random.Random(figure.sentence).choice(counts)
    chosen = [*lower[len(lower) - below :], *higher[: _WRONG_ANSWERS - below]]
    return [_written(value, figure) for value in chosen]


def _neighbours(figure: Figure) -> list[Decimal]:
    value = figure.value
    if value != int(value):
        step = max(Decimal(1).scaleb(value.adjusted()) / 2, Decimal(1).scaleb(-_decimals(figure)))
        return [value + step * times for times in range(-4, 5) if value + step * times > 0]
    ladder: Sequence[int] = range(1, len(_SPELLED)) if figure.number in _SPELLED else _ROUND
    ladder = _ROUND_BY_UNIT.get(_unit(figure), ladder)
    if value not in ladder and _unit(figure) != "%":
        # Among round numbers, one that is not round would stand out.
        gap = 10 ** max(len(str(int(value))) - 2, 1) if value > 20 else 2
        ladder = [int(value) + gap * times for times in range(-4, 5)]
    # Only a length of time is known to have a plain singular.
    least = 1 if _unit(figure) in SECONDS else 2
    return [Decimal(each) for each in ladder if each >= least]


def _written(value: Decimal, figure: Figure) -> str:
    number = f"{value:.{_decimals(figure)}f}".replace(".", "," if "," in figure.number else ".")
    if figure.number in _SPELLED and value < len(_SPELLED):
        number = _SPELLED[int(value)]
    unit = figure.unit
    if (_unit(figure) in SECONDS and len(_unit(figure)) > 3) or _unit(figure) == "day":
        unit = f" {_unit(figure)}{'s' * (value != 1)}"
    return f"{figure.sign}{number}{unit}"


def _decimals(figure: Figure) -> int:
    return len(figure.number.replace(",", ".").partition(".")[2])


def _unit(figure: Figure) -> str:
    return "".join(words(figure.unit)).removesuffix("s") or figure.unit.strip()
