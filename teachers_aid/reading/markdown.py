"""Markdown. It goes by way of HTML, because Markdown files hold tables and lists in both."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from lxml.html.defs import empty_tags, tags
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token

from teachers_aid.chat import Attachment
from teachers_aid.reading import refusals
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.characters import decode
from teachers_aid.reading.document import Document
from teachers_aid.reading.html import add_html
from teachers_aid.reading.html_unseen import NOT_CONTENT
from teachers_aid.reading.markdown_notes import speaker_notes
from teachers_aid.storable import storable
from teachers_aid.text.maths import keep_maths

_MAX_NESTING = 60
_MAX_PIXEL_TEXT = 200 * 2**20
_PIXELS = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=]{200,}")
_SET_ASIDE = re.compile(r"(?<=;base64,)SetAside([0-9]{1,9})=")
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n(.*?)\n(?:\1|\.\.\.) *(?:\n|$)", re.DOTALL)
# A file may also just start with a rule.
_SETTING = re.compile(r"[\w-]+ *[:=]")
_TITLE = re.compile(r"^title *[:=] *(?:[>|][-+]?\n)?(.*(?:\n +\S.*)*)", re.I | re.MULTILINE)
_KNOWN_TAGS = tags | {"main", "picture", "template"}
_TAG = re.compile(r"</?([A-Za-z]\w*(?=[\s/>]|$)|!--)")
_TAG_END = re.compile(r"</(\w+)|-->")
# Left open, each of these takes the rest of the file with it.
_SWALLOWING = {*NOT_CONTENT, "textarea", "!--"}


def read_markdown(file: Attachment) -> Document:
    builder = DocumentBuilder(file.name)
    text = re.sub(r"\r\n?", "\n", storable(decode(file.data)))
    if (front := _FRONT_MATTER.match(text)) and _is_front_matter(front[2]):
        text = text[front.end() :]
        if title := _TITLE.search(front[2]):
            builder.title = re.sub(r"""^(["'])(.*)\1$""", r"\2", " ".join(title[1].split()))
    add_html(builder, to_html(file.name, text))
    return builder.build()


def _is_front_matter(text: str) -> bool:
    lines = (line for line in text.split("\n") if line.strip() and not line.startswith("#"))
    return bool(_SETTING.match(next(lines, "")))


def to_html(name: str, text: str) -> str:
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING})
    parser.enable(["table", "strikethrough"]).use(keep_maths)
    parser.add_render_rule("math_inline", _maths)
    parser.add_render_rule("math_block", _maths)
    # Our HTML reader judges addresses. This one would leave an SVG's source in the text.
    is_allowed = parser.validateLink
    parser.validateLink = lambda url: url.startswith("data:image/") or is_allowed(url)  # type: ignore[method-assign]
    # The parser would walk a picture's megabytes one character at a time.
    pixels: list[str] = []
    text = _PIXELS.sub(lambda found: _set_aside(found[0], pixels), text)
    interrupts: Any = {"alt": ["paragraph", "reference", "blockquote"]}
    parser.block.ruler.at("html_block", _html_block, interrupts)
    parser.block.ruler.before("fence", "speaker_notes", speaker_notes, interrupts)
    parser.add_render_rule("html_inline", _inline_html)
    # A footnote's text would be taken for the address of a link, and dropped.
    text = re.sub(r"(?m)^\[\^([^\]\s]{1,40})\]:", r"\n[^\1]\\:", text)
    # Where each tag is closed for the last time.
    env = {"closed": {(end[1] or "!--").lower(): end.start() for end in _TAG_END.finditer(text)}}
    tokens = parser.parse(text, env)
    # The parser drops what lies deeper, without a word.
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):
        raise refusals.too_deep(name)
    html = parser.renderer.render(tokens, parser.options, env)
    # A picture that is defined once and shown many times must not multiply the text.
    if (
        sum(len(_taken_back(found, pixels)) for found in _SET_ASIDE.finditer(html))
        > _MAX_PIXEL_TEXT
    ):
        raise refusals.too_large(name, f"{_MAX_PIXEL_TEXT // 2**20} MB")
    return _SET_ASIDE.sub(lambda found: _taken_back(found, pixels), html)


def _set_aside(text: str, pixels: list[str]) -> str:
    pixels.append(text)
    return f"SetAside{len(pixels) - 1}="


def _taken_back(found: re.Match[str], pixels: list[str]) -> str:
    return pixels[int(found[1])] if int(found[1]) < len(pixels) else found[0]


def _maths(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    tag = "pre" if tokens[index].block else "span"
    return f"<{tag} data-maths>{escape(tokens[index].content)}</{tag}>"


def _html_block(state: StateBlock, line: int, last_line: int, silent: bool) -> bool:
    """A line that starts with a blank to fill in, or with a tag that never ends, is prose."""
    start = state.bMarks[line] + state.tShift[line]
    if tag := _TAG.match(state.src, start):
        name = tag[1].lower()
        if name in _SWALLOWING and state.env["closed"].get(name, -1) < start:
            return False
        if name not in _KNOWN_TAGS and name != "!--":
            return False
    return html_block(state, line, last_line, silent)


def _inline_html(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """People write <your name> as a blank, and "the <title> tag" as a word. Neither is a tag."""
    content = tokens[index].content
    tag = _TAG.match(content)
    name = tag[1].lower() if tag else ""
    if name == "!--":
        return content
    needs_no_end = name in empty_tags or name in ("p", "li")
    is_bare = content.lower() == f"<{name}>" and not (needs_no_end or name in env["closed"])
    return escape(content) if is_bare or name in _SWALLOWING or name not in _KNOWN_TAGS else content
