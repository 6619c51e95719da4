"""What changed around a passage whose own words still stand."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from heapq import nlargest

from teachers_aid.agent.revising.changes import BlockChange, SentenceEdit
from teachers_aid.agent.revising.editions import Block, Comparison, Edition, words_of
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

    def likeliest(self, claim: str) -> list[Block]:
        """The passages of the earlier edition that a row with no basis may rest on, best first."""
        matches = {} if self._is_same else self._index.matches(claim)
        best = nlargest(_CANDIDATES, matches, key=lambda at: matches[at].score)
        return [self._then.blocks[at] for at in best]

    def governing(self, block: Block) -> Iterator[BlockChange]:
        """Changes that give it another meaning: to its lead or header, or its place in a series."""
        for old, new in self._places(block):
            was, now = self._then.lead_of(old), self._now.lead_of(new)
            is_gone = was and not self._comparison.standing(was)
            # Another format may only hide or show which passage leads.
            is_another = now and (now in self._fresh or (was and was.words != now.words))
            if is_gone or is_another:
                yield BlockChange(was, now)
            yield from self._reordering(old)

    def beside(self, block: Block, claim: str) -> Iterator[BlockChange]:
        """Changes near it in its section. One may be an exception to its rule."""
        for old, new in self._places(block):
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
        if change.old or not change.new:
            return False
        matches = self._new_index.matches(claim)
        own = matches.get(self._now.places[change.new])
        return bool(own and own.share >= max(_SHARE, *(0.8 * m.share for m in matches.values())))

    def _places(self, block: Block) -> Iterator[tuple[Block, Block]]:
        """It in both editions."""
        twins = self._then.by_words.get(block.words, [])
        old = [each for each in twins if each.location == block.location] or twins
        return zip(old, self._comparison.standing(block), strict=False)

    def _reordering(self, old: Block) -> Iterator[BlockChange]:
        if not _NUMBERED.match(old.text):
            return
        lead = self._then.lead_of(old)
        series = [
            (each, standing[0])
            for each in _near(self._then, old)
            if _NUMBERED.match(each.text) and self._then.lead_of(each) is lead
            if (standing := self._comparison.standing(each))
        ]
        now = sorted(series, key=lambda pair: self._now.places[pair[1]])
        if [was is old for was, _ in series] != [was is old for was, _ in now]:
            yield BlockChange(*(_in_a_row([was for was, _ in each]) for each in (series, now)))

    @cached_property
    def _is_same(self) -> bool:
        return words_of(self._then.blocks) == words_of(self._now.blocks)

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
