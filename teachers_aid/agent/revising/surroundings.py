"""What changed around a passage whose own words still stand."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import zip_longest

from teachers_aid.agent.revising.changes import BlockChange, SentenceEdit
from teachers_aid.agent.revising.editions import Block, Comparison, Edition, words_of
from teachers_aid.agent.revising.leads import Leads, announces
from teachers_aid.text.markdown import plain
from teachers_aid.text.search import WordIndex
from teachers_aid.text.words import has_digit, terms

_NUMBERED = re.compile(r"\s*\d+[.)] ")
# A file without headings is one section, and not all of that bears on each passage.
_NEAR_BLOCKS = 12
# Of a question's words, weighted by rarity, the part that a passage has if it is about that.
_SHARE = 0.3
_CANDIDATES = 2


class Surroundings:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._then, self._now = comparison.then, comparison.now
        self._leads_then, self._leads_now = Leads(self._then), Leads(self._now)

    def likeliest(self, claim: str) -> list[Block]:
        """The passages of the earlier edition that a row with no basis may rest on, best first."""
        best = [] if self._is_same else self._index.best(claim, _CANDIDATES)
        return [self._then.blocks[at] for at in best]

    def retold_in(self, text: str) -> list[Block]:
        """Of the passages that now stand under something else, those that a text has much of."""
        parts = [set(terms(plain(line))) for line in text.splitlines()] if self._displaced else []
        return [
            block
            for block, own in self._displaced.items()
            if any(own and 2 * len(own & part) >= len(own) for part in parts)
        ]

    def governing(self, block: Block, claim: str) -> Iterator[BlockChange]:
        """Changes that give it another meaning: to what leads it, or to its place in a series."""
        for old, new in self._places(block):
            was, now = self._leads_then.of(old.passage), self._leads_now.of(new.passage)
            for change in self._exchanged(was, now):
                is_plain = any(lead and announces(lead) for lead in (change.old, change.new))
                if is_plain or any(_may_bear(edit, claim) for edit in change.edits):
                    yield change
            # Most headings only name a subject. Over a bare list, one says what its items are.
            is_bare = not now and new.passage and new.passage.kind == "list_item"
            nearest = [each.words for each in self._leads_now.headings_of(new.passage)[-1:]]
            for change in self._retitling(old, new):
                is_its_lead = is_bare and change.new and change.new.words in nearest
                is_reworded = change.old and change.new
                if is_its_lead or (is_reworded and any(e.is_of_substance for e in change.edits)):
                    yield change
            yield from self._reordering(old)

    def beside(self, block: Block, claim: str) -> Iterator[BlockChange]:
        """Changes near it in its section, or to its headings. One may be an exception to it."""
        for old, new in self._places(block):
            yield from self._retitling(old, new)
            gone = (each for each in _near(self._then, old) if each in self._gone)
            changes = [BlockChange(each, self._comparison.successor(each)) for each in gone]
            taken = {change.new for change in changes}
            fresh = (each for each in _near(self._now, new) if each in self._fresh)
            changes += [BlockChange(None, each) for each in fresh if each not in taken]
            yield from (
                change for change in changes if any(_may_bear(e, claim) for e in change.edits)
            )

    def adds_to(self, claim: str, change: BlockChange) -> bool:
        """Whether a new passage is about the claim, nearly as much as any earlier one was."""
        if change.old or not (change.new and change.new.passage):
            return False
        matches = self._new_index.matches(claim)
        own = matches.get(self._now.places[change.new])
        return bool(own and own.share >= max(_SHARE, *(0.8 * m.share for m in matches.values())))

    def _places(self, block: Block) -> Iterator[tuple[Block, Block]]:
        """It in both editions."""
        twins = self._then.by_words.get(block.words, [])
        old = [each for each in twins if each.location == block.location] or twins
        if len(same := self._now.by_words.get(block.words, [])) == len(twins) > 1:
            # Words that stand several times are told apart by their order, as pages may shift.
            return ((each, same[twins.index(each)]) for each in old[:1])
        return zip(old, self._comparison.standing(block), strict=False)

    def _retitling(self, old: Block, new: Block) -> Iterator[BlockChange]:
        was = self._leads_then.headings_of(old.passage)
        return self._exchanged(was, self._leads_now.headings_of(new.passage))

    def _exchanged(self, was: Sequence[Block], now: Sequence[Block]) -> Iterator[BlockChange]:
        """Nearest first. Another format may only hide or show which words lead."""
        kept = {lead.words for lead in was} & {lead.words for lead in now}
        lost, gained = ([x for x in reversed(each) if x.words not in kept] for each in (was, now))
        for old, new in zip_longest(lost, gained):
            is_moved = old and new and self._leads_now.has(old) and self._leads_then.has(new)
            is_gone = old and not self._leads_now.says(old)
            if is_moved or is_gone or (new and not self._leads_then.says(new)):
                yield BlockChange(old, new)

    def _reordering(self, old: Block) -> Iterator[BlockChange]:
        if not _NUMBERED.match(old.text):
            return
        leads = self._leads_then.of(old.passage)
        series = [
            (each, standing[0])
            for each in _near(self._then, old)
            if _NUMBERED.match(each.text) and self._leads_then.of(each.passage) == leads
            if (standing := self._comparison.standing(each))
        ]
        now = sorted(series, key=lambda pair: self._now.places[pair[1]])
        if [was is old for was, _ in series] != [was is old for was, _ in now]:
            yield BlockChange(*(_in_a_row([was for was, _ in each]) for each in (series, now)))

    @cached_property
    def _is_same(self) -> bool:
        is_worded_alike = words_of(self._then.blocks) == words_of(self._now.blocks)
        return is_worded_alike and not any(
            any(self._retitling(*pair)) for each in self._then.blocks for pair in self._places(each)
        )

    @cached_property
    def _displaced(self) -> dict[Block, set[str]]:
        """Each with its words."""
        governed = (each for each in self._then.blocks if any(self.governing(each, each.text)))
        return {block: set(terms(plain(block.text))) for block in governed}

    @cached_property
    def _gone(self) -> set[Block]:
        return set(self._comparison.gone)

    @cached_property
    def _fresh(self) -> set[Block]:
        return set(self._comparison.fresh)

    @cached_property
    def _index(self) -> WordIndex[int]:
        return WordIndex(enumerate(plain(block.text) for block in self._then.blocks))

    @cached_property
    def _new_index(self) -> WordIndex[int]:
        return WordIndex(enumerate(plain(block.text) for block in self._now.blocks))


def _may_bear(edit: SentenceEdit, claim: str) -> bool:
    """All but another amount in a sentence about something else."""
    was, now, own = (set(terms(plain(text))) for text in (edit.old, edit.new, claim))
    units = [term for term in was ^ now if not has_digit(term)]
    is_of_figures = bool(edit.figures_gone and edit.new) and len(units) <= 2
    return not (is_of_figures and own.isdisjoint(now))


def _near(edition: Edition, block: Block) -> list[Block]:
    at = edition.places[block]
    around = edition.blocks[max(at - _NEAR_BLOCKS, 0) : at + _NEAR_BLOCKS + 1]
    return [each for each in around if each.location == block.location]


def _in_a_row(steps: Sequence[Block]) -> Block:
    """As one sentence, so that their order is what differs."""
    text = " → ".join(_NUMBERED.sub("", step.text, 1).rstrip(".") for step in steps)
    return Block(steps[0].source, steps[0].location, text, words_of(steps))
