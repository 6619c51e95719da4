"""Keeps text as text, whichever way the host renders a field."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from teachers_aid.pictures import links
from teachers_aid.text.maths import keep_maths

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token
    from markdown_it.tree import SyntaxTreeNode
    from nh3 import Cleaner

_ACTIVE_TAG = re.compile(
    r"<(?:\w+:)?(?:script|iframe|frame|object|embed|applet|style|link|meta|base|form|svg|math)"
    r"(?![^\s/>])",
    re.IGNORECASE,
)
_ANY_TAG = re.compile(r"<[a-zA-Z]")
_HANDLER = re.compile(
    r"""[\s/"'`]on(?!line\b|set\b|site\b|board|going|ion|ward)[a-z]{3,30}\s*=""", re.IGNORECASE
)
_SCHEME = re.compile(r"(?:java|vb)script:|data:(?:text/html|image/svg|application/xhtml)")
# Browsers ignore control codes inside an address, and Markdown ignores the backslash.
_IGNORED_IN_LINKS = re.compile(r"[\x00-\x1f\\]+")
# No character has a number this long, and Python refuses to read one that is long enough.
_LONG_NUMBER = re.compile(r"(?<=&#)0*(\d{1,8})\d*")
_TAG_START = re.compile(r"<(?:/?([a-zA-Z][^\s/>]{0,20})|[!?])")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_FENCE = r"[ >]*(?:```|~~~)"
_CODE = re.compile(rf"(^{_FENCE}(?s:.*?)(?:^{_FENCE}|\Z)|`[^`\n]+`)", re.MULTILINE)
# Only what Markdown would act on, so that ordinary sentences are stored unchanged.
_MARKS = re.compile(
    r"""\\(?=[!-/:-@\[-`{-~]) | <(?=[a-zA-Z/!?]) | &(?=\#?\w+;) | \](?=[(:]) | ~(?=~)
    | (?<![ ])\* | \*(?![ ]) | (?<![^\W_])_ | _(?![^\W_])
    | ^> | ^[#+-](?=[#-]*(?:[ ]|$))
    | (?:(?<=^\d)|(?<=^\d\d)|(?<=^\d{3})|(?<=^\d{4}))[.)](?=[ ]|$)""",
    re.MULTILINE | re.VERBOSE,
)
_ENTITIES = {"<": "&lt;", "&": "&amp;"}
_ESCAPES = re.compile(r"\\([!-/:-@\[-`{-~])|&lt;|&amp;")
# Nothing in such a sample can start or end a tag, an attribute or a link.
_SEALED = re.compile(r"""<code>[^<>"'`=\[\]]*</code>""")
_UNSEALED = re.compile(r"[`=\[\]*_\\~|$]")
_LINK = re.compile(
    r"""!?\[([^\[\]\n]*)\]\(<?((?:https?://|mailto:|www\.)(?:[^\s()<>]|\([^\s()]*\))+)>?"""
    r"""(?: +"[^"\n]*")?\)"""
)
_HTML_START = re.compile(
    r"\s*<(?:p|h[1-6]|ul|ol|dl|div|pre|table|blockquote|hr|figure|section|article)[\s/>]"
)


def could_run(text: str) -> bool:
    """Whether a page that took this for HTML or Markdown might run a script."""
    if "<" in text:
        tag = _ANY_TAG.search(text)
        if tag and (_ACTIVE_TAG.search(text) or _HANDLER.search(text, tag.end())):
            return True
    if ":" not in text and "&" not in text:
        return False
    decoded = html.unescape(_LONG_NUMBER.sub(r"\1", _SEALED.sub("<code>", text)))
    *before, rest = _SCHEME.split(_IGNORED_IN_LINKS.sub("", decoded).lower())
    if before and not before[0].strip() and re.match(r"\S|.*\w\(", rest):
        return True
    # Only where a link can start, so that "JavaScript: the basics" is a fine title.
    starts = ("".join(part.split()).rstrip("\"'`>") for part in before)
    return any(start.endswith(("](", "]:", "=", "<")) for start in starts)


