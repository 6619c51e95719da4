"""Formatted text, and its spelling as Markdown or as plain text."""

from __future__ import annotations

import re
import string
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import quote

from teachers_aid.reading.characters import shifted
from teachers_aid.reading.pictures.source import PictureSource
from teachers_aid.text import escaping
from teachers_aid.text.maths import inert

# The bits of Span.format. They are plain integers because enum.Flag is slow on this path.
BOLD, ITALIC, STRUCK, UNDERLINED, RAISED, LOWERED, CODE, PICTURE, NOTE_MARK = (
    1 << bit for bit in range(9)
)
# Text that is not escaped: a formula in LaTeX, and Markdown of our own making.
MATHS, MARKUP = 1 << 9, 1 << 10
# Only in a paper, where they may mark a key. Markdown has neither.
HIGHLIGHTED, COLOURED = 1 << 11, 1 << 12
_NOT_WORDS = PICTURE | NOTE_MARK
LINE_BREAK = "  \n"


class Span(NamedTuple):
    """Text in one format. The text of a picture is its description."""

    text: str
    format: int = 0
    link: str = ""
    source: PictureSource | None = None


# From the outside in: the bit, its Markdown delimiter if it has one, and its HTML tag.
_MARKS = (
    (BOLD, "**", "strong"),
    (ITALIC, "*", "em"),
    (STRUCK, "~~", "s"),
    (UNDERLINED, "", "u"),
    (RAISED, "", "sup"),
    (LOWERED, "", "sub"),
)
# For each level, the bits of its mark and of those within it.
_MARKED_FROM = [sum(mark[0] for mark in _MARKS[level:]) for level in range(len(_MARKS) + 1)]
# A bracket before "(" has been escaped already.
_BRACKET = re.compile(r"\[|\](?!\()")
_BRACKET_PAIR = re.compile(r"\[[^][\\]*\]")
_LINK = attrgetter("link")
_SPACES = re.compile(r"[ \t]{2,}|\t")
# An entity would be decoded, and could then spell a scheme that runs.
_UNSAFE_IN_ADDRESS = re.compile(r"[\s\x00-\x1f\x7f()<>\\`|]|&(?=#|\w{1,32};)")
# Twice what Office allows. One address can be used many times, so it must be bounded.
_MAX_ADDRESS = 4096
_RUNNABLE_LINK = re.compile(r"(?:javascript|vbscript|data):", re.IGNORECASE)


def raw_text(spans: Iterable[Span]) -> str:
    text = ""
    for span in spans:
        if not span.format & _NOT_WORDS:
            text += span.text
    return text


def is_blank(spans: Iterable[Span]) -> bool:
    for span in spans:  # noqa: SIM110 (a generator would take thrice as long)
        if span.format & PICTURE or span.text.strip():
            return False
    return True


def plain_text(spans: Iterable[Span]) -> str:
    """One line with no markup, in which raised and lowered text can still be told."""
    words = (span for span in spans if not span.format & (PICTURE | NOTE_MARK))
    groups = groupby(words, key=lambda span: span.format & (RAISED | LOWERED))
    pieces = (_shifted(raw_text(group), bit) for bit, group in groups)
    return " ".join("".join(pieces).split())


def _shifted(text: str, position: int) -> str:
    before, words, after = _trim(text)
    return before + shifted(words, position == RAISED) + after if position and words else text


def drop_start(spans: Iterable[Span], length: int) -> list[Span]:
    """The spans without the first characters of their raw text."""
    kept = []
    for span in spans:
        if length > 0 and not span.format & (PICTURE | NOTE_MARK):
            span, length = span._replace(text=span.text[length:]), length - len(span.text)
        kept.append(span)
    return kept


def markdown_lines(spans: Sequence[Span]) -> list[str]:
    """The lines of a paragraph as inline Markdown."""
    if len(spans) == 1 and not (spans[0].format or spans[0].link or "\n" in spans[0].text):
        text = _single_spaced(escaping.escape(spans[0].text.strip()))
        return [text] if text else []
    lines: list[list[Span]] = [[]]
    for span in spans:
        if "\n" in span.text:
            first, *others = (span._replace(text=text) for text in span.text.split("\n"))
            lines[-1].append(first)
            lines.extend([other] for other in others)
        else:
            lines[-1].append(span)
    return [text for line in lines if (text := _line(line).strip())]


def link_line(words: str, address: str) -> str:
    """A link on a line of its own. Empty for an address that no browser should follow."""
    if not escaping.is_safe_address(address):
        return ""
    return _line([Span(" ".join(words.split()) or address, link=address)])


