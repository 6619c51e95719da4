"""The must and shall rules of a text, and whether another text still lays them down."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from teachers_aid.text.numbers import DURATION, in_digits, length_of
from teachers_aid.text.sentences import sentence_spans
from teachers_aid.text.words import fold, has_digit, terms

_MUST = re.compile(
    r"(?<!\")\b(?:must(?:n't)?|shall|muss|müssen|doit|doivent|deben?|deberán?|devem?|devono"
    r"|moet(?:en)?|долж(?:ен|н[аоы])|обязан[аы]?)\b(?![-\"])|必须"
)
_FIRM = re.compile(rf"{_MUST.pattern}|\b(?:has|have|needs?|required) to\b")
_BINDING = re.compile(
    r"\b(?:requir(?:e[sd]?|ements?)|mandatory|compulsory|obliged|obligated|(?:ha(?:ve|s)|needs?) to"
    r"|always|never|do not|don't|may not|cannot|can't|may only|can only|prohibited|forbidden|banned"
    r"|not (?:allowed|permitted)|critical|essential|(?:make|be) sure|ensure)\b"
)
_WAIVED = re.compile(r"\b(?:not|n't|never|no longer) (?:required|mandatory|have to|need to)\b")
_OPTIONAL = re.compile(
    r"\b(?:should|ought|(?:may|can)(?! not| only|'t)|might|could|recommend(?:ed)?|encouraged"
    r"|optional|advis(?:ed|able)|ideally|try to|good idea)\b"
)
_ORDER = re.compile(
    r"\b(?:must|shall|has to|have to|do(?=n't| not)|(?=never|always))( ?(?:not|n't|never)\b)?"
    r":? ?(?:(?:be|only|always|also|first|\w+ly) ){0,3}(\w+)"
)
_EXCEPTION = re.compile(r"\b(?:unless|except|without|until|than|before|outside)\b")
_FORBIDS = re.compile(
    r"\b(?:(?:must|shall|should|may|do|does|can) (?:\w+ )?not|never|cannot|(?:must|do|can)n?'t"
    r"|prohibited|forbidden|banned|not (?:allowed|permitted))\b"
)
_NEGATIVE = re.compile(r"\b(?:not|no|never|cannot|nobody|none|only|avoid|refrain|without)\b|n't")
_RULE_TERMS = frozenset(
    terms("required mandatory always never don mustn cannot please remember make sure ensure")
)
_SHARE = 0.4
_NEAR_BEST = 0.7
_TELLING_TERMS = 5
# A word that so many sentences hold does not help to find one of them.
_MAX_HOLDERS = 100


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    folded: str
    terms: frozenset[str]
    # The terms of the sentences around it, since a rewrite may split one rule in two.
    setting: frozenset[str]

    @property
    def forbids(self) -> bool:
        return bool(_FORBIDS.search(self.folded))

    @property
    def orders(self) -> set[tuple[str, bool]]:
        """Each verb that follows a "must", with whether it is forbidden."""
        found = _ORDER.findall(self.folded)
        return {(verb, bool(negative)) for negative, word in found for verb in terms(word)}

    def lays_down(self, rule: Statement) -> bool:
        if self._reverses(rule) or self._weakens(rule):
            return False
        return bool(_MUST.search(self.folded) or _BINDING.search(self.folded)) or self._is_command(
            rule
        )

    def _reverses(self, rule: Statement) -> bool:
        # "You must use the lift" and "You must not use anything other than the lift" agree.
        if bool(_EXCEPTION.search(self.folded)) != bool(_EXCEPTION.search(rule.folded)):
            return False
        if rule.forbids and not (self.forbids or _NEGATIVE.search(self.folded)):
            return True
        mine, theirs = self.orders, rule.orders
        return any((verb, not forbidden) in mine - theirs for verb, forbidden in theirs - mine)

    def _weakens(self, rule: Statement) -> bool:
        def gains(pattern: re.Pattern[str]) -> int:
            return len(pattern.findall(self.folded)) - len(pattern.findall(rule.folded))

        return gains(_WAIVED) > 0 or (gains(_FIRM) < 0 and gains(_OPTIONAL) > 0)

    def _is_command(self, rule: Statement) -> bool:
        """Whether a clause opens with the rule's verb: "Report it" for "You must report it"."""
        verbs = {verb for verb, _ in rule.orders} | ({"avoid"} if rule.forbids else set())
        openings = re.findall(r"(?:^|[,:;] |\band )(?:please |then |only )?(\w+)", self.folded)
        return any(verbs.intersection(terms(word)) for word in openings)


def _subject_terms(text: str) -> frozenset[str]:
    """Numbers are left out, since a changed one is reported as such."""
    return frozenset(term for term in terms(text) if not has_digit(term)) - _RULE_TERMS


def statements(blocks: Sequence[str]) -> list[Statement]:
    texts = [block[start:end] for block in blocks for start, end in sentence_spans(block)]
    # "Staff must:" says nothing without the first item of its list.
    texts = [
        f"{text} {item}" if text.endswith(":") else text for text, item in pairwise([*texts, ""])
    ]
    found = [_subject_terms(text) for text in texts]
    return [
        Statement(text, fold(text), own, own.union(*found[max(number - 1, 0) : number + 3]))
        for number, (text, own) in enumerate(zip(texts, found, strict=True))
    ]


def unmatched_rules(these: Sequence[Statement], those: Sequence[Statement]) -> Iterator[str]:
    """The rules among `these` that none of `those` lays down."""
    verbatim = {statement.folded for statement in those}
    holders: dict[str, list[int]] = defaultdict(list)
    for number, statement in enumerate(those):
        for term in statement.terms:
            holders[term].append(number)
    # A sentence that stands unchanged in both texts speaks for itself, not for a similar rule.
    unchanged = verbatim.intersection(statement.folded for statement in these)
    for rule in these:
        if rule.folded in verbatim or not rule.terms or not _MUST.search(rule.folded):
            continue
        shared = Counter(
            number for term in sorted(rule.terms) for number in holders[term][:_MAX_HOLDERS]
        )
        closest = [those[number] for number, _ in shared.most_common(10)]
        if not _is_kept(rule, closest, unchanged):
            yield rule.text


def _is_kept(rule: Statement, closest: list[Statement], unchanged: set[str]) -> bool:
    # Many rules share a subject ("Staff must"), so what is demanded has to be there too.
    demand = _subject_terms(" ".join(_MUST.split(rule.folded)[1:])) or rule.terms
    changed = [other for other in closest if other.folded not in unchanged]
    most = max((len(rule.terms & other.terms) for other in changed), default=0)

    def restates(other: Statement) -> bool:
        if other.folded in unchanged:
            return rule.terms <= other.terms
        shared = len(rule.terms & other.terms)
        if shared < _NEAR_BEST * most and ":" not in other.folded:
            return False
        # A paraphrase may keep only the circumstances of a rule, or only its deadline.
        return (
            len(demand & other.setting) >= _SHARE * len(demand)
            or shared >= max(len(rule.terms) / 3, _TELLING_TERMS)
            or not _deadlines(rule).isdisjoint(_deadlines(other))
        )

    return any(restates(other) and other.lays_down(rule) for other in closest)


def _deadlines(statement: Statement) -> set[str]:
    return set(map(length_of, DURATION.finditer(in_digits(statement.folded))))
