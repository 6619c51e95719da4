"""A part of a course as a list of texts, and back. Keys and structure never leave the code."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from teachers_aid.chat.tasks import Text
from teachers_aid.course import Lesson, Question
from teachers_aid.course.values import Part

Value = Part | Question
V = TypeVar("V", bound=Value)


def texts_of(value: Value) -> tuple[Text, ...]:
    """Those that are not empty."""
    return tuple(text for text in _all_texts(value) if text.text.strip())


def with_texts(value: V, texts: Sequence[str]) -> V:
    """With these in the places of texts_of()."""
    given = iter(texts)
    new = iter([next(given) if old.text.strip() else old.text for old in _all_texts(value)])
    if isinstance(value, Question):
        prompt, explanation = next(new), next(new)
        answers = [(next(new), is_right, next(new)) for _, is_right in value.options]
        return replace(
            value,
            prompt=prompt,
            explanation=explanation,
            options=tuple((text, is_right) for text, is_right, _ in answers),
            feedback={text: feedback for text, _, feedback in answers if feedback},
        )
    assert isinstance(value, Part)
    part = replace(value, title=" ".join(next(new).split()), summary=next(new))
    return replace(part, body=next(new)) if isinstance(part, Lesson) else part


def _all_texts(value: Value) -> list[Text]:
    if isinstance(value, Question):
        texts = [Text("question", value.prompt), Text("explanation", value.explanation)]
        for option, is_right in value.options:
            texts.append(Text("right answer" if is_right else "wrong answer", option))
            texts.append(Text("feedback on that answer", value.feedback.get(option, "")))
        return texts
    kind = type(value).__name__.lower()
    texts = [Text(f"{kind} title", value.title), Text(f"{kind} summary", value.summary)]
    return (
        [*texts, Text("lesson, whose markup stays", value.body)]
        if isinstance(value, Lesson)
        else texts
    )
