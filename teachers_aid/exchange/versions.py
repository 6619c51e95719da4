"""The order of questions and options in each version of a paper."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

from teachers_aid.course import Question
from teachers_aid.quality.options import depends_on_order, is_catch_all, position_named_in


def shuffled(questions: Sequence[Question], version: int) -> list[Question]:
    """The first version has the site's order. Each is the same whenever it is printed."""
    if not version:
        return list(questions)
    order = sorted(questions, key=lambda question: _lot(version, question.id))
    if order == list(questions):
        order = order[1:] + order[:1]
    return [_with_options_moved(question, version) for question in order]


def _with_options_moved(question: Question, version: int) -> Question:
    texts = [text for text, _ in question.options]
    said = [question.prompt, question.explanation, *question.feedback.values(), *texts]
    # "Both A and B" would come to mean other options, and the key would be wrong.
    names_places = any(map(depends_on_order, texts)) or any(map(position_named_in, said))
    if names_places or question.type in ("true_false", "short_answer"):
        return question
    # "All of the above" stays below what it was below.
    count = next((place for place, text in enumerate(texts) if is_catch_all(text)), len(texts))
    moved = sorted(question.options[:count], key=lambda option: _lot(version, question.id, option))
    return replace(question, options=(*moved, *question.options[count:]))


def _lot(*parts: object) -> bytes:
    return sha256(ascii(parts).encode()).digest()
