"""Finds by its words which changed sentences a row may rest on. That says nothing of truth."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from teachers_aid.agent.revising.changes import BlockChange, SentenceEdit, sentences
from teachers_aid.agent.revising.editions import Comparison
from teachers_aid.text.markdown import plain
from teachers_aid.text.search import rarity
from teachers_aid.text.words import has_digit, language_of, terms

# By rarity, the part of the shorter of two statements that they must share.
_SHARE = 0.25
_Terms = frozenset[str]


@dataclass(frozen=True)
class Mention:
    change: BlockChange
    # It has words that the change took out. Otherwise it is only about the same matter.
    is_outdated: bool


class Mentions:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._changes = [BlockChange(old, comparison.successor(old)) for old in comparison.gone]

    def of(self, claims: Iterable[str], own: Iterable[str] = ()) -> list[Mention]:
        """`own` are texts that the row is known to rest on, which may explain a claim better."""
        found: dict[BlockChange, bool] = {}
        rivals = (
            [self._terms(each) for text in own for each in sentences(text)] if self._changes else []
        )
        for claim in map(self._terms, claims if self._changes else ()):
            for change, was, now in self._edits_sharing(claim):
                taken = claim & (was - now)
                # A figure that the source no longer has anywhere is enough, in any language.
                is_gone = any(has_digit(term) and term not in self._holders for term in taken)
                is_gone = is_gone and not any(taken <= rival for rival in rivals)
                if is_gone or self._is_about(claim, was, now, rivals):
                    is_outdated = self._weight(taken) > self._weight(claim & (now - was))
                    found[change] = found.get(change, False) or is_outdated
        return [Mention(change, is_outdated) for change, is_outdated in found.items()]

    def _is_about(self, claim: _Terms, was: _Terms, now: _Terms, rivals: Sequence[_Terms]) -> bool:
        shared = max(claim & was, claim & now, key=self._weight)
        weight = self._weight(shared)
        if len(shared) < 2 or weight < _SHARE * min(self._weight(claim), self._weight(was)):
            return False
        others = {each for term in claim for each in self._holders.get(term, ())} - {now}
        return all(self._weight(claim & other) <= weight for other in (*others, *rivals))

    def _edits_sharing(self, claim: _Terms) -> list[tuple[BlockChange, _Terms, _Terms]]:
        places = sorted({at for term in claim for at in self._edits_by_term.get(term, ())})
        return [self._edits[at] for at in places]

    @cached_property
    def _edits(self) -> list[tuple[BlockChange, _Terms, _Terms]]:
        return [(change, *self._sides(edit)) for change in self._changes for edit in change.edits]

    @cached_property
    def _edits_by_term(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for at, (_, was, _) in enumerate(self._edits):
            for term in was:
                found[term].append(at)
        return found

    def _sides(self, edit: SentenceEdit) -> tuple[_Terms, _Terms]:
        was, now = f"{edit.neighbour} {edit.old}", f"{edit.neighbour} {edit.new}"
        return self._terms(was), self._terms(now)

    @cached_property
    def _sentences(self) -> set[_Terms]:
        blocks = self._comparison.now.blocks
        return {self._terms(each) for block in blocks for each in sentences(block.text)}

    @cached_property
    def _holders(self) -> dict[str, list[_Terms]]:
        """The sentences of the new edition that have each term."""
        found = defaultdict(list)
        for sentence in self._sentences:
            for term in sentence:
                found[term].append(sentence)
        return dict(found)

    @cached_property
    def _language(self) -> str:
        return language_of(block.text for block in self._comparison.now.blocks)

    def _terms(self, text: str) -> _Terms:
        return frozenset(terms(plain(text), self._language))

    def _weight(self, found: Iterable[str]) -> float:
        total = max(len(self._sentences), 1)
        # In order, so that two equal sets have the very same sum.
        return sum(rarity(len(self._holders.get(term, ())) or 1, total) for term in sorted(found))
