"""Questions that are right by construction: the stem and the key are the source's own words.

A small model distorts a stem that it words itself, and cannot see that it did. So it only supplies
wrong answers, and then reads them against the source.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from teachers_aid.chat.framing import untrusted
from teachers_aid.chat.tasks import NewQuestion
from teachers_aid.drivers.local.endings import Ending, ending_of
from teachers_aid.drivers.local.reader import choose
from teachers_aid.drivers.local.runtime import Session
from teachers_aid.drivers.local.statements import find_statements
from teachers_aid.quality import check_question
from teachers_aid.text.markdown import plain
from teachers_aid.text.words import fold, terms

_FEWEST_WRONG_ANSWERS = 2
# The model gets no more tries at a section than this many beyond the questions that are wanted.
_SPARE_TRIES = 1
_NEGATIVE = re.compile(
    r"\b(?:not?|without|never|none|any\w*|wrong|incorrect)\b|n['’]t\b", re.IGNORECASE
)
_ARTICLE = re.compile(r"(the|an?|your|their|every|each) ", re.IGNORECASE)
_PART = re.compile(r" \(\w+ \d+\)$")
_ORDER = """For a quiz, give three wrong terms that mean something else.

Sentence: Raw meat is kept on the bottom shelf.
Term: the bottom shelf
Wrong: the top shelf; the door rack; the serving counter.

Sentence: Managers must approve each refund.
Term: Managers
Wrong: Cashiers; Delivery drivers; Customers."""


def write_questions(
    session: Session, title: str, text: str, count: int, asked: Sequence[str]
) -> list[NewQuestion]:
    """At most `count`, and fewer where the section has too little that can be asked safely."""
    written: list[NewQuestion] = []
    tries = count + _SPARE_TRIES
    for ending in endings_in(title, text):
        if len(written) == count:
            break
        if any(fold(ending.stem) in fold(earlier) for earlier in asked):
            continue
        # One question would give the other's answer away.
        if any(question.correct[0].startswith(ending.key) for question in written):
            continue
        wrong = ending.wrong
        if not wrong and (tries := tries - 1) >= 0:
            wrong = _wrong_answers(session, ending)
        if wrong and _is_fair(question := _question(ending, wrong)):
            written.append(question)
    return written


def endings_in(title: str, text: str) -> list[Ending]:
    """Best first. Each paragraph's best comes before any second, to spread the questions."""
    section = plain(text)
    found = filter(None, (ending_of(each, section) for each in find_statements(title, text)))
    endings = sorted(found, key=lambda ending: -ending.worth)
    # Two sentences that open alike, or give one duty to two people, have two right answers.
    alone = [each for each in endings if section.count(each.stem.removeprefix("Who ")[:-1]) <= 1]
    taken: Counter[int] = Counter()
    ranked = []
    for ending in alone:
        ranked.append((ending.worth - 2 * taken[ending.statement.place], ending))
        taken[ending.statement.place] += 1
    return [ending for _, ending in sorted(ranked, key=lambda pair: -pair[0])]


def _question(ending: Ending, wrong: Sequence[str]) -> NewQuestion:
    statement = ending.statement
    stem = f"{statement.lead} {ending.question}".strip()
    topic = _PART.sub("", statement.heading).rstrip(".:")
    return NewQuestion(
        f"{topic} – {stem}" if topic else stem,
        (f"{ending.key}{ending.rest}",),
        tuple(f"{answer}{ending.rest}" for answer in wrong),
        quote=statement.sentence,
        explanation=statement.sentence,
    )


def _wrong_answers(session: Session, ending: Ending) -> tuple[str, ...]:
    count = len(ending.key.split())
    # "<" is barred, because the grammar would let the model's control tokens pass as text.
    answer = rf'( [^\s<>(){{}}\[\].,;:*"“”]{{1,24}}){{1,{count + 2}}}'
    quoted = untrusted(f"Sentence: {ending.statement.sentence}\nTerm: {ending.key}", "handbook")
    prompt = session.chat_prompt([("user", f"{_ORDER}\n\n{quoted}")])
    reply = session.complete(
        f"{prompt}Wrong:", grammar=rf"{answer};{answer};{answer}\.", max_tokens=6 * count + 18
    )
    wrong: list[str] = []
    for each in reply.text.split(";")[: -1 if reply.cut_off else None]:
        if _is_distractor(said := _like(ending.key, each.strip(" .")), ending, wrong):
            wrong.append(said)
    return _screened(session, ending, wrong) if len(wrong) >= _FEWEST_WRONG_ANSWERS else ()


def _like(key: str, answer: str) -> str:
    """Neither an article nor a capital may set the key apart."""
    article = _ARTICLE.match(key)
    if article and not _ARTICLE.match(answer):
        is_indefinite = article[1].lower() in ("a", "an")
        opening = ("an" if answer[:1] in "aeiou" else "a") if is_indefinite else article[1].lower()
        answer = f"{opening} {answer}"
    return answer[:1].upper() + answer[1:] if key[0].isupper() else answer


def _is_distractor(answer: str, ending: Ending, others: Sequence[str]) -> bool:
    said, key = set(terms(answer)), terms(ending.key)
    return not (
        _NEGATIVE.search(answer)
        # "The staff book" for "the staff register" is another name more often than another thing.
        or (len(key) > 1 and terms(answer)[:-1] == key[:-1])
        # What the paragraph itself says may well be true too.
        or said <= set(terms(ending.statement.paragraph))
        or any(said <= set(terms(o)) or said >= set(terms(o)) for o in (ending.key, *others))
    )


def _screened(session: Session, ending: Ending, wrong: list[str]) -> tuple[str, ...]:
    """Without the key to pick, a reader should find no answer right. One that it picks goes."""
    options = [*wrong, "None of these: the text says something else"]
    chosen = choose(session, ending.statement.sentence, ending.question, options)
    kept = tuple(answer for number, answer in enumerate(wrong) if number != chosen)
    return kept if len(kept) >= _FEWEST_WRONG_ANSWERS else ()


def _is_fair(question: NewQuestion) -> bool:
    findings = check_question(question.prompt, question.correct, question.wrong)
    return all(finding.code == "unsorted_numbers" for finding in findings)