def _line(spans: list[Span]) -> str:
    if not any(map(_LINK, spans)):
        return _single_spaced(_formatted([span for span in spans if span.text], 0, False))
    pieces: list[str] = []
    for link, group in groupby((span for span in spans if span.text), key=_safe_link):
        text = _formatted(list(group), 0, bool(link))
        if link and text.strip():
            before, words, after = _trim(text)
            if not before and pieces and pieces[-1].endswith("!"):
                pieces[-1] = pieces[-1][:-1] + "\\!"
            text = f"{before}[{words}]({_destination(link)}){after}"
        pieces.append(text)
    return _single_spaced("".join(pieces))


def _single_spaced(line: str) -> str:
    return _SPACES.sub(" ", line) if "  " in line or "\t" in line else line


def _safe_link(span: Span) -> str:
    link = span.link
    return "" if len(link) > _MAX_ADDRESS or _RUNNABLE_LINK.match(link.strip()) else link


def _destination(link: str) -> str:
    return _UNSAFE_IN_ADDRESS.sub(lambda match: quote(match[0]), link.strip())


def _formatted(spans: list[Span], level: int, in_link: bool, nested: bool = False) -> str:
    """Write the outermost mark that any span has, and within it the others."""
    present = 0
    for span in spans:
        present |= span.format
    if not present & _MARKED_FROM[level]:
        if present & (CODE | MATHS | MARKUP):
            return _unmarked(spans, in_link)
        return _escape("".join([span.text for span in spans]), in_link)
    while not present & _MARKS[level][0]:
        level += 1
    bit, delimiter, tag = _MARKS[level]
    groups = [(on, list(group)) for on, group in groupby(spans, key=lambda s: s.format & bit)]
    texts = [_formatted(group, level + 1, in_link, nested or bool(on)) for on, group in groups]
    for index, (on, _) in enumerate(groups):
        if not on:
            continue
        before, words, after = _trim(texts[index])
        if not words:
            continue
        left = before or (texts[index - 1] if index else "")
        right = after or "".join(texts[index + 1 : index + 2])
        if delimiter and _can_delimit(left[-1:], words, right[:1], nested):
            texts[index] = f"{before}{delimiter}{words}{delimiter}{after}"
        else:
            texts[index] = f"{before}<{tag}>{words}</{tag}>{after}"
    return "".join(texts)


def _can_delimit(left: str, words: str, right: str, nested: bool) -> bool:
    """Markdown sees `**` as a mark only beside certain characters; elsewhere we write HTML."""
    if "~" in (words[0], words[-1]):
        return False
    alone = not nested and "*" not in words and "~" not in words
    core = words.strip("*")
    for outside, inside in ((left, core[:1]), (right, core[-1:])):
        if outside in ("", " ", "\t", "\N{NO-BREAK SPACE}"):
            continue
        if outside in "*~":
            return False
        if outside in string.punctuation:
            if not (alone or inside.isalnum()):
                return False
        elif not (alone and inside.isalnum()):
            return False
    return True


def _unmarked(spans: list[Span], in_link: bool) -> str:
    pieces = []
    for kind, group in groupby(spans, key=lambda span: span.format & (CODE | MATHS | MARKUP)):
        text = "".join([span.text for span in group])
        if not kind:
            pieces.append(_escape(text, in_link))
        elif kind != CODE:
            pieces.append(text if kind == MARKUP else inert(text))
        elif in_link and "]:" in text:
            pieces.append(f"<code>{_escape(text, in_link)}</code>")
        else:
            pieces.append(_code(text))
    return "".join(pieces)


def _code(text: str) -> str:
    before, code, after = _trim(text)
    ticks = "`" * (_longest_backtick_run(code) + 1)
    padding = " " if len(ticks) > 1 else ""
    return f"{before}{ticks}{padding}{code}{padding}{ticks}{after}" if code else text


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max(3, _longest_backtick_run(code) + 1)
    return f"{fence}{language}\n{code}\n{fence}"


def _longest_backtick_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _escape(text: str, in_link: bool) -> str:
    text = escaping.escape(text)
    if in_link and _BRACKET.search(_BRACKET_PAIR.sub("", text)):
        text = _BRACKET.sub(r"\\\g<0>", text)
    # At the start of a line, "[words]: " would look like the definition of a link.
    return text.replace("]:", "]\\:") if in_link else text


def _trim(text: str) -> tuple[str, str, str]:
    """Split off the white space at both ends, which Markdown wants outside its marks."""
    words = text.strip()
    start = len(text) - len(text.lstrip())
    return text[:start], words, text[start + len(words) :]
