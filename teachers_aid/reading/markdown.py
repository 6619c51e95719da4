"""Markdown. It goes by way of HTML, because Markdown files hold tables and lists in both."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from lxml.html.defs import tags
from markdown_it import MarkdownIt
from markdown_it.token import Token

from teachers_aid.chat import Attachment
from teachers_aid.reading import refusals
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.characters import decode, storable
from teachers_aid.reading.document import Document
from teachers_aid.reading.html import add_html

_MAX_NESTING = 60
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n(.*?)\n(?:\1|\.\.\.) *(?:\n|$)", re.DOTALL)
# A file may also just start with a rule.
_SETTING = re.compile(r"[\w-]+ *[:=]")
_TITLE = re.compile(r"^title *[:=] *(?:[>|][-+]?\n)?(.*(?:\n +\S.*)*)", re.I | re.MULTILINE)
_KNOWN_TAGS = tags | {"main", "picture", "template"}


def read_markdown(file: Attachment) -> Document:
    builder = DocumentBuilder(file.name)
    text = re.sub(r"\r\n?", "\n", storable(decode(file.data)))
    if (front := _FRONT_MATTER.match(text)) and _is_front_matter(front[2]):
        text = text[front.end() :]
        if title := _TITLE.search(front[2]):
            builder.title = re.sub(r"""^(["'])(.*)\1$""", r"\2", " ".join(title[1].split()))
    add_html(builder, _to_html(file.name, text))
    return builder.build()


def _is_front_matter(text: str) -> bool:
    lines = (line for line in text.split("\n") if line.strip() and not line.startswith("#"))
    return bool(_SETTING.match(next(lines, "")))


def _to_html(name: str, text: str) -> str:
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING})
    parser.enable(["table", "strikethrough"])
    parser.add_render_rule("html_inline", _inline_html)
    parser.add_render_rule("html_block", _inline_html)
    # A footnote's text would be taken for the address of a link, and dropped.
    tokens = parser.parse(re.sub(r"(?m)^\[\^([^\]\s]{1,40})\]:", r"\n[^\1]\\:", text))
    # The parser drops what lies deeper, without a word.
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):
        raise refusals.too_deep(name)
    return str(parser.renderer.render(tokens, parser.options, {}))


def _inline_html(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """People write <your name> as a blank to fill in, and it is no tag."""
    content = tokens[index].content
    tag = re.match(r"\s*</?([A-Za-z]\w*)[\s>]", content)
    return escape(content) if tag and tag[1].lower() not in _KNOWN_TAGS else content
