"""Multiple-choice questions, written a line at a time.

Asked for a whole question at once, the model repeats the key among the wrong answers. So code
picks the statement to ask about, and checks each line before the model writes the next.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from teachers_aid.chat.framing import untrusted
from teachers_aid.drivers.local.facts import Fact
from teachers_aid.drivers.local.runtime import Session, chat_prompt
from teachers_aid.quality import check_question
from teachers_aid.text.words import fold, has_digit, terms

_SYSTEM = (
    "You write one quiz question about a text. The correct answer is short and comes from the "
    "text. The wrong answers are believable but false, and as long as the correct one."
)
_EXAMPLES = {
    Fact("Visitors must sign in at the front desk before they enter.", "The workshop"): (
        "Question: What must visitors do before they enter the workshop?\n"
        "Correct: Sign in at the front desk\n"
        "Wrong: Leave their bags in a locker\n"
        "Wrong: Watch a short safety video\n"
        "Wrong: Phone the workshop manager\n"
    ),
    Fact("Send your receipts to the payroll office within 30 days of the trip.", "Expenses"): (
        "Question: How soon after a trip must you send in your receipts?\n"
        "Correct: Within 30 days\n"
        "Wrong: Within 10 days\n"
        "Wrong: Within 6 months\n"
        "Wrong: Within 48 hours\n"
    ),
    Fact("Do not move a fallen patient unless a nurse or a doctor tells you to.", "Falls"): (
        "Question: When may you move a fallen patient?\n"
        "Correct: When a nurse or doctor says so\n"
        "Wrong: When the patient asks you to\n"
        "Wrong: When there is no visible injury\n"
        "Wrong: When two colleagues can help you\n"
    ),
    Fact("The wearing away of soil and rock by wind or water.", "Erosion"): (
        "Question: Which term means the wearing away of soil and rock by wind or water?\n"
        "Correct: Erosion\n"
        "Wrong: Irrigation\n"
        "Wrong: Drought\n"
        "Wrong: Sediment\n"
    ),
}

# "<" is barred throughout, because the grammar would let the model's control tokens pass as text.
# An answer is one phrase, with no second sentence or aside in which to give itself away.
_END = r"\.?\n"
_STEM = rf" (What|Which|Who|When|Where|Why|How) [^\n?<]{{8,}}\?\nCorrect:( [^\s<(]*[^\s<(.])+{_END}"
# Made to go on when it has finished, the model turns to these and writes something like code.
_CODE_MARKS = ".;:_`|{}[]=*#"

_WRONG_ANSWERS = 3
_MOST_MISSES = 4
_MOST_KEY_WORDS = 14
_THE_TEXT = re.compile(r",? (?:according to|(?:mentioned |described )?in) the text(?=\?)")
_NEGATIVE = re.compile(r"\b(?:not|never|avoid\w*|cannot)\b|n['’]t\b", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    prompt: str
    key: str
    wrong: tuple[str, ...] = ()


def write_question(session: Session, fact: Fact, asked: Sequence[str]) -> Question | None:
    """A well-formed question that differs from those asked, or None if this try gave none."""
    question = _write_stem(session, fact)
    if question is None or not _is_sound(question, fact, asked):
        return None
    misses = 0
    while len(question.wrong) < _WRONG_ANSWERS:
        answer = _write_wrong_answer(session, fact, question, temperature=0.4 + 0.2 * misses)
        if _is_distractor(answer, question, fact):
            question = replace(question, wrong=(*question.wrong, answer))
        elif (misses := misses + 1) > _MOST_MISSES:
            return None
    return question


def _write_stem(session: Session, fact: Fact) -> Question | None:
    lines = session.complete(_opening(fact), grammar=_STEM, max_tokens=60, temperature=0.3)
    prompt, _, key = lines.text.partition("\nCorrect:")
    prompt = _THE_TEXT.sub("", prompt).strip()
    return None if lines.cut_off else Question(prompt, key.strip(" .\n"))


def _write_wrong_answer(
    session: Session, fact: Fact, question: Question, *, temperature: float
) -> str:
    so_far = "".join(f"Wrong: {answer}\n" for answer in question.wrong)
    barred = re.escape("".join(mark for mark in _CODE_MARKS if mark not in question.key))
    word = rf" [^\s<({barred}]*[^\s<(.{barred}]"
    line = session.complete(
        f"{_opening(fact)} {question.prompt}\nCorrect: {question.key}\n{so_far}Wrong:",
        grammar=f"({word}){{{_fewest_words(question)},}}{_END}",
        max_tokens=30,
        temperature=temperature,
        # A number is the model's other way to pad an answer: "Move on with your day 100%".
        numbers=any(map(has_digit, terms(question.key))),
    )
    return "" if line.cut_off else line.text.strip(" .\n")


def _opening(fact: Fact) -> str:
    turns = [("system", _SYSTEM)]
    for example, question in _EXAMPLES.items():
        turns += [("user", untrusted(example.text, example.heading)), ("assistant", question)]
    return f"{chat_prompt([*turns, ('user', untrusted(fact.text, fact.heading))])}Question:"


def _fewest_words(question: Question) -> int:
    """Left alone, the model writes wrong answers so short that the longest option is the key."""
    words = len(question.key.split())
    is_last = len(question.wrong) == _WRONG_ANSWERS - 1
    if is_last and len(question.key) > max(map(len, question.wrong)):
        return words
    return max(1, words * 2 // 3)


def _is_sound(question: Question, fact: Fact, asked: Sequence[str]) -> bool:
    return (
        len(question.key.split()) <= _MOST_KEY_WORDS
        and (_share(question.key, fact.text) >= 0.75 or fold(question.key) == fold(fact.heading))
        and _share(question.key, question.prompt) < 0.7
        # Otherwise the model is asking about what it knows, not about what the statement says.
        and _share(question.prompt, f"{fact.heading} {fact.text}") >= 0.4
        # Asked what not to do, the model lists more things not to do as the wrong answers.
        and not _NEGATIVE.search(question.prompt.split(" if ")[0])
        and not any(_alike(question.prompt, earlier) for earlier in asked)
    )


def _is_distractor(answer: str, question: Question, fact: Fact) -> bool:
    if not answer or _NEGATIVE.search(answer):
        return False
    # What the statement names is probably true too, unless the statement forbids it.
    if _share(answer, fact.text) == 1 and not _NEGATIVE.search(fact.sentence):
        return False
    if any(_alike(answer, option) for option in (question.key, *question.wrong)):
        return False
    findings = check_question(question.prompt, question.key, [*question.wrong, answer])
    return not any(finding.broken or finding.code == "all_or_none" for finding in findings)


def _alike(one: str, other: str) -> bool:
    if bool(_NEGATIVE.search(one)) != bool(_NEGATIVE.search(other)):
        return False
    return max(_share(one, other), _share(other, one)) >= 0.8


def _share(part: str, whole: str) -> float:
    """How much of what one text says, the other says too."""
    said = set(terms(part))
    if not said:
        return float(fold(part) in fold(whole))
    return len(said.intersection(terms(whole))) / len(said)
