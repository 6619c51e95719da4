"""The versions of a course's source, and whether a text still stands in the newest."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate

from teachers_aid.outline import Outline
from teachers_aid.outline.parts import Sources
from teachers_aid.outline.text import passage_fingerprint
from teachers_aid.reading import Passage
from teachers_aid.reading.document import Location, PassageKind
from teachers_aid.text.search import WordIndex

_BLOCK = re.compile(r"(?ms)^ *(`{3,}|~{3,}).*?^ *\1 *$|\S.*?(?=\n\n|\Z)")
# Of their words, how many an old and a new passage share if one became the other.
_ALIKE = 0.4
_CANDIDATES = 5


@dataclass(frozen=True, eq=False)
class Block:
    """A paragraph, a list item or a table row, with the words that it is compared by."""

    source: str
    location: str
    text: str
    words: str
    # None for one that is known only from a row's basis.
    passage: Passage | None = None


def blocks_of(source: str, location: str, text: str, passage: Passage | None = None) -> list[Block]:
    """From the text alone, as a basis has nothing more."""
    at, blocks = Location(tuple(location.split(" > "))), []
    for found in _BLOCK.finditer(text):
        kind: PassageKind = "table_row" if found[0].startswith("|") else "list_item"
        if words := passage_fingerprint(Passage(found[0], at, "code" if found[1] else kind)):
            blocks.append(Block(source, location, found[0], words, passage))
    return blocks


def blocks_in(passages: Iterable[tuple[str, Passage]]) -> list[Block]:
    return [
        block
        for source, passage in passages
        for block in blocks_of(source, str(passage.location), passage.text, passage)
    ]


def words_of(blocks: Iterable[Block]) -> str:
    """The same wherever the paragraphs break."""
    return " ".join(block.words for block in blocks)


class Edition:
    def __init__(self, outline: Outline | None) -> None:
        """Without an outline, it is empty."""
        self.outline = outline or Outline("", Sources(()))

    @cached_property
    def blocks(self) -> list[Block]:
        documents = self.outline.documents
        passages = ((each.name, passage) for each in documents for passage in each.passages())
        return blocks_in(pair for pair in passages if pair[1].kind != "margin")

    @cached_property
    def by_words(self) -> dict[str, list[Block]]:
        found = defaultdict(list)
        for block in self.blocks:
            found[block.words].append(block)
        return dict(found)

    @cached_property
    def places(self) -> dict[Block, int]:
        return {block: at for at, block in enumerate(self.blocks)}

    @cached_property
    def _stream(self) -> str:
        return f" {words_of(self.blocks)} "

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(len(block.words) + 1 for block in self.blocks))

    def holds(self, words: str) -> bool:
        return words in self.by_words or f" {words} " in self._stream

    def count(self, words: str) -> int:
        return self._stream.count(f" {words} ")

    def covering(self, words: str) -> list[Block]:
        """The blocks over which these words first run."""
        start = self._stream.find(f" {words} ") if words else -1
        first, last = (bisect_right(self._ends, at) for at in (start, start + len(words)))
        return self.blocks[first : last + 1] if start >= 0 else []


class Comparison:
    """An earlier edition beside the new one."""

    def __init__(self, then: Edition, now: Edition) -> None:
        self.then, self.now = then, now

    def standing(self, block: Block) -> list[Block]:
        """Where the new edition has this very text, however it is broken up. Else nothing."""
        twins = self.now.by_words.get(block.words, [])
        here = [twin for twin in twins if twin.location == block.location]
        had = self.then.by_words.get(block.words, [])
        # Where the words stood twice and now stand once, the place tells which one changed.
        if here or (twins and len(twins) >= len(had)):
            return (here or twins)[:1]
        around = self.now.covering(block.words)
        is_whole = around and self.now.count(block.words) >= self.then.count(block.words)
        # A sentence that was added to the paragraph may be an exception to its rule.
        return around if is_whole and self.then.holds(words_of(around)) else []

    def successor(self, block: Block, quote: str = "") -> Block | None:
        """What a block that no longer stands has become."""
        likeliest = self._index.best(block.text, _CANDIDATES)
        here = [each for each in self.fresh if each.location == block.location]
        candidates = [*(self.fresh[at] for at in likeliest), *here[:_CANDIDATES]]
        best = max(candidates, key=lambda each: _likeness(block, each), default=None)
        if best and _likeness(block, best) >= _ALIKE:
            return best
        quoted = words_of(blocks_of("", block.location, quote))
        return next((each for each in self.fresh if quoted and quoted in each.words), None)

    @cached_property
    def fresh(self) -> list[Block]:
        """What the new edition says and the earlier one did not."""
        return list(_unmatched(self.now.blocks, Comparison(self.now, self.then)))

    @cached_property
    def gone(self) -> list[Block]:
        return list(_unmatched(self.then.blocks, self))

    @cached_property
    def _index(self) -> WordIndex[int]:
        return WordIndex(enumerate(block.text for block in self.fresh))


def _unmatched(blocks: Sequence[Block], comparison: Comparison) -> Iterator[Block]:
    own = Counter(block.words for block in blocks)
    for block in blocks:
        is_plainly_there = len(comparison.now.by_words.get(block.words, ())) >= own[block.words]
        if not (is_plainly_there or comparison.standing(block)):
            yield block


def _likeness(old: Block, new: Block) -> float:
    """Of two table rows or list items that are equally alike, the one in the same place wins."""
    ratio = SequenceMatcher(None, old.words.split(), new.words.split(), autojunk=False).ratio()
    return ratio + (old.location == new.location) / 10
