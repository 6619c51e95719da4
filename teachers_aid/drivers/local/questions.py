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
_NEGATIVE = re.compile(r"\b(?:not|no|never|none|any\w*|without)\b|n['’]t\b", re.IGNORECASE)
_ORDER = "Write three believable but false endings for this sentence, as long as the true one."


def write_questions(
    session: Session, title: str, text: str, count: int, asked: Sequence[str]
) -> list[NewQuestion]:
    """At most `count`, and fewer where the section has too little that can be asked safely."""
    written: list[NewQuestion] = []
    tries = count + _SPARE_TRIES
    for ending in _endings(title, text):
        if len(written) == count:
            break
        if any(fold(ending.opening) in fold(earlier) for earlier in asked):
            continue
        wrong = ending.wrong
        if not wrong and (tries := tries - 1) >= 0:
            wrong = _wrong_endings(session, ending, text)
        if wrong and _is_fair(question := _question(ending, wrong)):
            written.append(question)
    return written


def _endings(title: str, text: str) -> list[Ending]:
    """Best first. Each paragraph's best comes before any second, to spread the questions."""
    section = plain(text)
    found = filter(None, (ending_of(each, section) for each in find_statements(title, text)))
    endings = sorted(found, key=lambda ending: -ending.worth)
    # Two sentences that open alike have two right endings.
    alone = [each for each in endings if section.count(each.opening) == 1]
    taken: Counter[int] = Counter()
    ranked = []
    for ending in alone:
        ranked.append((ending.worth - 2 * taken[ending.statement.place], ending))
        taken[ending.statement.place] += 1
    return [ending for _, ending in sorted(ranked, key=lambda pair: -pair[0])]


def _question(ending: Ending, wrong: Sequence[str]) -> NewQuestion:
    statement = ending.statement
    stem = f"{statement.lead} {ending.opening}…".strip()
    prompt = f"{statement.heading.rstrip('.:')} – {stem}" if statement.heading else stem
    sentence = statement.sentence
    return NewQuestion(prompt, (ending.key,), tuple(wrong), quote=sentence, explanation=sentence)


def _wrong_endings(session: Session, ending: Ending, section: str) -> tuple[str, ...]:
    count = len(ending.key.split())
    # "<" is barred, because the grammar would let the model's control tokens pass as text.
    word = r' [^\s<>(){}\[\].;:*"“”]+'
    line = f"({word}){{{max(count * 2 // 3, 2)},{count + 3}}}\\.?"
    said = f"{ending.opening} {ending.key}."
    prompt = session.chat_prompt(
        [("user", f"{untrusted(said, ending.statement.heading)}\n{_ORDER}")]
    )
    reply = session.complete(
        f"{prompt}{ending.opening}...\nTrue ending:\n- {ending.key}\nFalse endings:\n-",
        grammar=rf"{line}\n-{line}\n-{line}\n?",
        max_tokens=6 * count + 24,
        temperature=0.3,
    )
    wrong: list[str] = []
    for each in reply.text.splitlines()[: -1 if reply.cut_off else None]:
        if _is_distractor(answer := each.strip(" -."), ending, wrong, section):
            wrong.append(answer)
    return _screened(session, ending, wrong) if len(wrong) >= _FEWEST_WRONG_ANSWERS else ()


def _is_distractor(answer: str, ending: Ending, others: Sequence[str], section: str) -> bool:
    said = set(terms(answer))
    # What one sentence of the section says may well be true too.
    return not (
        _NEGATIVE.search(answer)
        # It begins a sentence of its own.
        or (
            answer.partition(" ")[0] in ("The", "A", "An", "It", "They") and ending.key[0].islower()
        )
        or fold(answer) in fold(section)
        or said <= set(terms(ending.statement.paragraph))
        or any(said <= set(terms(o)) or said >= set(terms(o)) for o in (ending.key, *others))
    )


def _screened(session: Session, ending: Ending, wrong: list[str]) -> tuple[str, ...]:
    """Without the key to pick, a reader should find no ending right. One that it picks goes."""
    options = [*wrong, "None of these: the text says something else"]
    chosen = choose(session, ending.statement.sentence, f"{ending.opening}…", options)
    kept = tuple(answer for number, answer in enumerate(wrong) if number != chosen)
    return kept if len(kept) >= _FEWEST_WRONG_ANSWERS else ()


def _is_fair(question: NewQuestion) -> bool:
    findings = check_question(question.prompt, question.correct, question.wrong)
    return all(finding.code == "unsorted_numbers" for finding in findings)
