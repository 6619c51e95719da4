"""Options that mean something special: true, false, and "all of the above"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from teachers_aid.text.words import fold, language_of

# Where a word is in two pairs, the first gives its opposite.
_OPPOSITES = """true/false yes/no verdadero/falso cierto/falso sí/no vrai/faux oui/non wahr/falsch
    richtig/falsch ja/nein vero/falso verdadeiro/falso sim/não waar/onwaar верно/неверно да/нет
    正确/错误"""
_PAIRS = [tuple(pair.split("/")) for pair in _OPPOSITES.split()]
_TRUTHS = {word: word == pair[0] for pair in _PAIRS for word in pair}
# "falso" is Spanish, Italian and Portuguese, and "no" is not only English.
_TRUE_IN = {
    ("falso", "italian"): "vero",
    ("falso", "portuguese"): "verdadeiro",
    ("no", "spanish"): "sí",
    ("no", "italian"): "sì",
}
_TRUTHS["sì"] = True

_LABEL = re.compile(r"\(?([A-Ja-j1-9])(?:(\))|(?<!\d)[.:])\s+(?=\S)")
_LATER_LABEL = re.compile(r"\s\(?\w\)\s")
_POSITION = re.compile(
    r"\b(?i:option|answer|choice|alternative|opción|respuesta|réponse|antwort|opzione|risposta"
    r"|opção|resposta|antwoord)s? \(?(?:[A-E]|[a-e](?=[).,:]| is\b)|[1-5](?=[).,:]| is\b))(?![\w-])"
    r"|\b(?i:(?:first|second|third|fourth|last) (?:option|answer|choice))\b"
    r"|\b(?i:answer|option|choice) is \(?[A-E](?=[).,:]|$)"
    r"|(?:^|(?<=[.!] ))\(?[A-E]\)? is (?:correct|right|wrong|incorrect)\b"
)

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


def opposite_of(option: str, prompt: str) -> str | None:
    """The other answer of a true or false question, in the language of the one that is given."""
    word = fold(option).rstrip(".")
    others = (other for pair in _PAIRS if word in pair for other in pair if other != word)
    other = _TRUE_IN.get((word, language_of([prompt]))) or next(others, None)
    return other and (other.upper() if option.isupper() else other.capitalize())


def without_labels(options: Sequence[str]) -> list[str]:
    """Less a writer's "A)" or "B.", which shuffling would mix up. "E. coli" stays."""
    labels = [_LABEL.match(text) for text in options]
    marks = "".join(sorted(label[1].lower() for label in labels if label))
    is_series = len(marks) == len(options) > 1 and "abcdefghij".startswith(marks)
    return [
        # An option that lists steps, as "1) Stop 2) Call" does, keeps its first label too.
        text[label.end() :]
        if label and (is_series or (label[2] and not _LATER_LABEL.search(text, label.end())))
        else text
        for text, label in zip(options, labels, strict=True)
    ]


def position_named_in(text: str) -> str:
    """Words that name an option by its place, such as "Option A" or "the second answer"."""
    return found[0] if (found := _POSITION.search(text)) else ""


def depends_on_order(option: str) -> bool:
    """Such as "Both A and B"."""
    return is_catch_all(option) and bool(re.search(r"\b[a-e]\b", fold(option)))


def is_catch_all(option: str) -> bool:
    """Whether the option only points at other options, as "None of these" does."""
    if len(option) > _MAX_CATCH_ALL_CHARS:
        return False
    found = re.findall(r"[\w&]+", fold(option))
    # "No response" and "No alternative" are answers in their own right.
    return not (len(found) == 2 and found[0] == "no") and bool(
        _CATCH_ALL.fullmatch(" ".join(found))
    )
