"""The must and shall rules of a text, and whether another text still lays them down."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from teachers_aid.quality.text import fold, has_digit, sentence_spans, terms

_MUST = re.compile(
    r"(?<!\")\b(?:must(?:n't)?|shall|muss|müssen|doit|doivent|deben?|deberán?|devem?|devono"
    r"|moet(?:en)?|долж(?:ен|н[аоы])|обязан[аы]?)\b(?![-\"])|必须"
)
_BINDING = re.compile(
    r"\b(?:requir(?:e[sd]?|ements?)|mandatory|compulsory|obliged|obligated|(?:ha(?:ve|s)|needs?) to"
    r"|always|never|do not|don't|may not|cannot|can't|may only|can only|prohibited|forbidden|banned"
    r"|not (?:allowed|permitted)|critical|essential|(?:make|be) sure|ensure)\b"
)
_WAIVED = re.compile(r"\b(?:not|n't|never|no longer) (?:required|mandatory|have to|need to)\b")
_OPTIONAL = re.compile(r"\b(?:should|may|might|can|could|recommended|encouraged|optional)\b")
_FORBIDS = re.compile(
    r"\b(?:(?:must|shall|should|may|do|does|can) (?:\w+ )?not|never|cannot|(?:must|do|can)n?'t"
    r"|prohibited|forbidden|banned|not (?:allowed|permitted))\b"
)
_NEGATIVE = re.compile(r"\b(?:not|no|never|cannot|nobody|none|only|avoid|refrain|without)\b|n't")
_RULE_TERMS = frozenset(
    terms("required mandatory always never don mustn cannot please remember make sure ensure")
)
_SHARE = 0.5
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

    def lays_down(self, rule: Statement) -> bool:
        if rule.forbids and not (self.forbids or _NEGATIVE.search(self.folded)):
            return False
        if self.forbids and not _NEGATIVE.search(rule.folded) and not self._also_demands():
            return False
        if _WAIVED.search(self.folded) and not _WAIVED.search(rule.folded):
            return False
        if _MUST.search(self.folded) or _BINDING.search(self.folded):
            return True
        return not _OPTIONAL.search(self.folded.split(",")[-1]) and self._commands(rule)

    def _also_demands(self) -> bool:
        return bool(_MUST.search(_FORBIDS.sub("", self.folded)))

    def _commands(self, rule: Statement) -> bool:
        """Whether a clause opens with the rule's verb: "Report it" for "You must report it"."""
        verbs = {term for part in _MUST.split(rule.folded)[1:] for term in terms(part[:40])[:1]}
        verbs.update(
            term for verb in re.findall(r"\bbe (\w+)", rule.folded) for term in terms(verb)
        )
        openings = re.findall(r"(?:^|[,:;] |\band )(?:please |then )?(\w+)", self.folded)
        return any(verbs.intersection(terms(word)) for word in openings)


def statements(blocks: Sequence[str]) -> list[Statement]:
    texts = [block[start:end] for block in blocks for start, end in sentence_spans(block)]
    found = [
        frozenset(term for term in terms(text) if not has_digit(term)) - _RULE_TERMS
        for text in texts
    ]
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
    changed = [other for other in closest if other.folded not in unchanged]
    most = max((len(rule.terms & other.terms) for other in changed), default=0)
    for other in closest:
        shared = len(rule.terms & other.terms)
        if other.folded in unchanged:
            matches = shared == len(rule.terms)
        else:
            in_setting = len(rule.terms & other.setting) >= _SHARE * len(rule.terms)
            leads_list = other.folded.endswith(":")
            matches = in_setting and (leads_list or shared >= 0.7 * most)
        if matches and other.lays_down(rule):
            return True
    return False
