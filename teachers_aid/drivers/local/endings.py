"""Cuts a statement into a stem and its answer. The key is then the source's own words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from teachers_aid.drivers.local.figures import find_figures, other_figures
from teachers_aid.drivers.local.phrases import (
    ASIDE,
    gist,
    is_an_actor,
    is_an_order,
    is_plain_noun_phrase,
    noun_phrases,
)
from teachers_aid.drivers.local.statements import Statement
from teachers_aid.text.words import terms

_FEWEST_OPENING_WORDS = 4
_MOST_WORDS_AFTER_A_FIGURE = 12
_MOST_WORDS_AFTER_A_PHRASE = 9
_PREDICATE_WORDS = range(5, 28)
# After these, many endings are true: what is forbidden, allowed, or one example of several.
_OPEN_ENDED = re.compile(
    r"\b(?:not|no|never|cannot|avoid|without|may|can|such as|like|includ\w+|e\.g|etc|often|usually"
    r"|sometimes|typically|generally|many|some|various|free to|consider|either|also|encourag\w+"
    r"|pas|jamais|peu(?:t|vent)|nicht|kann)\b|n['’]t\b",
    re.IGNORECASE,
)
# The last of several clauses or alternatives is seldom the statement's point.
_RUNS_ON = re.compile(r";|, (?:and|or|but) |\b(?:and|or)(?: \w+)?$")
# What lasts "less than 1 hour" also lasts less than 2. The second of two figures needs its context.
_LOOSE_BEFORE_A_FIGURE = re.compile(r"\b(?:than|under|over|up to|and|et|und|y)$")
_RULE = re.compile(
    r"\b(?:must|shall|should|only|always|requires?|required|responsible|needs? to|called|known as"
    r"|doi(?:t|vent)|debe|muss|appelée?s?)\b",
    re.IGNORECASE,
)
# Where a thing is kept, or how it is done.
_PRACTICE = re.compile(
    r"\b(?:is|are|be) (?:\w+ed|kept|sent|held|made)\b|\b(?:belongs?|stays?|go(?:es)?|meets?) \w+$"
)
_DUTY = re.compile(
    r"(?P<subject>[^,;:]+?) (?P<predicate>(?:must|shall|should|(?:is|are) responsible for)"
    r" (?!be\b|have\b).+)"
)
_DEFINITION = re.compile(
    r"(?P<subject>[^,;:]+?) (?:(?:is|are) (?=(?:an?|the) )|means |refers to |is defined as )"
    r"(?P<predicate>.+)"
)
# What tells a definition from any other sentence with "is".
_DEFINES = re.compile(r"\b(?:that|which|who|where|used|means|refers|defined)\b")


@dataclass(frozen=True)
class Ending:
    statement: Statement
    stem: str
    key: str
    # The sentence's words after the key, which every option repeats.
    rest: str = ""
    # Code can supply these for a figure. For words, a model has to.
    wrong: tuple[str, ...] = ()

    @property
    def worth(self) -> int:
        is_specific = len(terms(self.key)) > 1
        return 3 * bool(self.wrong) + 2 * bool(_RULE.search(self.stem)) + is_specific

    @property
    def question(self) -> str:
        return self.stem if self.stem.endswith("?") else f"{self.stem}…"


def ending_of(statement: Statement, section: str) -> Ending | None:
    sentence = gist(statement.sentence)
    endings = list(_figure_endings(statement, sentence, section))
    if not _OPEN_ENDED.search(f"{statement.lead} {sentence}"):
        phrases = sorted(_phrase_endings(statement, sentence), key=lambda each: -each.worth)
        endings += [*_subjects(statement, sentence), *phrases]
    return next((each for each in endings if each.stem.count("(") == each.stem.count(")")), None)


def _figure_endings(statement: Statement, sentence: str, section: str) -> Iterator[Ending]:
    for figure in reversed(list(find_figures(sentence))):
        opening, rest = sentence[: figure.start].rstrip(), sentence[figure.end :]
        is_last_clause = len(rest.partition(",")[2].split()) <= 2
        # Another figure after it, or a list, would let a learner work the answer out.
        rest = ASIDE.sub("", rest)
        is_short = len(rest.split()) <= _MOST_WORDS_AFTER_A_FIGURE and not re.search(r"[\d:]", rest)
        is_loose = _LOOSE_BEFORE_A_FIGURE.search(opening) and not _is_a_rule(opening)
        is_clear = is_last_clause and is_short and _says_enough(opening) and not is_loose
        if is_clear and (wrong := tuple(other_figures(figure, section))):
            yield Ending(statement, opening, figure.text, rest, wrong)


def _phrase_endings(statement: Statement, sentence: str) -> Iterator[Ending]:
    for start, end in reversed(list(noun_phrases(sentence))):
        opening, key, rest = sentence[:start].rstrip(), sentence[start:end], sentence[end:]
        # "…in the template" is not worth asking.
        is_specific = len(terms(key)) > 1 or key != key.lower()
        is_last = len(rest.split()) <= _MOST_WORDS_AFTER_A_PHRASE and not re.search("[,;:()]", rest)
        is_clear = is_last and _says_enough(opening) and not _RUNS_ON.search(opening)
        is_worth_asking = is_specific and _matters(opening, statement)
        if is_worth_asking and is_clear and _is_news(key, f"{opening} {rest}", statement):
            yield Ending(statement, opening, key, rest)


def _subjects(statement: Statement, sentence: str) -> Iterator[Ending]:
    """Who has a duty, or which term is defined. Only the question's first words are ours."""
    if (cut := _DUTY.fullmatch(sentence)) and is_an_actor(cut["subject"]):
        stem = f"Who {re.sub('^are ', 'is ', cut['predicate'])}?"
    elif (cut := _DEFINITION.fullmatch(sentence)) and _DEFINES.search(sentence):
        stem = f"What is the name for {cut['predicate']}?"
    else:
        return
    key, predicate = cut["subject"], cut["predicate"]
    is_whole = not statement.lead and len(predicate.split()) in _PREDICATE_WORDS
    if is_whole and is_plain_noun_phrase(key) and _is_news(key, predicate, statement):
        yield Ending(statement, stem, key)


def _matters(opening: str, statement: Statement) -> bool:
    is_on_topic = set(terms(statement.heading)) & set(terms(" ".join(opening.split()[:4])))
    return bool(is_on_topic) or _is_a_rule(opening)


def _is_a_rule(opening: str) -> bool:
    return bool(_RULE.search(opening) or _PRACTICE.search(opening)) or is_an_order(opening)


def _is_news(key: str, shown: str, statement: Statement) -> bool:
    news = set(terms(key)) - set(terms(f"{statement.heading} {statement.lead} {shown}"))
    return bool(news) and 2 * len(news) >= len(set(terms(key)))


def _says_enough(opening: str) -> bool:
    return len(opening.split()) >= _FEWEST_OPENING_WORDS and len(terms(opening)) >= 2
