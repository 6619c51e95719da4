"""Numbers as people write them: in digits or in words, bare or with a unit."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())}
_WORDS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_DIGIT = "|".join(_SMALL.split()[1:10])
_TO_99 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[- ](?:{_DIGIT}))?|{_SMALL.replace(' ', '|')})\b"
_TO_999 = rf"(?:(?:a|{_DIGIT}) hundred\b(?: (?:and )?{_TO_99})?|{_TO_99})"
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
_SPELLED = re.compile(rf"\b(?:(?:a|{_TO_999}) {_SCALE}(?: (?:and )?{_TO_999})?|{_TO_999})")

# Bounded, so that a long run of digits is several numbers and never a huge one.
NUMBER = r"(?:[1-9]\d{0,2}(?:[,.' ]\d{3}){1,6}(?!\d)|\d{1,30})(?:[.,]\d{1,30})?|(?<!\w)\.\d{1,30}"
OUTLINE = r"\d{1,4}(?:\.\d{1,2}){2,9}\b"  # A section or a version, such as 3.1.2.
_GROUPED = re.compile(
    r"[1-9]\d{0,2}(?:([,' ])\d{3}(?:\1\d{3})*|(?:\.\d{3}){2,}|\.\d{3}(?=,))(?!\d)"
)
_SCALED = re.compile(rf"({NUMBER}) ({_SCALE})")

_DAY = 86_400
SECONDS = {"second": 1, "sec": 1, "minute": 60, "min": 60, "hour": 3600, "hr": 3600, "day": _DAY}
SECONDS |= {"week": 7 * _DAY, "month": 365 * _DAY // 12, "year": 365 * _DAY}
_TIME_UNIT = rf"(?:{'|'.join(SECONDS)})"
_IDIOMS = (
    (re.compile(r"\bhalf an hour\b"), "30 minutes"),
    (
        re.compile(rf"\b(within|for|after|in|than|of|to|least|most) an? (?={_TIME_UNIT}\b)"),
        r"\1 1 ",
    ),
    (re.compile(r"\btwice\b"), "2 times"),
    (re.compile(r" ?\bper ?cent\b"), "%"),
)
DURATION = re.compile(
    rf"(?<![\w.,])({NUMBER})\)?[ -]?"
    rf"(?:(business|working|work|school)[ -]?|(?:calendar|full|consecutive|person)[ -])?"
    rf"({_TIME_UNIT})s?\b"
)
_MEASURES = {
    "time": SECONDS,
    "length": {"mm": 1, "cm": 10, "m": 10**3, "km": 10**6},
    "mass": {"mg": 1, "g": 10**3, "kg": 10**6},
    "volume": {"ml": 1, "cl": 10, "l": 10**3},
    "data": {"byte": 1, "kb": 10**3, "mb": 10**6, "gb": 10**9, "tb": 10**12},
}
_UNITS = {
    unit: (measure, size) for measure, units in _MEASURES.items() for unit, size in units.items()
}
_QUANTITY = re.compile(
    rf"(?P<before>\D*?)(?P<sign>(?<!\w)-)?(?P<symbol>[$€£¥₹]?)(?P<number>{NUMBER})"
    rf"(?:/(?P<divisor>[1-9]\d{{0,5}})|(?: ?- ?| to )[$€£¥₹]?(?:{NUMBER}))?(?P<after>\D*)"
)
_YEAR_FIRST_DATE_OR_CLOCK = re.compile(r"\d{4}-\d\d-\d\d|\d\d:\d\d")
_PLURAL = re.compile(r"(?<=\w\w)(?:ies|(?<!a)y|s)$")
_MAX_QUANTITY_WORDS = 4


def in_digits(folded: str) -> str:
    """Folded text with its English number words as digits."""
    for idiom, replacement in _IDIOMS:
        folded = idiom.sub(replacement, folded)
    folded = _SPELLED.sub(lambda match: str(_spelled_value(match[0])), folded)
    return _SCALED.sub(lambda match: str(value_of(match[1]) * _SCALES[match[2]]), folded)


def _spelled_value(phrase: str) -> int:
    total = group = 0
    for word in re.split("[- ]", phrase):
        if word in _SCALES:
            total, group = (group or 1) * _SCALES[word], 0
        elif word == "hundred":
            group = (group or 1) * 100
        else:
            group += _WORDS.get(word, 0)
    return total + group


def value_of(number: str) -> Fraction:
    """The value of a match of NUMBER. `1,000` is a thousand, and `1,5` is one and a half."""
    if grouped := _GROUPED.match(number):
        number = re.sub(r"\D", "", grouped[0]) + number[grouped.end() :]
    whole, *decimals = re.split(r"\D", number)
    return Fraction(f"{whole or 0}.{''.join(decimals) or 0}")


def length_of(duration: re.Match[str]) -> str:
    """One spelling for equal matches of DURATION, such as `1 hour` and `60 minutes`."""
    number, working, unit = duration.groups()
    return f"{value_of(number) * SECONDS[unit]}{'workseconds' if working else 'seconds'}"


def comparable_values(folded_options: Sequence[str]) -> list[Fraction] | None:
    """The options' values, if they are all amounts of one thing."""
    if all(_YEAR_FIRST_DATE_OR_CLOCK.fullmatch(option) for option in folded_options):
        return [Fraction(re.sub(r"\D", "", option)) for option in folded_options]
    quantities = [found for option in folded_options if (found := _quantity(option))]
    if len(quantities) < len(folded_options) or len({kind for kind, _ in quantities}) != 1:
        return None
    return [value for _, value in quantities]


def _quantity(folded: str) -> tuple[str, Fraction] | None:
    if len(folded.split()) > _MAX_QUANTITY_WORDS + 3:
        return None
    match = _QUANTITY.fullmatch(in_digits(folded.rstrip(".")))
    if not match:
        return None
    value = value_of(match["number"]) / int(match["divisor"] or 1) * (-1 if match["sign"] else 1)
    after = [_PLURAL.sub("", word) for word in match["after"].split()]
    if after and after[0] in _UNITS:
        after[0], size = _UNITS[after[0]]
        value *= size
    elif after and after[0] in ("st", "nd", "rd", "th"):
        after[0] = "th"
    before = match["before"].split()
    if len(before) + len(after) > _MAX_QUANTITY_WORDS:
        return None
    return " ".join([*before, match["symbol"], "#", *after]), value
