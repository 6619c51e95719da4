"""Office equations as one line of text, which a learner can read without a maths renderer."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable

from teachers_aid.reading.elements import Element
from teachers_aid.reading.ooxml.names import M, W, attribute, is_true
from teachers_aid.reading.spans import LOWERED, RAISED, Span, plain_text

_ONE_TERM = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d_][⁰¹²³⁴-⁹ⁿ₀-₉]*|\([^()]*\)")
_LEFT_OUT = frozenset((W + "del", W + "moveFrom"))


def equation(element: Element | None) -> list[Span]:
    if element is None or element.tag in _LEFT_OUT or element.tag.endswith("Pr"):
        return []
    if element.tag in (M + "t", W + "t"):
        return [Span(_ordinary_letters(element.text or ""))]
    if element.tag == M + "r" and element.find(f"{W}rPr/{W}vanish") is not None:
        return []
    if write := _STRUCTURES.get(element.tag.removeprefix(M)):
        return write(element)
    return [span for child in element for span in equation(child)]


def _ordinary_letters(text: str) -> str:
    """PowerPoint stores an italic x as its own character, which no search for x would find."""
    return "".join(
        unicodedata.normalize("NFKC", c) if c >= "\U0001d400" or c == "ℎ" else c for c in text
    )


def _argument(element: Element, name: str) -> list[Span]:
    return equation(element.find(M + name))


def _setting(element: Element, name: str, default: str) -> str:
    value = attribute(element, f"{element.tag}Pr/{M}{name}", M + "val")
    return default if value is None else value


def _grouped(spans: list[Span]) -> list[Span]:
    return spans if _ONE_TERM.fullmatch(plain_text(spans)) else [Span("("), *spans, Span(")")]


def _joined(parts: list[list[Span]], separator: str) -> list[Span]:
    return [span for part in parts for span in (Span(separator), *part)][1:]


def _script(element: Element, name: str, position: int) -> list[Span]:
    spans = _argument(element, name)
    text = plain_text(spans)
    return [Span(text, position)] if text else []


def _scripts(element: Element) -> list[Span]:
    return _script(element, "sub", LOWERED) + _script(element, "sup", RAISED)


def _with_scripts(element: Element) -> list[Span]:
    base = _argument(element, "e")
    is_compound = any(element.find(f"{M}e/{M}{name}") is not None for name in ("f", "sSup", "rad"))
    return (_grouped(base) if is_compound else base) + _scripts(element)


def _fraction(element: Element) -> list[Span]:
    above, below = _argument(element, "num"), _argument(element, "den")
    if _setting(element, "type", "bar") == "noBar":
        return [*above, Span(" choose "), *below]
    spans = [*_grouped(above), Span("/"), *_grouped(below)]
    # Beside a factor, 1/2x would be misread, and so would 3 1/2 written as 31/2.
    before, after = _edge(element.getprevious(), -1), _edge(element.getnext(), 0)
    if after.isalnum() or after == "(":
        spans = [Span("("), *spans, Span(")")]
    return [Span(" "), *spans] if before.isalnum() else spans


def _edge(neighbour: Element | None, index: int) -> str:
    """The nearest character of a neighbour. Any structure counts as a bracket or a factor."""
    if neighbour is None or not neighbour.tag.startswith(M) or neighbour.tag.endswith("Pr"):
        return ""
    if neighbour.tag != M + "r":
        return "x"
    text = neighbour.findtext(M + "t")
    return text[index] if text else ""


def _root(element: Element) -> list[Span]:
    degree, inside = _script(element, "deg", RAISED), _argument(element, "e")
    # The space keeps a degree from reading as a power of what stands before it.
    sign = [Span(" "), *degree, Span("√")] if degree else [Span("√")]
    # With no bar over it, only brackets show that a following factor is outside the root.
    if _edge(element.getnext(), 0).isalnum():
        return [*sign, Span("("), *inside, Span(")")]
    return sign + _grouped(inside)


def _brackets(element: Element) -> list[Span]:
    inside = _joined(
        [equation(e) for e in element.findall(M + "e")], _setting(element, "sepChr", "|")
    )
    return [Span(_setting(element, "begChr", "(")), *inside, Span(_setting(element, "endChr", ")"))]


def _operator(element: Element) -> list[Span]:
    sign = Span(_setting(element, "chr", "∫"))
    return [sign, *_scripts(element), Span(" "), *_argument(element, "e")]


def _function(element: Element) -> list[Span]:
    argument = _grouped(_argument(element, "e"))
    gap = "" if argument[0].text.startswith("(") else " "
    return [*_argument(element, "fName"), Span(gap), *argument]


def _matrix(element: Element) -> list[Span]:
    rows = [[equation(e) for e in row.findall(M + "e")] for row in element.findall(M + "mr")]
    return _joined([_joined(row, ", ") for row in rows], "; ")


def _accent(element: Element, mark: str) -> list[Span]:
    return [*_grouped(_argument(element, "e")), Span(mark)]


def _phantom(element: Element) -> list[Span]:
    return _argument(element, "e") if is_true(_setting(element, "show", "1")) else []


_STRUCTURES: dict[str, Callable[[Element], list[Span]]] = {
    "f": _fraction,
    "rad": _root,
    "d": _brackets,
    "nary": _operator,
    "func": _function,
    "m": _matrix,
    "phant": _phantom,
    "sSup": _with_scripts,
    "sSub": _with_scripts,
    "sSubSup": _with_scripts,
    "sPre": lambda e: _scripts(e) + _argument(e, "e"),
    "limLow": lambda e: _argument(e, "e") + _script(e, "lim", LOWERED),
    "limUpp": lambda e: _argument(e, "e") + _script(e, "lim", RAISED),
    "acc": lambda e: _accent(e, _setting(e, "chr", "\N{COMBINING CIRCUMFLEX ACCENT}")),
    "bar": lambda e: _accent(e, "\u0305" if _setting(e, "pos", "bot") == "top" else "\u0332"),
    "groupChr": lambda e: [Span(_setting(e, "chr", "").strip("⏞⏟")), *_argument(e, "e")],
    "eqArr": lambda e: _joined([equation(row) for row in e.findall(M + "e")], "; "),
    "oMathPara": lambda e: _joined([equation(line) for line in e.iter(M + "oMath")], "\n"),
}
