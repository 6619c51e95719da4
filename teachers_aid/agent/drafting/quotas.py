"""How many questions each lesson gets."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate, pairwise
from math import sqrt

from teachers_aid.outline import Outline, OutlineLesson
from teachers_aid.reading import Passage
from teachers_aid.text.markdown import LINK, plain
from teachers_aid.text.sentences import sentence_spans

MAX_QUESTIONS = 20
_MAX_UNASKED = 8
# In UTF-8, so that a short sentence of Chinese counts like its translation.
_MIN_STATEMENT_BYTES = 20
_SENTENCE_END = re.compile(r"[.!?;؟।。！？；]\W{0,3}$")
# A figure marks a rule in any language. These only add to that, in the commonest languages.
_DUTY = re.compile(
    r"\b(?:must|shall|should|never|always|only|required?|prohibited|forbidden|do not|don.t"
    r"|deben?|deber[áa]n?|nunca|siempre|prohibid\w+|doi(?:t|vent)|devez|jamais|toujours|interdit\w*"
    r"|muss|müssen|darf|dürfen|nie(?:mals)?|immer|verboten|dev(?:e|em|ono)|sempre|vietat\w|proibid\w+"
    r"|moet(?:en)?|nooit|altijd|долж\w+|обязан\w*|нельзя|запрещ\w+|всегда|никогда|يجب|يمنع)\b"
    r"|必须|必須|不得|禁止|应当|應當|ならない|ください|해야|금지",
    re.IGNORECASE,
)


def fitting_count(outline: Outline, lesson: OutlineLesson) -> int:
    """One for each objective, or more for many rules: 2 for four, 5 for twenty."""
    passages = [] if lesson.is_minor else outline.passages(lesson)
    rules = sum(weight for _, passage in passages for weight in _weights(passage))
    return max(min(round(1.1 * sqrt(rules)), _MAX_UNASKED), len(lesson.objectives), 1)


def spread(total: int, weights: Mapping[str, int]) -> dict[str, int]:
    """In proportion, and evenly over the course where there are fewer than lessons."""
    whole = sum(weights.values()) or 1
    edges = [
        (total * passed + whole // 2) // whole for passed in (0, *accumulate(weights.values()))
    ]
    return {key: end - start for key, (start, end) in zip(weights, pairwise(edges), strict=True)}


def _weights(passage: Passage) -> Iterator[float]:
    is_only_a_link = LINK.fullmatch(passage.text.strip("-*. "))
    if is_only_a_link or passage.kind in ("code", "picture", "table_header"):
        return
    text = plain(passage.text)
    for start, end in sentence_spans(text):
        statement = text[start:end]
        if (size := len(statement.encode(errors="replace"))) >= _MIN_STATEMENT_BYTES:
            # Some scripts, such as Thai, mark no sentence ends.
            yield max(_weight(statement, passage.kind == "table_row"), size // 600)


def _weight(statement: str, is_row: bool) -> float:
    if _DUTY.search(statement):
        return 1
    # A name or a citation in a list is no rule, whatever figures it has.
    if not (is_row or _SENTENCE_END.search(statement)):
        return 0.2
    # An order needs no word of its own.
    return 1 if any(map(str.isdigit, statement)) else 0.5
