"""Lessons and questions as HTML. Nothing in it runs, and nothing comes from another site."""

import re
from collections.abc import Sequence
from typing import Any

import nh3
from django import template
from django.conf import settings
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token

from teachers_aid.text.maths import keep_maths

register = template.Library()

_FENCE = re.compile(r"^```[^`\n]*\n(.*?)\n```[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_DELIMITERS = re.compile(r"\A(?:\$\$?|\\[(\[])|(?:\$\$?|\\[)\]])\Z")
_MATHML = {
    *("math", "mi", "mn", "mo", "mtext", "mspace", "mrow", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("menclose", "mtable", "mtr", "mtd"),
}
_MATHML_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent"),
    *("linethickness", "movablelimits", "columnalign", "width", "minsize", "maxsize"),
}


@register.filter
def markdown(text: str) -> SafeString:
    return _clean(_markdown.render(text))


@register.filter
def plain(text: str) -> SafeString:
    """Text as it was typed, with its spaces and lines. Only code and formulas are set off."""
    pieces = _FENCE.split(text.replace("\r\n", "\n"))
    shown = (
        format_html('<code class="sample">{}</code>', piece)
        if index % 2
        else _plain.renderInline(piece)
        for index, piece in enumerate(pieces)
    )
    return format_html('<span class="typed" dir="auto">{}</span>', _clean("".join(shown)))


def _formula(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    """As MathML, which browsers draw by themselves."""
    source = tokens[index].content
    is_block = source.startswith(("$$", "\\[", "\\begin"))
    try:
        return convert(_DELIMITERS.sub("", source), display="block" if is_block else "inline")
    except Exception:  # The converter's errors share no base.
        return format_html("<code>{}</code>", source)


def _picture(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    token = tokens[index]
    is_ours = _is_media(str(token.attrs["src"]))
    return str(renderer.image(tokens, index, *rest)) if is_ours else escape(token.content)


def _is_media(address: str) -> bool:
    return address.startswith(settings.MEDIA_URL) and ".." not in address


def _clean(html: str) -> SafeString:
    def keep(tag: str, name: str, value: str) -> str | None:
        return None if name == "src" and not _is_media(value) else value

    cleaned = nh3.clean(
        html,
        tags=nh3.ALLOWED_TAGS | _MATHML,
        attributes=nh3.ALLOWED_ATTRIBUTES | dict.fromkeys(_MATHML, _MATHML_ATTRIBUTES),
        allowed_classes={"code": {"sample"}},
        attribute_filter=keep,
    )
    return mark_safe(cleaned)


_markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(keep_maths)
_markdown.add_render_rule("image", _picture)
_plain = MarkdownIt("zero").enable("backticks").use(keep_maths)
for _parser in (_markdown, _plain):
    _parser.add_render_rule("math_inline", _formula)
    _parser.add_render_rule("math_block", _formula)
