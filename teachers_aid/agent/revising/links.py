"""Carries the source's links into a lesson whose words stay as they are."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from urllib.parse import unquote

from teachers_aid.agent.revising.editions import Block
from teachers_aid.text.markdown import ESCAPE, LINK, plain

_Link = tuple[str, str]
# A link, code or a tag, in which no link can be put.
_TAKEN = (
    rf"(?s:<a\b.*?</a>|```.*?```)|`[^`]*`|<[^<>]*>|{re.sub(r'[?]P<[a-z]+>', '?:', LINK.pattern)}"
)


def differing_links(then: Sequence[Block], now: Sequence[Block]) -> Iterator[tuple[Block, Block]]:
    """The blocks that have the same words in both, and other links."""
    waiting: dict[str, list[Block]] = {}
    for block in reversed(now):
        waiting.setdefault(block.words, []).append(block)
    for old in then:
        if waiting.get(old.words):
            new = waiting[old.words].pop()
            if any(_link_changes(old, new)):
                yield old, new


def relinked(text: str, old: Block, new: Block, markup: str | None) -> str | None:
    """The stored text with the new block's links, or None where it has no words for one."""
    moved, added, removed = _link_changes(old, new)
    text = readdressed(text, moved)
    for _, address in removed:
        text = _unlinked(text, address)
    for words, address in added:
        if address in html.unescape(text):
            continue
        spelled = html.escape(words, quote=False) if markup == "html" else words
        pattern = rf"{_TAKEN}|(?P<words>(?<!\w){re.escape(spelled)}(?!\w))".replace("\\ ", r"\s+")
        found = next((each for each in re.finditer(pattern, text) if each["words"]), None)
        if found is None:
            return None
        text = text[: found.start()] + _link(found[0], address, markup) + text[found.end() :]
    return text


def readdressed(text: str, links: dict[str, str]) -> str:
    if not links:
        return text
    spellings = {html.escape(old): html.escape(new) for old, new in links.items()} | links
    addresses = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    # Not where the old address is only the start of a longer one.
    return re.sub(rf"(?:{addresses})(?![\w/=&#%-]|[.?]\w)", lambda m: spellings[m[0]], text)


def addresses(markdown: str) -> list[str]:
    return [address for _, address in _links(markdown)]


def _link_changes(old: Block, new: Block) -> tuple[dict[str, str], list[_Link], list[_Link]]:
    """The addresses that changed, the links that came, and those that went."""
    was, now, moved = _links(old.text), _links(new.text), {}
    for link in [link for link in was if link in now]:
        if link in now:
            was.remove(link)
            now.remove(link)
    for words, address in list(was):
        is_bare = words == address
        if twin := next((n for n in now if n[0] == words or (is_bare and n[0] == n[1])), None):
            was.remove((words, address))
            now.remove(twin)
            if unquote(address) != unquote(twin[1]):
                moved[address] = twin[1]
    # Formats differ in which links they can hold.
    is_comparable = PurePath(old.source).suffix.lower() == PurePath(new.source).suffix.lower()
    return (moved, now, was) if is_comparable else (moved, [], [])


def _links(text: str) -> list[_Link]:
    """Those that lead out of the file."""
    found = []
    for link in LINK.finditer(text):
        address = link["bare"] or link["target"].partition(' "')[0].strip("<> ")
        if re.match(r"https?://|mailto:", address := ESCAPE.sub(r"\1", address)):
            found.append((address if link["bare"] else plain(link["words"]), address))
    return found


def _link(words: str, address: str, markup: str | None) -> str:
    if markup == "html":
        return f'<a href="{html.escape(address)}">{words}</a>'
    return f"{words} ({address})" if markup == "text" else f"[{words}]({address})"


def _unlinked(text: str, address: str) -> str:
    anchor = rf'<a\b[^<>]*href="{re.escape(html.escape(address))}"[^<>]*>(.*?)</a>'
    text = re.sub(anchor, r"\1", text, flags=re.S)
    text = LINK.sub(lambda m: m["words"] if m["target"] == address else m[0], text)
    return text.replace(f" ({address})", "")
