"""RTF.

anydoc converts it, from a copy without hidden or deleted text and with marks for raised text,
pictures, headers and footers.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from teachers_aid.chat import Attachment
from teachers_aid.reading import refusals, visibility
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.converted import marks
from teachers_aid.reading.converted.anydoc_html import convert
from teachers_aid.reading.converted.rtf_ground import UNKNOWN, Ground
from teachers_aid.reading.document import Document
from teachers_aid.reading.html import add_html

_MAX_DEPTH = 256
_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d{0,10}) ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_DESCRIPTION = re.compile(r"wzDescription\s*\}\s*\{\\sv ([^{}]*)")
_HEADING_STYLE = re.compile(r"\{\\s(\d+)[^{}]{0,2000}?heading ([1-9]);", re.IGNORECASE)
_MARGIN = re.compile("(?:header|footer)[lrf]?")
# Groups that define things, and are passed on as they are.
_TABLES = ("fonttbl", "colortbl", "stylesheet", "listtable", "listoverridetable", "info", "fldinst")
_LABELS = ("listtext", "pntext")
# Groups that stand outside the running text, and take none of its look.
_ASIDES = (*_TABLES, *_LABELS, "footnote", "bkmkstart", "bkmkend", "pn")
# Groups whose content is no text of the page, whatever its look.
_NEVER_TEXT = (*_TABLES, *_LABELS, "pict", "xe", "tc")
_SHADES = {"highlight": "highlight", "cb": "shade", "chcbpat": "shade", "cbpat": "paragraph_shade"}
_PATTERNS = {"chshdng": "highlight", "shading": "paragraph_shade"}
_TEXT_WORDS = (
    *("u", "tab", "line", "emdash", "endash", "bullet"),
    *("lquote", "rquote", "ldblquote", "rdblquote"),
)


class _Look(NamedTuple):
    hidden: bool = False
    deleted: bool = False
    shift: tuple[str, str] | None = None
    in_table: bool = False
    is_tiny: bool = False
    # Numbers in the table of colours: of the letters, and of what is behind them.
    colour: str = "0"
    highlight: str = ""
    shade: str = ""
    paragraph_shade: str = ""


def read_rtf(file: Attachment) -> Document:
    builder = DocumentBuilder(file.name)
    cleaner = _Cleaner(file)
    source = cleaner.cleaned()
    builder.notices += [visibility.NOTICE] if cleaner.has_unseen_text else []
    add_html(builder, convert(file.name, source.encode("latin-1"), "rtf"))
    return builder.build()


class _Cleaner:
    def __init__(self, file: Attachment) -> None:
        self.name = file.name
        self.source = file.data.decode("latin-1")
        self.position = self.source.index("{\\rtf")
        self.margins: list[str] = []
        # What the file shows before the coming paragraph, if that is an item of a list.
        self.label = ""
        self.heading_levels = dict(_HEADING_STYLE.findall(self.source))
        self.ground = Ground(self.source)
        self.has_unseen_text = False

    def cleaned(self) -> str:
        self.position += 1
        body = self._group(_Look(), 1)
        margins = (
            rf"\par\pard\plain {_mark(marks.MARGIN[0])}{{{text}}}{_mark(marks.MARGIN[1])}"
            for text in self.margins
        )
        return "{" + body + "".join(margins) + r"\par}"

    def _group(self, look: _Look, depth: int) -> str:
        """The content of the group that has just opened."""
        if depth > _MAX_DEPTH:
            raise refusals.too_deep(self.name)
        parts: list[str] = []
        marked = None
        while token := _TOKEN.match(self.source, self.position):
            self.position = token.end()
            text, word = token[0], token[1]
            is_text = word in _TEXT_WORDS or (not word and text not in ("{", "}", r"\*"))
            if is_text and text.strip("\r\n"):
                if look.hidden or look.deleted:
                    self.has_unseen_text |= not look.deleted and bool(text.strip())
                    continue
                if text.strip() and self._hides(look):
                    self.has_unseen_text = True
                    parts.append("{ }")
                    continue
                # anydoc drops the labels of a list inside a table.
                if self.label and look.in_table:
                    parts.append(f"{{{self.label} }}")
                self.label = ""
                if look.shift != marked:
                    parts.append(_switch(marked, look.shift))
                    marked = look.shift
            elif marked and (text in "{}" or word in ("par", "cell")):
                parts.append(_switch(marked, None))
                marked = None
            if word == "s" and token[2] in self.ground.shaded_styles:
                look = look._replace(paragraph_shade=UNKNOWN)
            if text == "}":
                return "".join(parts)
            if text == "{":
                parts.append(self._inner_group(look, depth))
            elif word == "bin":
                self.position += max(int(token[2] or 0), 0)
            elif word == "s" and token[2] in self.heading_levels:
                parts.append(rf"{text}\outlinelevel{int(self.heading_levels[token[2]]) - 1} ")
            else:
                look = _changed(look, word, token[2]) if word else look
                parts.append(text)
        raise refusals.damaged(self.name)

    def _hides(self, look: _Look) -> bool:
        shade = look.highlight or look.shade or look.paragraph_shade
        return look.is_tiny or self.ground.hides(look.colour, shade, look.in_table, self.position)

    def _inner_group(self, look: _Look, depth: int) -> str:
        start = self.position
        opening = re.match(r"\s*(?:\\\*\s*)?\\([a-z]+)", self.source[start : start + 40])
        word = opening[1] if opening else ""
        label, self.label = self.label, "" if word in _ASIDES else self.label
        had_unseen_text = self.has_unseen_text
        content = self._group(_Look() if word in _ASIDES else look, depth + 1)
        if word in _NEVER_TEXT:
            self.has_unseen_text = had_unseen_text
        if word in _ASIDES:
            self.label = _label(content) if word in _LABELS else label
        if word in _TABLES:
            return "{" + self.source[start : self.position]
        if word == "nonshppict" or (
            word in ("pict", "shppict", "footnote") and (look.hidden or look.deleted)
        ):
            return ""
        if word in ("pict", "shppict"):
            found = _DESCRIPTION.search(self.source, start, self.position)
            return (
                f"{_mark(marks.PICTURE[0])}{{{found[1] if found else ''}}}{_mark(marks.PICTURE[1])}"
            )
        if opening and _MARGIN.fullmatch(word):
            # As one paragraph of plain type, so that the marks stay around it.
            formatting = r"\\(?:par|cell|row|trowd|intbl|pard|[bi]|s|outlinelevel)-?\d*(?![a-z]) ?"
            self.margins.append(re.sub(formatting, _flat, content[opening.end() :]))
            return ""
        return "{" + content + "}"


def _label(content: str) -> str:
    shown = re.sub(r"\\'..|\\[a-zA-Z]+-?\d* ?|[{}\s]", "", content)
    return shown if re.fullmatch(r"[\w.()]*[\d.)]", shown) else r"\bullet "


def _flat(word: re.Match[str]) -> str:
    return "{ }" if word[0].strip() in (r"\par", r"\cell") else "{}"


def _changed(look: _Look, word: str, number: str) -> _Look:
    on = number != "0"
    if word == "fs":
        return look._replace(
            is_tiny=number.isdigit() and 0 < int(number) < 2 * visibility.SMALLEST_POINTS
        )
    if word == "cf":
        return look._replace(colour=number)
    if word in _SHADES and getattr(look, _SHADES[word]) != UNKNOWN:
        return look._replace(**{_SHADES[word]: number if on else ""})  # type: ignore[arg-type]
    if word in _PATTERNS and on:
        return look._replace(**{_PATTERNS[word]: UNKNOWN})  # type: ignore[arg-type]
    if word == "plain":
        return _Look(in_table=look.in_table, paragraph_shade=look.paragraph_shade)
    if word == "pard":
        return look._replace(in_table=False, paragraph_shade="")
    if word == "intbl":
        return look._replace(in_table=True)
    if word == "v":
        return look._replace(hidden=on)
    if word == "deleted":
        return look._replace(deleted=on)
    if word in ("super", "sub", "nosupersub"):
        return look._replace(shift={"super": marks.RAISED, "sub": marks.LOWERED}.get(word))
    return look


def _switch(old: tuple[str, str] | None, new: tuple[str, str] | None) -> str:
    return (_mark(old[1]) if old else "") + (_mark(new[0]) if new else "")


def _mark(character: str) -> str:
    return rf"{{\uc0\u{ord(character) - 65536} }}"