def safe_html(text: str) -> str:
    """A tag that is not allowed stays as text: in "<surname>_<date>.pdf" it is no tag at all."""
    allowed = _allowed_tags()

    def escape(tag: re.Match[str]) -> str:
        return (
            tag[0]
            if (tag[1] or "").lower() in allowed
            else f"&lt;{tag[0][1:].replace('<', '&lt;')}"
        )

    return _cleaner().clean(_TAG_START.sub(escape, _COMMENT.sub("", text)))


def to_html(text: str) -> str:
    """Sanitised HTML from Markdown or HTML. Converting the result again changes nothing."""
    if not is_html(text):
        text = _markdown().render(text)
    converted = safe_html(text).strip()
    return converted if not converted or is_html(converted) else f"<div>{converted}</div>"


def safe_markdown(text: str) -> str:
    """Markdown that runs nothing in a renderer that lets HTML through. Code is left as it is."""
    if not could_run(text):
        return text
    spared = _in_prose(text, lambda prose: _defuse(prose) if could_run(prose) else prose)
    # What looks like code may not be: inside a tag, say. The parser has the last word.
    return _defuse(text) if _runs_when_rendered(spared) else spared


def seal_samples(text: str) -> str:
    """Markdown whose code samples show, and do not run, even on a page that takes it for HTML."""
    if not could_run(text):
        return text
    pieces = _CODE.split(text)
    pieces[::2] = (re.sub(r"(?<!\\)\\<", "&lt;", prose) for prose in pieces[::2])
    pieces[1::2] = map(_sealed, pieces[1::2])
    return "".join(pieces)


def links_to_plain(text: str) -> str:
    """Only the links, since in text that is not Markdown a star is a star."""
    return _in_prose(text, lambda prose: _LINK.sub(lambda m: _linked(m[1], m[2]), prose))


def plain_to_html(text: str) -> str:
    return links.around_pictures(
        text,
        lambda words: html.escape(words, quote=False).replace("\n", "<br>"),
        lambda picture: links.as_html(picture.description, picture.address),
    )


def plain_to_markdown(text: str) -> str:
    """Markdown that shows this text as typed: `__init__` is not bold. Code stays code."""

    def escape(prose: str) -> str:
        return _MARKS.sub(lambda mark: _ENTITIES.get(mark[0], f"\\{mark[0]}"), prose)

    return links.around_pictures(text, lambda words: _in_prose(words, escape), _as_link)


def unescape_markdown(text: str) -> str:
    """The inverse of plain_to_markdown()."""
    return _in_prose(text, lambda prose: _ESCAPES.sub(lambda m: m[1] or html.unescape(m[0]), prose))


def html_to_plain(text: str) -> str:
    import nh3

    text = links.around_pictures(text, str, lambda picture: html.escape(_as_link(picture)))
    # Or x² would read as x2.
    text = re.sub(r"(?i)<su(?:(p)|b)(?=[\s>])", lambda tag: "_^"[bool(tag[1])] + tag[0], text)
    spaced = re.sub(r"(?i)<(?=br|/p>|/li>|/h[1-6]>|/t[dh]>|/div>)", "\n<", text)
    return html.unescape(nh3.clean(spaced, tags=set())).strip()


def markdown_to_plain(text: str) -> str:
    """For a host that shows text as it is: lists keep their labels, links their addresses."""
    from markdown_it.tree import SyntaxTreeNode

    return _plain(SyntaxTreeNode(_markdown().parse(text))).strip()


