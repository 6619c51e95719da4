"""Finding a question that has already been asked in nearly the same words."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from teachers_aid.quality.options import truth_of
from teachers_aid.text.words import as_list, fold, has_digit, terms

# Words that vary between two wordings of one question.
_PHRASING = frozenset(
    terms("soon quickly fast long following best called name term required true false")
)
_DECISIVE = re.compile(
    r"\b(?:not|no|never|except|without|before|after)\b|n't|[+*=<>#%^]|(?<!\w)-(?=\d)"
    r"|(?<=\w )[a-z](?=\W*$)|\b[b-hj-z]\b(?<!'.)"
)
_PROBES = 4
_CANDIDATES_PER_PROBE = 50


@dataclass(frozen=True, slots=True)
class _Wording:
    terms: frozenset[str]
    # Numbers, negatives, signs and letters such as "vitamin C": any change makes it another text.
    decisive: frozenset[str]

    @classmethod
    def of(cls, text: str) -> _Wording:
        found = frozenset(terms(text)) - _PHRASING or frozenset([fold(text)])
        marks = {mark.replace("n't", "not") for mark in _DECISIVE.findall(fold(text))}
        return cls(found, frozenset(marks.union(filter(has_digit, found))))

    def resembles(self, other: _Wording, *, when_added: float, when_swapped: float) -> bool:
        """A swapped word can change the subject, so it needs more in common than an added one."""
        nested = self.terms <= other.terms or other.terms <= self.terms
        share = len(self.terms & other.terms) / len(self.terms | other.terms)
        return self.decisive == other.decisive and share >= (when_added if nested else when_swapped)


@dataclass(frozen=True, slots=True)
class _Question:
    prompt: str
    stem: _Wording
    key: _Wording
    is_statement: bool

    @classmethod
    def of(cls, prompt: str, correct: str | Sequence[str]) -> _Question:
        keys = sorted(as_list(correct))
        is_statement = all(truth_of(key) is not None for key in keys)
        return cls(prompt, _Wording.of(prompt), _Wording.of("; ".join(keys)), is_statement)

    def repeats(self, other: _Question) -> bool:
        if not self.key.resembles(other.key, when_added=0.5, when_swapped=0.75):
            return False
        if self.is_statement:  # Half of all statements share a key, so it proves nothing.
            return self.stem.resembles(other.stem, when_added=0.8, when_swapped=1)
        return self.stem.resembles(other.stem, when_added=0.6, when_swapped=0.8)

    def entries(self) -> list[tuple[frozenset[str], str]]:
        found = sorted(self.stem.terms | self.key.terms)
        return [(self.stem.decisive, term) for term in [" ".join(found), *found]]


class QuestionIndex:
    """The questions so far. A look-up costs the same however many there are."""

    def __init__(self) -> None:
        self._by_term: dict[tuple[frozenset[str], str], list[_Question]] = defaultdict(list)

    def add(self, prompt: str, correct: str | Sequence[str]) -> None:
        question = _Question.of(prompt, correct)
        for entry in question.entries():
            self._by_term[entry].append(question)

    def duplicate_of(self, prompt: str, correct: str | Sequence[str]) -> str | None:
        """The prompt of an earlier question that asks the same and has the same answer."""
        question = _Question.of(prompt, correct)
        sharing = [self._by_term[entry] for entry in question.entries() if entry in self._by_term]
        for earlier in sorted(sharing, key=len)[:_PROBES]:
            for candidate in earlier[-_CANDIDATES_PER_PROBE:]:
                if question.repeats(candidate):
                    return candidate.prompt
        return None
