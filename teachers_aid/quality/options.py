"""Options that mean something special: true, false, and "all of the above"."""

from __future__ import annotations

import re

from teachers_aid.text.words import fold

_TRUE = (
    "true yes verdadero cierto sí vrai oui wahr richtig ja vero verdadeiro sim waar верно да 正确"
)
_FALSE = "false no falso faux non falsch nein não onwaar неверно нет 错误"
_TRUTHS = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)

_ITEMS = r"(?:answers?|options?|choices?|statements?|responses?|alternatives?)"
_LISTED = (
    r"(?:above|below|listed|mentioned|given|provided|shown|here|previous|preceding|foregoing"
    r"|aforementioned|following|others?|these|those|them)"
)
_FILLER = (
    r"(?:of|the|one|two|three|four|is|are|apply|applies|correct|true|right|valid|wrong|false"
    r"|incorrect|equally|items?|things|reasons|steps|ones|actions|methods)"
)
_QUANTIFIER = r"(?:all|none|both|neither|any|each|every|either|everything|nothing|no|not any)"
_CATCH_ALL = re.compile(
    # A bare "None" or "All" is an ordinary answer to "How many?", so a list must be meant.
    rf"(?=.*\b(?:{_ITEMS}|{_LISTED}|correct|true|apply)\b)"
    rf"{_QUANTIFIER}(?: (?:{_ITEMS}|{_LISTED}|{_FILLER}))+"
    rf"|(?:both|neither|either|{_ITEMS})(?: {_ITEMS})?(?: [a-e])+ (?:and|n?or|&) [a-e]"
    rf"(?: {_FILLER})*"
    r"|(?:tod[ao]s|ningun[ao]|nenhuma|tutte|nessuna)(?: \w+){0,3} (?:anteriores|precedenti|acima)"
    r"(?: \w+){0,2}"
    r"|(?:toutes|aucune)(?: \w+){1,2} (?:réponses?|propositions)(?: \w+){0,3}"
    r"|(?:alle|keine[rs]?)(?: \w+){0,2} (?:genannten|antworten|obigen)(?: \w+){0,2}"
)
_MAX_CATCH_ALL_CHARS = 80


def truth_of(option: str) -> bool | None:
    """True or False for an option that says only that, or only yes or no."""
    return _TRUTHS.get(fold(option).rstrip("."))


def is_catch_all(option: str) -> bool:
    """Whether the option only points at other options, as "None of these" does."""
    if len(option) > _MAX_CATCH_ALL_CHARS:
        return False
    found = re.findall(r"[\w&]+", fold(option))
    # "No response" and "No alternative" are answers in their own right.
    return not (len(found) == 2 and found[0] == "no") and bool(
        _CATCH_ALL.fullmatch(" ".join(found))
    )
