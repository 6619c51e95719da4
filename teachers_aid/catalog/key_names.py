"""What a field's name and choices say about answers, and about which of them is right."""

from __future__ import annotations

import re
from typing import Any

from django.db import models

from teachers_aid.catalog.fields import AnyField
from teachers_aid.catalog.options import fold_label
from teachers_aid.quality.options import truth_of

OPTION = r"(?:option|choice|answer|alternative|variant|opt?|ans|response|possibility)"
WRONG = r"(?:(?:in|not_?|non_?|un)correc?t[aeo]?|not_?right|wrong|false|fake|distract[eo]r|decoy)"
KEY = re.compile(
    rf"(?:is_)?(?:correct|right)_?(?:{OPTION}s?)?_?(?:index|indices|indexes|idx|number|no|letter"
    r"|key|text)?|(?:answer|ans)s?(?:_?(?:key|index|idx|number|letter))?|key|solution"
)
_RIGHT = r"(?:correc?t(?:[aeo]|ness)?|right|true|valid|solution|key|richtig|korrekt)"
# Whole names only: is_answered, auto_correct and right_aligned say something else.
_FLAG = re.compile(
    rf"(?:{OPTION})?(?:is|ist|est?)?(?:the|this|a)?(?:{OPTION})?"
    rf"(?:{_RIGHT}|(?P<wrong>{WRONG}))(?:{OPTION}|one)?(?:flag|yn)?"
    r"|is(?:the)?(?P<negated>not)?(?:the)?ans(?:wer)?"
)
_SPELLINGS = (("yes", "no"), ("true", "false"), ("y", "n"), ("t", "f"), ("1", "0"))


def is_about_answers(name: str) -> bool:
    pattern = rf"(?:^|_){OPTION}s?(?:$|_|\d)|correct|wrong|distract"
    return bool(re.search(pattern, name.lower()) or KEY.fullmatch(name.lower()))


def says_right(name: str) -> bool | None:
    """True for a name such as is_correct, False for is_wrong, and None for any other."""
    found = _FLAG.fullmatch(fold_label(name))
    return not (found["wrong"] or found["negated"]) if found else None


def key_values(field: AnyField) -> list[Any] | None:
    """What a right option and a wrong one hold, where the field's definition says so."""
    means_right = says_right(field.name) is not False
    sides: dict[bool, Any] = {}
    for value, label in reversed(list(field.flatchoices)):
        for word in (str(label), str(value)):
            # "Yes" answers the field's name, while "Incorrect" speaks for itself.
            is_yes = _is_yes(word)
            side = says_right(word) if is_yes is None else is_yes == means_right
            if side is not None:
                sides[side] = value
                break
    if len(sides) == 2:
        return [sides[True], sides[False]]
    if isinstance(field, models.BooleanField):
        pair: list[Any] | None = [True, False]
    elif field.choices:
        pair = None
    elif isinstance(field, models.CharField | models.TextField):
        pair = _spelt_like(field.default) if isinstance(field.default, str) else None
    else:
        pair = [1, 0]
    return pair if means_right or pair is None else pair[::-1]


def needs_key_values(field: AnyField) -> bool:
    """Whether it is other than true, or above 0, for a right option and 0 for a wrong one."""
    if isinstance(field, models.CharField | models.TextField):
        return True
    pair = key_values(field)
    return says_right(field.name) is False if pair is None else bool(pair[1])


def _is_yes(word: str) -> bool | None:
    sides = (word.lower() == yes for yes, no in _SPELLINGS if word.lower() in (yes, no))
    return next(sides, None if "correct" in word.lower() else truth_of(word))


def _spelt_like(default: str) -> list[Any] | None:
    for pair in _SPELLINGS:
        for case in (str.lower, str.capitalize, str.upper):
            if default in (spelt := [case(word) for word in pair]):
                return spelt
    return None
