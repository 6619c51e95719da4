"""Cuts a lesson's body in two as it is stored, so that nothing in it is converted or lost."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import Any

from teachers_aid.errors import Refusal
from teachers_aid.text.markdown import plain
from teachers_aid.text.words import fold

_WRAPPERS = ("div", "section", "article", "main")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_UNBROKEN = ("fence", "code_block", "table_open", "html_block")


def cut(body: str, words: str) -> tuple[str, str]:
    """Before the heading or paragraph that opens with the words. A heading stays with its text."""
    return _cut_html(body, words) if body.lstrip().startswith("<") else _cut_lines(body, words)


def _cut_lines(body: str, words: str) -> tuple[str, str]:
    from markdown_it import MarkdownIt

    lines = body.split("\n")
    blocks = (t.map for t in MarkdownIt().enable("table").parse(body) if t.type in _UNBROKEN)
    inside = {number for start, end in filter(None, blocks) for number in range(start + 1, end)}
    starts = [number for number, line in enumerate(lines) if line.strip() and number not in inside]
    ends = [*starts[1:], len(lines)]
    # With the next line, as the words may be wrapped onto it.
    texts = [
        plain("\n".join(lines[start : end + 1])) for start, end in zip(starts, ends, strict=False)
    ]
    at = starts[_place(texts, [lines[start].startswith("#") for start in starts], words)]
    return "\n".join(lines[:at]).rstrip(), "\n".join(lines[at:])


def _cut_html(body: str, words: str) -> tuple[str, str]:
    from lxml import html

    halves: list[Any] = [html.fragment_fromstring(body, create_parent="div") for _ in range(2)]
    first, rest = map(_innermost, halves)
    texts = [each.text_content() if isinstance(each.tag, str) else "" for each in first]
    at = _place(texts, [each.tag in _HEADINGS for each in first], words)
    del first[at:], rest[:at]
    rest.text = None
    one, other = (
        escape(half.text or "", quote=False)
        + "".join(html.tostring(each, encoding="unicode") for each in half)
        for half in halves
    )
    return one.strip(), other.strip()


def _innermost(element: Any) -> Any:
    while len(element) == 1 and element[0].tag in _WRAPPERS:
        element = element[0]
    return element


def _place(texts: Sequence[str], is_heading: Sequence[bool], words: str) -> int:
    wanted = fold(plain(words)).strip()
    found = [
        at for at, text in enumerate(texts) if wanted and fold(text).strip().startswith(wanted)
    ]
    found = [at for at in found if is_heading[at]] or found
    if len(found) != 1:
        count = "several headings or paragraphs open" if found else "no heading or paragraph opens"
        raise Refusal(f"{count} with those words. Copy the first words of just one.")
    at = found[0]
    while at and is_heading[at - 1]:
        at -= 1
    if not at:
        raise Refusal("that is where the lesson begins, so nothing would stay in it.")
    return at
