"""Links that lead nowhere outside their file, and those between the lessons of a course."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Mapping
from urllib.parse import quote

from teachers_aid.text.markdown import ESCAPE, LINK

# With a lesson's key in its outline, it stands for the address that the lesson has yet to get.
TO_LESSON = "#lesson-"

_CODE = r"(?ms:^ *(?P<fence>`{3,}|~{3,}).*?(?:^ *(?P=fence)|\Z))|`[^`\n]+`|\\."
_LINK_OR_CODE = re.compile(rf"{_CODE}|(?P<picture>!)?(?:{LINK.pattern})")
_ABSOLUTE = re.compile(r"(?!file:)[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)
_KEY = rf"{TO_LESSON}(?P<key>l\d+)"
_IN_HTML = re.compile(
    rf'(?P<start><a\b[^<>]*?href="){_KEY}(?P<end>"[^<>]*>(?P<words>.*?)</a>)', re.S
)
_UNQUOTED = "/:?#&=%"
_IN_TEXT = re.compile(rf" \({_KEY}\)")


def with_local_links(markdown: str, address_for: Callable[[str], str]) -> str:
    """Each link to a place in the file, or to another file, readdressed or else left as words."""
    if "](" not in markdown:
        return markdown

    def readdressed(link: re.Match[str]) -> str:
        if link["target"] is None or link["picture"]:
            return link[0]
        address = ESCAPE.sub(r"\1", link["target"].partition(' "')[0].strip("<> "))
        if _ABSOLUTE.match(address):
            return link[0]
        new = address_for(address)
        return f"[{link['words']}]({new})" if new else link["words"]

    return _LINK_OR_CODE.sub(readdressed, markdown)


def with_lesson_addresses(stored: str, address_of: Callable[[str], str]) -> str:
    """Markdown, HTML or plain text, with an address for each lesson's key, or without the link."""

    def in_html(link: re.Match[str]) -> str:
        new = address_of(link["key"])
        return link["start"] + html.escape(new) + link["end"] if new else link["words"]

    def in_markdown(link: re.Match[str]) -> str:
        if not re.fullmatch(_KEY, link["target"] or ""):
            return link[0]
        new = address_of(link["target"].removeprefix(TO_LESSON))
        return f"[{link['words']}]({quote(new, safe=_UNQUOTED)})" if new else link["words"]

    return _IN_TEXT.sub("", LINK.sub(in_markdown, _IN_HTML.sub(in_html, stored)))


def with_lesson_keys(stored: str, keys: Mapping[str, str]) -> str:
    """The inverse of with_lesson_addresses(), given each lesson's key by its address."""
    for address, key in keys.items():
        stored = stored.replace(f'href="{html.escape(address)}"', f'href="{TO_LESSON}{key}"')
        stored = stored.replace(f"]({quote(address, safe=_UNQUOTED)})", f"]({TO_LESSON}{key})")
    return stored
