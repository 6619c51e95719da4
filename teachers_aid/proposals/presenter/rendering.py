"""Text from a file or a model as HTML in which nothing runs, and only our pictures load."""

from __future__ import annotations

import html
import re
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from django.urls import reverse
from django.utils.html import conditional_escape, format_html, linebreaks
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from teachers_aid import markup
from teachers_aid.pictures import links
from teachers_aid.proposals.review.sources import Context
from teachers_aid.reading.document import join_passages

if TYPE_CHECKING:
    from nh3 import Cleaner

# These read the sanitiser's output, in which every attribute is in double quotes.
_IMAGE = re.compile(r'<img((?: [\w-]+="[^"]*")*)>')
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_PICTURE_PATH = re.compile(r"(?:/[\w%.~-]+)+/pictures/[0-9a-f]{32}/")
_KEY = re.compile(rf" {links.SCHEME}:[0-9a-f]{{32}}\b")
_LINK = re.compile(r'<a((?: [\w-]+="[^"]*")*)>')
_LINE_LABEL = re.compile(r"\s*(?:(?:[-*+>]|\d+[.)]|#+) +)*")
# A comment, or a link's definition.
_UNRENDERED = re.compile(r"<!--|^[ >]*\[[^\[\]]+\]:", re.MULTILINE)
# Characters that Unicode keeps for a program's own use.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"


def rich(text: str, kind: str | None = None, proposal_id: int | None = None) -> SafeString:
    """As a site that renders this kind of markup would show it. The default is Markdown."""
    if kind == "text":
        return mark_safe(linebreaks(text, autoescape=True))
    return _finish(markup.safe_html(text) if kind == "html" else markup.to_html(text), proposal_id)


def with_pictures(text: str, proposal_id: int) -> SafeString:
    """Plain text, or its diff, with each picture in the place of its link."""

    def show(link: re.Match[str]) -> str:
        if "<" in link["description"]:  # A diff parts it.
            return link[0]
        return _picture(link["key"], html.unescape(link["description"]), proposal_id)

    return mark_safe(links.PICTURE_LINK.sub(show, conditional_escape(text)))


def hides_words(text: str, kind: str | None) -> bool:
    """Whether rich() leaves out words that the site would store, and might show."""
    return kind != "text" and bool(_UNRENDERED.search(text))


def readable(text: str, kind: str | None) -> str:
    """For comparing two versions: without tags, but with every address."""
    if kind != "html":
        return text
    shown = _IMAGE.sub(partial(_describe_image, with_key=True), markup.safe_html(text))
    return markup.html_to_plain(_LINK.sub(lambda a: f"[{_attributes(a).get('href', '')}] ", shown))


def without_keys(text: str) -> str:
    """What readable() gave, less the keys of our pictures, which say nothing to a person."""
    described = links.exchanged(text, lambda each: each.placeholder if each.key else each.markup)
    return _KEY.sub("", described)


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


def _finish(sanitised: str, proposal_id: int | None = None) -> SafeString:
    """Our pictures load from the proposal's own address. Any other is only described."""

    def show(image: re.Match[str]) -> str:
        values = _attributes(image)
        if proposal_id is None or not (key := links.key_in(values.get("src", ""))):
            return _describe_image(image)
        return _picture(key, html.unescape(values.get("alt", "")), proposal_id)

    # The sanitiser has the last word, whatever the substitutions did.
    return mark_safe(_cleaner().clean(_IMAGE.sub(show, sanitised)))


def _picture(key: str, description: str, proposal_id: int) -> str:
    return links.as_html(description, reverse("teachers_aid:picture", args=[proposal_id, key]))


def _describe_image(image: re.Match[str], with_key: bool = False) -> str:
    values = {name: html.unescape(value) for name, value in _attributes(image).items()}
    address = values.get("src", "")[:200]
    address = address if with_key or not links.key_in(address) else ""
    about = " ".join(filter(None, (values.get("alt"), address)))
    return format_html('<span class="picture">{}</span>', _("Picture: %s") % about)


def _only_our_pictures(tag: str, name: str, value: str) -> str | None:
    return value if name != "src" or _PICTURE_PATH.fullmatch(value) else None


def _attributes(tag: re.Match[str]) -> dict[str, str]:
    return dict(_ATTRIBUTE.findall(tag[1]))


@cache
def _cleaner() -> Cleaner:
    import nh3

    # Nothing that a screen reader would take for a part of our page.
    unwanted = {"area", "map", "nav", "header", "footer", "aside", "article"}
    return nh3.Cleaner(
        tags=nh3.ALLOWED_TAGS - unwanted,
        attribute_filter=_only_our_pictures,
        allowed_classes={"span": {"picture"}},
        set_tag_attribute_values={
            "a": {"target": "_blank"},
            **{tag: {"dir": "auto"} for tag in ("blockquote", "ol", "table", "ul")},
        },
    )
