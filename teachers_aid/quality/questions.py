"""What makes a question broken, or passable without knowing the subject."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from teachers_aid.conf import QuestionType
from teachers_aid.quality.finding import Finding
from teachers_aid.quality.options import is_catch_all, position_named_in, truth_of
from teachers_aid.quality.wording import gives_away, has_blank, negation_in, source_mention_in
from teachers_aid.text.languages import FUNCTION_WORDS
from teachers_aid.text.numbers import comparable_values
from teachers_aid.text.words import as_list, excerpt, fold, tidy, words

_LONGEST_RATIO = 1.25
_LONGEST_MIN_WORDS = 4
_ABOUT_WRITING = re.compile(
    r"capitali[sz]|capital letter|(?:upper|lower|camel|title)[- ]?case|case[- ]sensitive|punctuat"
    r"|\bspel[lt]|written correctly|correctly written|\b(?:output|prints?|printed|syntax|keyword)\b"
)
_SYMBOL = re.compile(r"[^\W\d_]{1,2}|(?=.*[a-z][A-Z])[A-Za-z]{3,4}")
_OPTION_LABEL = re.compile(r"\(?([a-j])[.):] \S")
_BARE_LABEL = re.compile(r"(?:option |answer |choice )?\(?([a-f])[.)]?")
# Subjects that letters do name.
_LETTERED = re.compile(
    r"\b(?:letter|vitamin|class|grade|type|group|categor|zone|note|key|drive|language|band|level"
    r"|rating|hepatitis|block|wing|gate|form|part|annex|appendix|symbol|variable|point|label|size)"
    r"|(?<!\w)\(?b[.):]"
)
_COUNT_RULES: dict[QuestionType, str] = {
    "multiple_choice": "needs one correct answer and at least one wrong answer",
    "multiple_select": "needs at least two options",
    "true_false": "needs one correct answer and one wrong answer",
    "short_answer": "lists accepted answers only",
}


def check_question(
    prompt: str,
    correct: str | Sequence[str],
    wrong: Sequence[str],
    type: QuestionType | None = None,
    options: Sequence[str] | None = None,
) -> list[Finding]:
    """The question's faults, broken ones first. `options` is the order that learners see."""
    keys, wrong = as_list(correct), as_list(wrong)
    type = type or _infer_type(keys, wrong)
    findings = list(_missing_parts(prompt, keys, wrong, type))
    keys, wrong = ([text for text in texts if text.strip()] for texts in (keys, wrong))
    if type != "short_answer":
        findings += _duplicates(prompt, keys, wrong)
    if type in ("multiple_choice", "multiple_select"):
        findings += _option_flaws(keys, wrong)
        findings += _order_flaws(keys, wrong, options)
        findings += _label_flaws(prompt, keys, wrong)
    return findings + list(_stem_flaws(prompt, keys, wrong, type))


def check_explanation(explanation: str, prompt: str, options: Sequence[str]) -> list[Finding]:
    """For a question whose options the app puts in order."""
    named = position_named_in(explanation)
    if not named or fold(named) in fold(" ".join([prompt, *options])):
        return []
    message = (
        f'The explanation says "{named}", but the options are shuffled and have no letters. '
        "Name the answer by its words."
    )
    return [Finding("names_a_position", message)]


def _infer_type(keys: list[str], wrong: list[str]) -> QuestionType:
    if not wrong:
        return "short_answer"
    if len(keys) > 1:
        return "multiple_select"
    answers = sorted(fold(text) for text in keys + wrong)
    return "true_false" if answers == ["false", "true"] else "multiple_choice"


def _missing_parts(
    prompt: str, keys: list[str], wrong: list[str], type: QuestionType
) -> Iterator[Finding]:
    if not prompt.strip():
        yield Finding("empty_prompt", "The question has no text. Write the question.", True)
    if not any(key.strip() for key in keys):
        yield Finding("no_key", "The question has no correct answer. Give one.", True)
        return
    if not all(text.strip() for text in keys + wrong):
        yield Finding("empty_option", "An answer is empty. Write it, or leave it out.", True)
    allowed = {
        "multiple_choice": len(keys) == 1 and len(wrong) >= 1,
        "multiple_select": len(keys) + len(wrong) >= 2,
        "true_false": len(keys) == len(wrong) == 1,
        "short_answer": not wrong,
    }
    if not allowed[type]:
        message = (
            f"A {type} question {_COUNT_RULES[type]}, but this one has {len(keys)} correct and "
            f"{len(wrong)} wrong. Change the answers or the type."
        )
        yield Finding("option_count", message, True)


