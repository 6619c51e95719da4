"""How a text shows a picture.

In a source, a plan and whatever a model reads, a picture's address is `picture:KEY`. Only the
host's rows have the address of its file. Since a key is a hash of the bytes, a plan's digest covers
its pictures, and a model has no address to copy or to guess.
"""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

SCHEME = "picture"
FOLDER = "teachers_aid"

_KEY = "[0-9a-f]{32}"
PICTURE_LINK = re.compile(rf"!\[(?P<description>[^\[\]]*)\]\({SCHEME}:(?P<key>{_KEY})\)")
FILE_ADDRESS = re.compile(
    rf"""(?:https?:)?/(?:[^\s"'()<>]{{0,500}}/)?"""
    rf"(?P<name>{FOLDER}/\w{{8}}/\w{{32}}-(?P<key>{_KEY})\.(?:png|jpg))"
)
# Any picture, as Markdown or as HTML, whoever put it there.
_ANY = re.compile(
    r"(?<!\\)!\[(?P<description>(?:[^\[\]\\]|\\.|\[[^\[\]]*\]){0,2000}+)\]"
    r"\(\s*<?(?P<address>(?:[^\s()<>]|\([^\s()]*\))*+)>?(?:\s+\"[^\"\n]*\")?\s*\)"
    r"""|<img\s(?:[^<>"]|"[^"]{0,1000000}+")*+>""",
    re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""\s(src|alt)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"(?<!!)\\?\[Picture(?:: (?:[^\[\]\n]|\[[^\[\]\n]*\]){0,2000}+)?\](?![(:])"
)
_CODE = re.compile(r"^ *(`{3,}|~{3,})(?s:.*?)(?:^ *\1|\Z)|`[^`\n]+`", re.MULTILINE)
# A character that Unicode keeps for a program's own use.
_GONE = "\ufddd"
_EMPTIED = re.compile(
    rf"\\?\[{_GONE}+\]\([^()]*\)|<(a|p|figure)\b[^<>]*>[\s{_GONE}]*{_GONE}\s*</\1>"
    rf"|(?<![*\w])(\*{{1,3}}){_GONE}+\2(?![*\w])"
)
_EMPTY_LINE = re.compile(
    rf"^[ >]*(?:(?:[-*+]|\d+[.)]) +)?{_GONE}[ {_GONE}]*\\?(?:\n|\Z)(?P<gap>\n)?",
    re.MULTILINE,
)


class Shown(NamedTuple):
    """A picture in a text."""

    start: int
    end: int
    markup: str
    address: str
    description: str

    @property
    def key(self) -> str:
        """Empty for a picture that is not one of ours."""
        return key_in(self.address)

    @property
    def placeholder(self) -> str:
        description = self.description if self.markup[0] == "!" else html.escape(self.description)
        return f"[Picture: {description}]" if description else "[Picture]"


def key_in(address: str) -> str:
    """Empty unless it is `picture:KEY`. A mistyped key counts, to be found unknown."""
    ours = re.fullmatch(f"{SCHEME}:([0-9A-Za-z_-]+)", address)
    return ours[1] if ours else ""


def shown_in(text: str) -> list[Shown]:
    found = []
    for match in _outside_code(_ANY, text):
        address, description = match["address"], match["description"]
        if address is None:
            said = {a[1].lower(): a[2] or a[3] or a[4] or "" for a in _ATTRIBUTE.finditer(match[0])}
            address, description = (html.unescape(said.get(name, "")) for name in ("src", "alt"))
        found.append(Shown(*match.span(), match[0], address, description))
    return found


def keys_in(value: Any) -> list[str]:
    """Of the pictures that a text shows, or any text within a list or a mapping. Each once."""
    if isinstance(value, str):
        shown = shown_in(value) if f"{SCHEME}:" in value else ()
        return list(dict.fromkeys(each.key for each in shown if each.key))
    if isinstance(value, Mapping | list | tuple):
        items = value.values() if isinstance(value, Mapping) else value
        return list(dict.fromkeys(key for item in items for key in keys_in(item)))
    return []


