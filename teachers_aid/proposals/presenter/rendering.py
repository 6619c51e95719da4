"""Text from a file or a model as HTML in which nothing runs and nothing loads."""

from __future__ import annotations

import html
import re
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from django.utils.html import format_html, linebreaks
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from teachers_aid import markup
from teachers_aid.proposals.review.sources import Context
from teachers_aid.reading.document import join_passages

if TYPE_CHECKING:
    from nh3 import Cleaner

# These read the sanitiser's output, in which every attribute is in double quotes.
_IMAGE = re.compile(r'<img((?: [\w-]+="[^"]*")*)>')
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_LINK = re.compile(r'<a((?: [\w-]+="[^"]*")*)>')
_LINE_LABEL = re.compile(r"\s*(?:(?:[-*+>]|\d+[.)]|#+) +)*")
# A comment, or a link's definition.
_UNRENDERED = re.compile(r"<!--|^[ >]*\[[^\[\]]+\]:", re.MULTILINE)
# Characters that Unicode keeps for a program's own use.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"


def rich(text: str, kind: str | None = None) -> SafeString:
    """As a site that renders this kind of markup would show it. The default is Markdown."""
    if kind == "text":
        return mark_safe(linebreaks(text, autoescape=True))
    return _finish(markup.safe_html(text) if kind == "html" else markup.to_html(text))


def hides_words(text: str, kind: str | None) -> bool:
    """Whether rich() leaves out words that the site would store, and might show."""
    return kind != "text" and bool(_UNRENDERED.search(text))


def readable(text: str, kind: str | None) -> str:
    """For comparing two versions: without tags, but with every address."""
    if kind != "html":
        return text
    shown = _IMAGE.sub(_describe_image, markup.safe_html(text))
    return markup.html_to_plain(_LINK.sub(lambda a: f"[{_attributes(a).get('href', '')}] ", shown))


def in_context(context: Context, quote: str) -> SafeString:
    """The source's own text, with the quote marked."""
    passage = context.passage
    if quote and passage.kind != "code":
        start = passage.text.index(quote)
        passage = replace(passage, text=_marked(passage.text, start, start + len(quote)))
    shown = markup.to_html(join_passages([*context.before, passage, *context.after]))
    return _finish(shown.replace(_OPEN, "<mark>").replace(_CLOSE, "</mark>"))


def _marked(text: str, start: int, end: int) -> str:
    """A mark stays inside a list's label and a table's cells, or it would break them."""
    if text.startswith("|"):
        cells = re.sub(r"[^|\n]*\w[^|\n]*", rf"{_OPEN}\g<0>{_CLOSE}", text[start:end][:2_000])
        return text[:start] + cells + text[start:end][2_000:] + text[end:]
    label = _LINE_LABEL.match(text)
    start = min(max(start, label.end() if label else 0), end)
    return f"{text[:start]}{_OPEN}{text[start:end]}{_CLOSE}{text[end:]}"


def _finish(sanitised: str) -> SafeString:
    # The sanitiser has the last word, whatever the substitutions did.
    return mark_safe(_cleaner().clean(_IMAGE.sub(_describe_image, sanitised)))


def _describe_image(image: re.Match[str]) -> str:
    values = {name: html.unescape(value) for name, value in _attributes(image).items()}
    about = " ".join(filter(None, (values.get("alt"), values.get("src", "")[:200])))
    return format_html('<span class="picture">{}</span>', _("Picture: %s") % about)


def _attributes(tag: re.Match[str]) -> dict[str, str]:
    return dict(_ATTRIBUTE.findall(tag[1]))


@cache
def _cleaner() -> Cleaner:
    import nh3

    # Neither what loads a picture, nor what a screen reader would take for a part of our page.
    unwanted = {"img", "area", "map", "nav", "header", "footer", "aside", "article"}
    return nh3.Cleaner(
        tags=nh3.ALLOWED_TAGS - unwanted,
        allowed_classes={"span": {"picture"}},
        set_tag_attribute_values={
            "a": {"target": "_blank"},
            **{tag: {"dir": "auto"} for tag in ("blockquote", "ol", "table", "ul")},
        },
    )