def _duplicates(prompt: str, keys: list[str], wrong: list[str]) -> Iterator[Finding]:
    identity = tidy if _ABOUT_WRITING.search(fold(prompt)) else _meaning
    first_seen: dict[object, int] = {}
    for position, text in enumerate(keys + wrong):
        first = first_seen.setdefault((identity(text), _layout(text)), position)
        if first != position:
            both = first < len(keys) <= position
            fault = "is both a correct and a wrong answer" if both else "is given twice"
            message = f"{excerpt(text)} {fault}. Make every option different."
            yield Finding("duplicate_options", message, True)
            return


def _layout(option: str) -> tuple[int, ...]:
    """How far each line is indented, where any is: in code that changes the meaning."""
    lines = [line.expandtabs(4) for line in option.strip().splitlines() if line.strip()]
    indents = tuple(len(line) - len(line.lstrip()) for line in lines)
    return indents if any(indents) else ()


def _meaning(option: str) -> str:
    """The option without a full stop, and without case except in symbols such as Co and mW."""

    def without_case(match: re.Match[str]) -> str:
        word = match[0].casefold()
        return match[0] if _SYMBOL.fullmatch(match[0]) and word not in FUNCTION_WORDS else word

    text = tidy(option)
    if len(text) == 1 or not text.strip("."):
        return text
    if len(text.split()) > 2:
        return text.casefold().removesuffix(".")
    return re.sub(r"[^\W\d_]+", without_case, text).removesuffix(".")


def _option_flaws(keys: list[str], wrong: list[str]) -> Iterator[Finding]:
    if keys and wrong:
        key = min(map(tidy, keys), key=len)
        longest = max(len(tidy(text)) for text in wrong)
        if len(key) > _LONGEST_RATIO * longest and _word_count(key) >= _LONGEST_MIN_WORDS:
            yield Finding(
                "longest_is_key",
                f"The correct answer is much longer than every wrong one ({len(key)} characters "
                f"against {longest}), which gives it away. Shorten it, or make the wrong answers "
                "as long and as detailed.",
            )
    if catch_all := next(filter(is_catch_all, keys + wrong), None):
        yield Finding(
            "all_or_none",
            f"{excerpt(catch_all)} can be picked or ruled out with partial knowledge. "
            "Replace it with an answer that stands on its own.",
        )


def _word_count(text: str) -> int:
    return len(text.split()) if " " in text or text.isascii() else len(words(text)) // 2


def _order_flaws(
    keys: list[str], wrong: list[str], options: Sequence[str] | None
) -> Iterator[Finding]:
    # Where the shown order is unknown, the key may stand anywhere among the wrong answers.
    shown = [text for text in options or wrong if not is_catch_all(text)]
    values = comparable_values([fold(text) for text in shown])
    if values and values not in (sorted(values), sorted(values, reverse=True)):
        message = "The numbers are out of order. List them from smallest to largest."
        yield Finding("unsorted_numbers", message)
    labels = [_OPTION_LABEL.match(fold(text)) for text in options or keys + wrong]
    letters = "".join(label[1] for label in labels if label)
    is_series = len(letters) == len(labels) > 2 and _is_series(letters)
    if is_series and (options is None or letters != "".join(sorted(letters))):
        message = "The options start with their own letters, which shuffling mixes up. Remove them."
        yield Finding("lettered_options", message)


def _is_series(letters: str) -> bool:
    return "abcdefghij".startswith("".join(sorted(letters)))


def _label_flaws(prompt: str, keys: list[str], wrong: list[str]) -> Iterator[Finding]:
    labels = [_BARE_LABEL.fullmatch(fold(text)) for text in keys + wrong]
    if not (keys and wrong and all(labels[: len(keys)])) or _LETTERED.search(fold(prompt)):
        return
    letters = "".join(label[1] for label in labels if label)
    only_labels = len(letters) == len(labels) and _is_series(letters)
    if only_labels or all(len(text) > 3 for text in wrong):
        message = f"The answer {excerpt(keys[0])} is only a letter. Write out every answer."
        yield Finding("label_for_answer", message)


def _stem_flaws(
    prompt: str, keys: list[str], wrong: list[str], type: QuestionType
) -> Iterator[Finding]:
    if type != "short_answer" and has_blank(prompt):
        message = "The question is a sentence with a blank. Ask a complete question instead."
        yield Finding("blank_in_stem", message)
    if type in ("multiple_choice", "multiple_select") and (word := negation_in(prompt)):
        yield Finding(
            "negative_stem",
            f'The question turns on "{word}", which is easy to miss. '
            "Ask for what is true or what should be done.",
        )
    telling = [key for key in keys if truth_of(key) is None and gives_away(prompt, key)]
    if telling and not any(gives_away(prompt, text) for text in wrong):
        yield Finding(
            "answer_in_stem",
            f"The question contains its own answer, {excerpt(telling[0])}. "
            "Reword the question without it.",
        )
    if mention := source_mention_in(prompt):
        yield Finding(
            "refers_to_source",
            f'The question refers to "{mention}", which a learner taking the test cannot see. '
            "Ask about the subject itself.",
        )
