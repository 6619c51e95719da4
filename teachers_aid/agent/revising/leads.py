"""What a passage stands under, and takes its meaning from."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property

from teachers_aid.agent.revising.changes import sentences
from teachers_aid.agent.revising.editions import Block, Edition, blocks_of, words_of
from teachers_aid.outline.text import fingerprint, unlabelled
from teachers_aid.reading import Passage
from teachers_aid.reading.headings.numbers import without_number

_UNTITLED_SLIDE = re.compile(r"Slide \d+")


class Leads:
    def __init__(self, edition: Edition) -> None:
        self.edition = edition

    def of(self, passage: Passage | None) -> tuple[Block, ...]:
        """A row's header, or an item's outer items, after the sentence that opens their list."""
        return self._by_passage.get(passage, ())

    def headings_of(self, passage: Passage | None) -> tuple[Block, ...]:
        """The two nearest, less their numbers and the file's title."""
        return self._headings.get(passage.location.headings, ()) if passage else ()

    def has(self, lead: Block) -> bool:
        """Whether these words are over some passage here."""
        return lead.words in self._words

    def says(self, lead: Block) -> bool:
        """Whether they are here at all, as another format may not show that they lead."""
        is_heading = lead.passage is None
        words = words_of(blocks_of("", "", lead.text)) if is_heading else lead.words
        return self.has(lead) or self.edition.holds(words)

    @cached_property
    def _words(self) -> set[str]:
        chains = (*self._by_passage.values(), *self._headings.values())
        return {lead.words for chain in chains for lead in chain}

    @cached_property
    def _by_passage(self) -> dict[Passage | None, tuple[Block, ...]]:
        found: dict[Passage | None, tuple[Block, ...]] = {}
        # Each with its indent. What opens a list or a table is further out than any item.
        chain: list[tuple[int, Block]] = []
        headings = None
        for block in self.edition.blocks:
            passage = block.passage
            assert passage
            is_item = passage.kind == "list_item"
            indent = len(passage.text) - len(passage.text.lstrip()) if is_item else -1
            if passage.location.headings != headings:
                chain, headings = [], passage.location.headings
            if passage.kind == "table_header":
                chain = [(-2, lead) for at, lead in chain if at == -1 and announces(lead)]
            elif passage.kind != "table_row":
                chain = [each for each in chain if is_item and each[0] < indent]
            found[passage] = tuple(lead for _, lead in chain)
            if passage.kind == "table_header":
                chain.append((-1, block))
            elif is_item or announces(block) or _is_one_sentence(block):
                chain.append((indent, block))
        last = {lead: _last_sentence(lead) for lead in {b for each in found.values() for b in each}}
        return {passage: tuple(map(last.__getitem__, each)) for passage, each in found.items()}

    @cached_property
    def _headings(self) -> dict[tuple[str, ...], tuple[Block, ...]]:
        paths = {each.passage.location.headings for each in self.edition.blocks if each.passage}
        has_title = len({path[0] for path in paths if path}) == 1
        names = {path: map(without_number, _titled(path[has_title:])[-2:]) for path in paths}
        return {
            path: tuple(Block("", "", name, fingerprint(name).casefold()) for name in own if name)
            for path, own in names.items()
        }


def announces(lead: Block) -> bool:
    """It plainly says what follows. Another may only happen to come before a list."""
    is_header = bool(lead.passage and lead.passage.kind == "table_header")
    return is_header or lead.text.rstrip("*_").endswith((":", "："))


def _titled(headings: tuple[str, ...]) -> list[str]:
    return [each for each in headings if not _UNTITLED_SLIDE.fullmatch(each)]


def _is_one_sentence(block: Block) -> bool:
    is_paragraph = block.passage and block.passage.kind == "paragraph"
    return bool(is_paragraph) and len(_sentences(block)) == 1


def _last_sentence(block: Block) -> Block:
    """The same wherever its paragraph starts."""
    own = [] if block.text.startswith("|") else _sentences(block)
    return replace(block, text=own[-1], words=fingerprint(own[-1])) if own[1:] else block


def _sentences(block: Block) -> list[str]:
    assert block.passage
    return sentences(unlabelled(replace(block.passage, text=block.text)))
