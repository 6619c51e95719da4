"""Faults in the wording of a question's stem."""

from __future__ import annotations

import re

from teachers_aid.text.languages import FUNCTION_WORDS
from teachers_aid.text.sentences import sentence_spans
from teachers_aid.text.words import fold, has_digit, tidy, words

_BLANK = re.compile(
    r"_{3}|(?<!\w)__(?!\w)|(?:\\_){3}|[\[(<{]blank[\])>}]|\.{5}|……|\w (?:\.\.\.|…) \w"
)
_QUOTED = re.compile(r"\"[^\"]*\"|`[^`]*`|(?<!\w)'[^']{1,80}'(?!\w)")
# A negative in a condition describes the situation: "What do you do if you cannot log in?"
_SIDE_CLAUSE = re.compile(
    r"(?<!except )\b(?:if|when|whenever|unless|because|although|while|until|after|before|whether"
    r"|so that|(?<=\w )(?<!of )(?:who|whose|where)|(?<=\w )that(?<!one that)(?<!option that))"
    r"\b[^,]*"
)
_ASKS_FOR_A_PICK = re.compile(r"\b(?:which|what|who|all|each|select|choose|pick|identify)\b")
_ASKS_FOR_A_REASON = re.compile(r"\b(?:why|how|what (?:does|do) .{1,80} mean)\b")
_NEGATION = re.compile(
    r"\b(?:not(?! only\b|-)|never|cannot|\w+n't|except(?=\W*$| for\W*$| which| one\b)"
    r"|(?<!at )least(?= likely| appropriate| accurate| effective| important| suitable)"
    r"|(?:(?<=is )|(?<=are )|(?<=the ))(?:false|incorrect|untrue)(?=\W*$| about| regarding"
    r"| statement| answer| option))\b"
)
_SHOUTED = re.compile(r"\b(?:NOT|EXCEPT|NEVER|LEAST|NICHT|KEINE?|SAUF|PAS|EXCEPTO|EXCETO|NÃO)\b")
_OPERATOR = re.compile(r"\bNOT (?:NULL|IN|gate|operator)\b|\b(?:SHALL|SHOULD|MUST|logical) NOT\b")
_SOURCE = re.compile(
    r"\b(?:according to|based on|in|from|does) (the (?:given |provided )?(?:passage|excerpt))\b"
    r"(?! of\b| between\b)|\baccording to (the text)(?=[,?])"
)
# A longer prompt can hold the passage that it refers to.
_MAX_BARE_PROMPT_CHARS = 250


def has_blank(prompt: str) -> bool:
    return bool(_BLANK.search(fold(prompt)))


def negation_in(prompt: str) -> str | None:
    """The word that makes the learner pick what is wrong rather than what is right."""
    text = _QUOTED.sub("it", tidy(prompt)).replace("*", "").replace("_", "")
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    asking = next((one for one in reversed(sentences) if "?" in one), "".join(sentences[-1:]))
    main_clause = _SIDE_CLAUSE.sub("", asking.lower())
    if _ASKS_FOR_A_REASON.search(main_clause):
        return None
    shouted = _SHOUTED.search(_OPERATOR.sub("", asking))
    if shouted and not asking.isupper() and shouted[0].lower() in main_clause:
        return shouted[0]
    if (pick := _ASKS_FOR_A_PICK.search(main_clause)) and not _OPERATOR.search(asking):
        negation = _NEGATION.search(main_clause, pick.start())
        return negation[0] if negation else None
    return None


def gives_away(prompt: str, answer: str) -> bool:
    """Whether the prompt holds the whole answer, other than as one of two to choose from."""
    phrase = words(answer)
    if phrase[:1] in (["a"], ["an"], ["the"]):
        phrase = phrase[1:]
    if all(word in FUNCTION_WORDS for word in phrase):
        return False
    stem = words(prompt)
    # A sum often has one of its own numbers as its result, and code repeats its own names.
    if len(phrase) == 1 and (has_digit(phrase[0]) or len(phrase[0]) < 3):
        return False
    if re.search(r"[=+*<>{}()#]", answer) and fold(answer) not in fold(prompt):
        return False
    before, found, after = f" {' '.join(stem)} ".partition(f" {' '.join(phrase)} ")
    return bool(found) and "or" not in before.split()[-2:] + after.split()[:1]


def source_mention_in(prompt: str) -> str | None:
    mention = _SOURCE.search(fold(prompt)) if len(prompt) <= _MAX_BARE_PROMPT_CHARS else None
    return (mention[1] or mention[2]) if mention else None
