"""A course's words as HTML, with the pictures that it shows."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Callable

from django.utils.translation import gettext_lazy as _

from teachers_aid import markup
from teachers_aid.course import Lesson, Question
from teachers_aid.course.values import Part
from teachers_aid.exchange.bundle import Bundle
from teachers_aid.exchange.package import path_of
from teachers_aid.pictures.image import Image
from teachers_aid.pictures.links import Shown, around_pictures, as_html, exchanged
from teachers_aid.text.maths import formulas_in

_LAID_OUT = re.compile(r"\t|  |\n | \n")
_TAG = re.compile(r"""(<(?:[^<>"]|"[^"]*")*>)""")
_HEADING = re.compile(r"<(/?)h([1-6])\b")
_SITE_LINK = re.compile(r'<a [^<>]*?\bhref="(?![a-z]+:)[^<>]*>(.*?)</a>', re.IGNORECASE | re.DOTALL)
_DOLLARS = _(
    "Moodle and Canvas draw formulas between \\( and \\), so those between single dollar signs "
    "stay as typed: %(names)s."
)


class Hypertext:
    """`images` gathers those that the texts so far have shown, by their path in a package."""

    def __init__(self, bundle: Bundle, address: Callable[[Image], str] = path_of) -> None:
        self._bundle, self._address = bundle, address
        self.images: dict[str, Image] = {}

    def text(self, text: str, about: Part | Question) -> str:
        """Plain text, as typed. Simple words get no tag, for importers that would show it."""

        def picture(shown: Shown) -> str:
            address = self._placed(shown, about)
            return (
                as_html(shown.description, address) if address else html.escape(shown.placeholder)
            )

        written = around_pictures(text, markup.plain_to_html, picture)
        if _LAID_OUT.search(text):
            written = f'<span style="white-space: pre-wrap">{written}</span>'
        return f'<div dir="rtl">{written}</div>' if is_right_to_left(text) else written

    def body(self, lesson: Lesson) -> str:
        def picture(shown: Shown) -> str:
            if address := self._placed(shown, lesson):
                before, _old, after = shown.markup.rpartition(shown.address)
                return before + address + after
            return shown.placeholder

        written, links = _SITE_LINK.subn(r"\1", markup.to_html(exchanged(lesson.body, picture)))
        if links:
            self._bundle.omitted.add(_("Links within the site are plain text: %(names)s."), lesson)
        return _under_title(written)

    def _placed(self, shown: Shown, about: Part | Question) -> str:
        if (image := self._bundle.image(shown, about)) is None:
            return ""
        self.images[path_of(image)] = image
        return self._address(image)


def note_formulas(bundle: Bundle, question: Question, texts: list[str]) -> None:
    found = (formula[0] for text in texts for formula in formulas_in(text))
    if any(formula[0] == "$" != formula[1] for formula in found):
        bundle.omitted.add(_DOLLARS, question)


def is_right_to_left(text: str) -> bool:
    """By its first letter, as in a browser."""
    classes = () if text.isascii() else map(unicodedata.bidirectional, text)
    return next((each for each in classes if each in ("L", "R", "AL")), "L") != "L"


def in_pieces(
    written: str, words: Callable[[str, bool], str], tag: Callable[[str], str] = str
) -> str:
    """Changes our own HTML. `words` gets escaped text, and whether that is code."""
    pieces, depth = _TAG.split(written), 0
    for index, piece in enumerate(pieces):
        if index % 2:
            depth += piece.startswith(("<code", "<pre")) - piece.startswith(("</code", "</pre"))
        pieces[index] = tag(piece) if index % 2 else words(piece, depth > 0)
    return "".join(pieces)


def with_formulas(written: str, draw: Callable[[str, bool], str | None]) -> str:
    """`draw` gets each formula's LaTeX and whether it stands alone. None leaves it as typed."""

    def words(escaped: str, is_code: bool) -> str:
        text, pieces, at = html.unescape(escaped), [], 0
        if not is_code and text.startswith("\\begin{") and text.endswith("}"):
            return draw(text, True) or escaped
        for formula in () if is_code else formulas_in(text):
            width = 1 if formula[0][0] == "$" != formula[0][1] else 2
            if drawn := draw(formula[0][width:-width], formula[0].startswith(("$$", "\\["))):
                pieces += [html.escape(text[at : formula.start()], quote=False), drawn]
                at = formula.end()
        return "".join([*pieces, html.escape(text[at:], quote=False)]) if pieces else escaped

    return in_pieces(written, words)


def _under_title(written: str) -> str:
    """A lesson's title is its page's h1, and a screen reader expects no level to be skipped."""
    above: list[str] = []

    def heading(tag: re.Match[str]) -> str:
        if not tag[1]:
            above[:] = [*(level for level in above if level < tag[2]), tag[2]]
        return f"<{tag[1]}h{min(len(above) + 1, 6)}"

    return _HEADING.sub(heading, written)