def exchanged(text: str, change: Callable[[Shown], str]) -> str:
    """With what `change` gives for each picture. Where that is nothing, no gap stays."""
    pieces, at = [], 0
    for each in shown_in(text):
        pieces += [text[at : each.start], change(each) or _GONE]
        at = each.end
    return _closed_up("".join([*pieces, text[at:]]))


def without_placeholders(text: str) -> str:
    pieces, at = [], 0
    for match in _outside_code(_PLACEHOLDER, text):
        pieces += [text[at : match.start()], _GONE]
        at = match.end()
    return _closed_up("".join([*pieces, text[at:]]))


def with_addresses(value: Any, address_of: Callable[[str], str]) -> Any:
    """As the host's row has it. `address_of` takes a key."""

    def change(each: Shown) -> str:
        return each.markup.replace(each.address, address_of(each.key)) if each.key else each.markup

    return in_texts(value, f"{SCHEME}:", lambda text: exchanged(text, change))


def with_keys(value: Any) -> Any:
    """The inverse of with_addresses()."""

    def change(each: Shown) -> str:
        file = FILE_ADDRESS.fullmatch(each.address)
        return each.markup.replace(file[0], f"{SCHEME}:{file['key']}") if file else each.markup

    return in_texts(value, f"/{FOLDER}/", lambda text: exchanged(text, change))


def files_in(value: Any) -> list[re.Match[str]]:
    """The FILE_ADDRESS of each file of ours that a stored value names."""
    text = str(value) if isinstance(value, str | list | dict) else ""
    return list(FILE_ADDRESS.finditer(text)) if f"/{FOLDER}/" in text else []


def in_texts(value: Any, sign: str, change: Callable[[str], str]) -> Any:
    """Changes each text within the value that has this sign in it."""
    if isinstance(value, str):
        return change(value) if sign in value else value
    if type(value) is list:
        return [in_texts(item, sign, change) for item in value]
    if type(value) is dict:
        return {name: in_texts(item, sign, change) for name, item in value.items()}
    return value


def around_pictures(text: str, words: Callable[[str], str], picture: Callable[[Shown], str]) -> str:
    """Converts a text in which our pictures are the only markup."""
    pieces, at = [], 0
    for each in shown_in(text) if f"{SCHEME}:" in text else ():
        if each.key:
            pieces += [words(text[at : each.start]), picture(each)]
            at = each.end
    return "".join([*pieces, words(text[at:])])


def as_markdown(description: str, address: str) -> str:
    """`description` is plain text."""
    words = " ".join(description.translate(str.maketrans("[]", "()", "\\`|<>*")).split())
    target = address.translate(str.maketrans({" ": "%20", "(": "%28", ")": "%29"}))
    return f"![{words}]({target})"


def as_html(description: str, address: str) -> str:
    return f'<img src="{html.escape(address)}" alt="{html.escape(description)}">'


def _outside_code(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    samples = (sample.span() for sample in _CODE.finditer(text))
    start = end = 0
    for match in pattern.finditer(text):
        while end <= match.start():
            start, end = next(samples, (len(text), len(text)))
        if match.start() < start:
            yield match


def _closed_up(text: str) -> str:
    if _GONE not in text:
        return text

    def line(match: re.Match[str]) -> str:
        # The blank line after it goes too, unless that ends a paragraph which it was part of.
        stood_alone = text[max(match.start() - 2, 0) : match.start()] in ("", "\n\n")
        return "" if stood_alone else match["gap"] or ""

    text = _EMPTIED.sub(_GONE, _EMPTIED.sub(_GONE, text))
    # A line break before it would be left as a backslash.
    text = re.sub(rf"\\\n(?={_GONE}[ {_GONE}]*(?:\n\n|\Z))", "\n", text)
    return re.sub(f"{_GONE} ?", "", _EMPTY_LINE.sub(line, text)).rstrip()
