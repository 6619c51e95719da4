"""Cuts a statement into an opening and its ending. The key is then the source's own words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from teachers_aid.drivers.local.figures import find_figures, other_figures
from teachers_aid.drivers.local.statements import Statement
from teachers_aid.text.words import terms

_FEWEST_OPENING_WORDS = 4
_KEY_WORDS = range(2, 8)
_CLAUSE_WORDS = range(3, 15)
_MOST_WORDS_AFTER_A_FIGURE = 9
# A clause that only explains may be left off. One that limits ("unless", "if") may not.
_EXPLANATION = re.compile(r",? (?:because|so that|in order to) |, (?:since|which|where|so) ")
_BEFORE_AN_ENDING = re.compile(
    r"(?<= )(?:(?:in|into|on|onto|at|by|with|from|under|before|after|through|via|using|until|called"
    r"|known as|dans|par|avec|appelée?s?|con|por|mit|durch) (?=\w)"
    # "To" before a verb gives a purpose, of which there are many.
    r"|to (?=(?:the|a|an|your|their) |[A-Z]))"
)
# After these, many endings are true: what is forbidden, allowed, or one example of several.
_OPEN_ENDED = re.compile(
    r"\b(?:not|no|never|cannot|avoid|without|may|can|such as|like|includ\w+|e\.g|etc|often|usually"
    r"|sometimes|typically|generally|many|some|various|free to|consider|either|pas|jamais"
    r"|peu(?:t|vent)|nicht|kann)\b|n['’]t\b",
    re.IGNORECASE,
)
_NOT_AN_ANSWER = re.compile(
    r"[,;:()\d\"“”]|\b(?:it|its|you|they|us|if|when|unless|that|which|who|as|how|what|other|any|all"
    r"|is|are|be|has|have|shall|must|should|will|to|for|and|or|least|most|every|way|manner|basis|future"
    r"|possible|needed|necessary|appropriate|applicable|accordingly|order|addition|time|mind|place)\b",
    re.IGNORECASE,
)
# The last of several clauses or alternatives is seldom the statement's point.
_RUNS_ON = re.compile(r";|, (?:and|or|but) | or \w+$| (?:and|or)$")
_RULE = re.compile(
    r"\b(?:must|shall|should|only|always|required?|responsible|called|known as|doi(?:t|vent)|debe"
    r"|muss|appelée?s?)\b",
    re.IGNORECASE,
)
# An instruction, or where a thing is kept and who does it.
_PRACTICE = re.compile(
    r"(?:^|[,:] )(?:Please )?(?:add|attach|call|check|clean|close|connect|contact|cover|dissolve"
    r"|enter|keep|label|measure|notify|open|place|put|record|remove|report|return|rinse|save|send"
    r"|sign|store|submit|tell|use|wash|wear|write) |\b(?:is|are|be) (?:\w+ed|kept|sent|held|made)\b"
    r"|\b(?:belongs?|stays?|go(?:es)?|meets?) \w+$",
    re.IGNORECASE,
)
_DUTY = re.compile(
    r"(?:(?!\b(?:they|what|which)\b)[^;])+?(?<! that)(?<! who)(?<! and)(?<! but)"
    r" (?:must|shall|should|(?:is|are) (?:required to|responsible for)|needs? to|ha(?:s|ve) to"
    r"|doi(?:t|vent)|deben?) (?!also|then)",
    re.IGNORECASE,
)
_DEFINITION = re.compile(
    r"(?!There|What|Here|One|If|When)(?:[^\s,;:]+ ){1,7}?"
    r"(?:(?:is|are|est|es|ist) (?=(?:an?|the|une?|l[ae]|el|eine?) )"
    r"|means |refers to |is defined as )"
)


@dataclass(frozen=True)
class Ending:
    statement: Statement
    opening: str
    key: str
    # Code can supply these for a figure. For words, a model has to.
    wrong: tuple[str, ...] = ()

    @property
    def worth(self) -> int:
        is_short = len(self.key.split()) in _KEY_WORDS
        return 3 * bool(self.wrong) + 2 * bool(_RULE.search(self.opening)) + is_short


def ending_of(statement: Statement, section: str) -> Ending | None:
    endings = (
        *_figure_endings(statement, section),
        *_phrase_endings(statement),
        *_clause_endings(statement),
    )
    return next(
        (each for each in endings if each.opening.count("(") == each.opening.count(")")), None
    )


def _figure_endings(statement: Statement, section: str) -> Iterator[Ending]:
    for figure in reversed(list(find_figures(statement.sentence))):
        opening, rest = statement.sentence[: figure.start], statement.sentence[figure.end :]
        rest = _without_explanation(rest)
        is_last_clause = len(rest.partition(",")[2].split()) <= 2
        if is_last_clause and len(rest.split()) <= _MOST_WORDS_AFTER_A_FIGURE:
            wrong = tuple(f"{other}{rest}" for other in other_figures(figure, section))
            if wrong and _says_enough(opening):
                yield Ending(statement, opening.rstrip(), f"{figure.text}{rest}", wrong)


def _phrase_endings(statement: Statement) -> Iterator[Ending]:
    sentence = _without_explanation(statement.sentence)
    if _OPEN_ENDED.search(f"{statement.lead} {sentence}"):
        return
    for cut in reversed(list(_BEFORE_AN_ENDING.finditer(sentence))):
        opening, key = sentence[: cut.end()].rstrip(), sentence[cut.end() :]
        matters = (_RULE.search(opening) or _PRACTICE.search(opening)) and _says_enough(opening)
        is_clear = not (_NOT_AN_ANSWER.search(key) or _RUNS_ON.search(opening))
        if (
            len(key.split()) in _KEY_WORDS
            and matters
            and is_clear
            and _is_news(key, opening, statement)
        ):
            yield Ending(statement, opening, key)


def _clause_endings(statement: Statement) -> Iterator[Ending]:
    """What somebody has to do, or what something is."""
    sentence = _without_explanation(statement.sentence)
    cut = _DUTY.match(sentence) or _DEFINITION.match(sentence)
    if cut and not _OPEN_ENDED.search(f"{statement.lead} {sentence}"):
        opening, key = cut[0].rstrip(), sentence[cut.end() :]
        is_short = len(key.split()) in _CLAUSE_WORDS and not re.search(r"[;:]|,.*,", key)
        if is_short and terms(opening) and _is_news(key, opening, statement):
            yield Ending(statement, opening, key)


def _is_news(key: str, opening: str, statement: Statement) -> bool:
    news = set(terms(key)) - set(terms(f"{statement.heading} {statement.lead} {opening}"))
    return bool(news) and 2 * len(news) >= len(set(terms(key)))


def _without_explanation(text: str) -> str:
    return _EXPLANATION.split(text, maxsplit=1)[0].removesuffix(".")


def _says_enough(opening: str) -> bool:
    return len(opening.split()) >= _FEWEST_OPENING_WORDS and len(terms(opening)) >= 2
