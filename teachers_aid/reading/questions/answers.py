"""From a question's cells to its type, its keys and its wrong answers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from teachers_aid.conf import QuestionType
from teachers_aid.reading.document import Location
from teachers_aid.reading.questions.columns import Column, Header
from teachers_aid.reading.questions.entry import Entry, StrayKey, UnreadableRow
from teachers_aid.reading.questions.keys import KeyColumn
from teachers_aid.reading.questions.sheet import SheetQuestion
from teachers_aid.reading.questions.truths import Truths
from teachers_aid.reading.questions.vocabulary import TRUTHS, Declared, declared_type, simplify
from teachers_aid.translation import gettext

Answers = list[tuple[str, bool]]

_ASKS_FOR_SEVERAL = re.compile(r"\b(?:which|select|choose|tick|pick|all that)\b", re.IGNORECASE)


class AnswerReader:
    """Reads the questions of one table."""

    def __init__(self, entries: Sequence[Entry], header: Header) -> None:
        choices = [entry for entry in entries if declared_type(entry.type) != "short_answer"]
        self._columns = {column: KeyColumn(column, choices, header) for column in header.keys}
        typed = ([*entry.options.values()] or [*entry.keys.values()] for entry in choices)
        self._truths = Truths(texts[0] for texts in typed if len(texts) == 1)

    def read(self, entry: Entry, location: Location) -> SheetQuestion:
        declared = declared_type(entry.type)
        if entry.fault:
            raise UnreadableRow(entry.fault)
        if not entry.prompt:
            raise UnreadableRow(gettext("has no question"))
        if declared == "unsupported":
            raise UnreadableRow(
                gettext('has the type "%(type)s", which cannot be imported') % {"type": entry.type}
            )
        # A heading merged across the table repeats one text in every cell.
        if {*entry.options.values(), *entry.keys.values()} <= {entry.prompt}:
            raise UnreadableRow(gettext("has no answers"))
        answers = self._answers(entry, declared)
        if not any(is_key for _, is_key in answers):
            raise UnreadableRow(gettext("has no correct answer"))
        if any((text, False) in answers for text, is_key in answers if is_key):
            raise UnreadableRow(gettext("has the same answer as right and as wrong"))
        feedback = _feedback(entry, answers)
        on_keys = (text for text, (_, is_key) in zip(feedback, answers, strict=False) if is_key)
        explanation = entry.explanation or "\n".join(dict.fromkeys(filter(None, on_keys)))
        if len(answers) == 1 and (truth := self._truth(entry, answers[0][0], declared)) is not None:
            answers, declared = [("True", truth), ("False", not truth)], "true_false"
            feedback = _feedback(replace(entry, feedback={}), answers)
        type, answers = _typed(entry, declared, answers)
        return SheetQuestion(
            prompt=entry.prompt,
            type=type,
            correct=[text for text, is_key in answers if is_key],
            wrong=[text for text, is_key in answers if not is_key],
            options=[text for text, _ in answers],
            explanation=explanation,
            location=location,
            has_order=entry.has_order,
            feedback=feedback,
        )

    def _truth(self, entry: Entry, answer: str, declared: Declared | None) -> bool | None:
        if declared == "short_answer":
            return None
        return self._truths.read(entry.prompt, answer, declared=declared == "true_false")

    def _answers(self, entry: Entry, declared: Declared | None) -> Answers:
        if entry.marked is not None:
            keys = entry.marked
        elif declared == "short_answer":
            return [(text, True) for text in self._accepted(entry)]
        elif not entry.options:
            return self._without_options(entry, declared)
        else:
            keys = self._named_by_keys(entry)
        if declared == "short_answer" and not keys and entry.has_order:
            keys = set(entry.options)
        return [(text, place in keys) for place, text in entry.options.items()]

    def _named_by_keys(self, entry: Entry) -> set[int]:
        found = [self._columns[column].read(entry) for column in entry.keys]
        # "Correct 1" and "Correct 2" add up; a letter and its text say the same thing twice.
        if len(set(found)) > 1 and all(column.label is None for column in entry.keys):
            raise StrayKey(gettext("has two keys that disagree"))
        return set().union(*found)

    def _accepted(self, entry: Entry) -> list[str]:
        pointing = [key for key in entry.keys.items() if entry.options and self._is_label(*key)]
        keys = [key for column, key in entry.keys.items() if (column, key) not in pointing]
        return list(dict.fromkeys([*keys, *entry.options.values()]))

    def _without_options(self, entry: Entry, declared: Declared | None) -> Answers:
        for column, key in entry.keys.items():
            is_truth = declared == "true_false" or self._truth(entry, key, declared) is not None
            if not is_truth and self._is_label(column, key):
                raise UnreadableRow(gettext('has the key "%(key)s" but no options') % {"key": key})
            if not is_truth and self._truths.is_unknown_sign(entry.prompt):
                raise UnreadableRow(
                    gettext('has the key "%(key)s"; for a statement, write TRUE or FALSE')
                    % {"key": key}
                )
        return [(key, True) for key in entry.keys.values()]

    def _is_label(self, column: Column, key: str) -> bool:
        return self._columns[column].is_label(key)


def _feedback(entry: Entry, answers: Answers) -> list[str]:
    places = list(entry.options) if len(entry.options) == len(answers) else [-1] * len(answers)
    texts = [
        entry.feedback.get(place) or ("" if is_key else entry.if_wrong)
        for place, (_, is_key) in zip(places, answers, strict=True)
    ]
    return texts if any(texts) else []


def _typed(
    entry: Entry, declared: Declared | None, answers: Answers
) -> tuple[QuestionType, Answers]:
    keys = sum(is_key for _, is_key in answers)
    if declared == "short_answer" and keys == len(answers):
        return declared, answers
    if keys == 1 and sorted(simplify(text) for text, _ in answers) == ["false", "true"]:
        return "true_false", [(text.capitalize(), is_key) for text, is_key in answers]
    if declared is None and keys == len(answers):
        lists_options = entry.options and (entry.keys or _ASKS_FOR_SEVERAL.search(entry.prompt))
        if keys == 1 or not lists_options:
            return "short_answer", answers
    truths = {TRUTHS.get(simplify(text)) for text, _ in answers}
    is_pair = keys == 1 and len(answers) == 2
    if is_pair and (declared == "true_false" or truths == {True, False}):
        return "true_false", answers
    too_many_keys = keys > 1 and declared == "multiple_choice"
    if len(answers) < 2 or too_many_keys or declared in ("true_false", "short_answer"):
        counts = gettext("%(keys)s correct and %(count)s wrong") % {
            "keys": keys,
            "count": len(answers) - keys,
        }
        raise UnreadableRow(
            gettext('has the type "%(type)s", which its answers (%(counts)s) do not fit')
            % {"type": entry.type, "counts": counts}
        )
    several = keys > 1 or declared == "multiple_select"
    return "multiple_select" if several else "multiple_choice", answers