def _plain(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    if node.type == "html_inline":
        return {"<sup>": "^", "<sub>": "_", "<br>": " "}.get(node.content, "")
    if node.type == "html_block":
        return html_to_plain(node.content)
    if not node.children:
        return "" if node.is_root or node.is_nested else node.content.rstrip("\n")
    parts = [_plain(child) for child in node.children]
    if node.type == "link":
        return _linked("".join(parts), str(node.attrs["href"]))
    if node.type == "list_item":
        return f"{node.info}{node.markup} " + "\n".join(parts).replace("\n", "\n  ")
    return _SEPARATORS.get(node.type, "").join(parts)


_SEPARATORS = {
    **dict.fromkeys(("root", "blockquote"), "\n\n"),
    **dict.fromkeys(("bullet_list", "ordered_list", "table", "thead", "tbody"), "\n"),
    "tr": " | ",
}


def _as_link(picture: links.Shown) -> str:
    is_link = links.PICTURE_LINK.fullmatch(picture.markup) and "<" not in picture.markup
    return picture.markup if is_link else links.as_markdown(picture.description, picture.address)


def _linked(words: str, address: str) -> str:
    if words in ("", address.removeprefix("mailto:")):
        return words or address
    return f"{words} ({address})"


def _sealed(code: str) -> str:
    """As HTML, which Markdown lets through: inside a fence, an entity would show as typed."""

    def escape(sample: str) -> str:
        return _UNSEALED.sub(lambda mark: f"&#{ord(mark[0])};", html.escape(sample))

    # Every sample with a tag, as one may end what another starts.
    if not (could_run(code) or "<" in code):
        return code
    opening, newline, rest = code.partition("\n")
    if not newline:
        return f"<code>{escape(code.strip('`'))}</code>"
    indent = opening[: len(opening) - len(opening.lstrip(" >"))]
    lines = re.sub(rf"(?m)^{_FENCE}\Z", "", rest).removesuffix("\n").split("\n")
    # On one line, so that it stays inside a list item without gaining its indent.
    sample = "&#10;".join(escape(line.removeprefix(indent)) for line in lines)
    return f"{indent}<pre><code>{sample}</code></pre>"


def _in_prose(text: str, change: Callable[[str], str]) -> str:
    pieces = _CODE.split(text)
    pieces[::2] = map(change, pieces[::2])
    return "".join(pieces)


def is_html(text: str) -> bool:
    return bool(_HTML_START.match(text)) and text.rstrip().endswith(">")


def _defuse(text: str) -> str:
    inert = re.sub(r"\\?<", "&lt;", text)
    return re.sub(r"\](?=[(:])", "] ", inert) if could_run(inert) else inert


def _runs_when_rendered(text: str) -> bool:
    # Not every renderer honours a backslash before "<".
    for token in _markdown(careless=True).parse(text.replace("\\<", "<")):
        for part in token.children or [token]:
            address = part.attrs.get("href") or part.attrs.get("src") or ""
            raw = part.content if part.type.startswith("html_") else f'="{address}'
            if could_run(raw):
                return True
    return False


@cache
def _markdown(careless: bool = False) -> MarkdownIt:
    """A careless renderer takes any link, and reads tags and links inside a formula too."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    if careless:
        parser.validateLink = lambda url: True  # type: ignore[method-assign]
        return parser
    parser.add_render_rule("math_inline", _formula)
    parser.add_render_rule("math_block", _formula)
    return parser.use(keep_maths)


def _formula(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    """As typed, for the site's own maths renderer."""
    formula = html.escape(tokens[index].content, quote=False)
    return f"<p>{formula}</p>\n" if tokens[index].block else formula


@cache
def _cleaner() -> Cleaner:
    import nh3

    return nh3.Cleaner(
        _allowed_tags(),
        attributes={**nh3.ALLOWED_ATTRIBUTES, "code": {"class"}},
        url_schemes={*nh3.ALLOWED_URL_SCHEMES, links.SCHEME},
    )


@cache
def _allowed_tags() -> set[str]:
    import nh3

    return {*nh3.ALLOWED_TAGS, "section", "tfoot"} - {"bdo"}  # It overrides the direction.
