"""Keeps what a learner's answer means, whether it has been given or is about to be."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from teachers_aid.catalog.option_values import read_fields
from teachers_aid.conf import Role
from teachers_aid.errors import Refusal
from teachers_aid.validation import advice
from teachers_aid.validation.dependants import Dependants
from teachers_aid.validation.projection import Row
from teachers_aid.validation.step import Step

_WAY = "Give the whole question again, with its id in `replaces`."


def changed_meanings(
    dependants: Dependants, steps: Sequence[Step], *, rewords: bool
) -> Iterator[tuple[Step, Refusal]]:
    """At apply, answered_since() holds the same line against answers that came later."""
    for step in steps:
        row = step.row
        if row.entity.name not in ("question", "question_option"):
            continue
        is_another = _is_another_option(row)
        asked = _questions(row) if is_another or _asks_otherwise(row) else []
        if any(dependants.learner_records(asked).values()):
            cause = "learners have answered this question, so its words, answers and key must stay."
            yield step, Refusal(f"{cause} {_WAY}").advised(advice.HAS_ANSWERS)
        elif is_another and not rewords:
            cause = "a learner may have this question open, so each answer must stay what it is."
            yield step, Refusal(f"{cause} {_WAY}").advised(advice.MAY_BE_OPEN)


def _is_another_option(row: Row) -> bool:
    """Whether the id, or the place, that a learner's page has would stand for something else."""
    if row.instance is None or row.deleted:
        return False
    if row.entity.name == "question":
        was, now = _options(row)
        return [text for text, _ in was] != [text for text, _ in now]
    parents = (
        (column, row.changes[column]) for column in row.changes if column in row.entity.parents
    )
    is_moved = any(row.entity.stored(row.instance, c) != (to and to.pk) for c, to in parents)
    return is_moved or _differs(row, "text")


def _asks_otherwise(row: Row) -> bool:
    if row.entity.name != "question":
        return row.instance is None or row.deleted or _differs(row, "is_correct")
    if row.instance is None or row.deleted:
        return False
    was, now = _options(row)
    return was != now or _differs(row, "prompt")


def _questions(row: Row) -> list[Row]:
    """The stored rows whose records count: its own, and those of a question that it joins."""
    joined = (to for to in row.changes.values() if isinstance(to, Row))
    found = (row, *(to for to in joined if to.entity.name == "question"))
    return [each for each in found if each.instance is not None]


def _differs(row: Row, role: Role) -> bool:
    column = row.entity.roles.get(role, "")
    if row.instance is None or column not in row.changes:
        return False
    was, now = row.entity.stored(row.instance, column), row.changes[column]
    return bool(_shown(row, column, was) != _shown(row, column, now))


def _shown(row: Row, column: str, value: Any) -> Any:
    """Markup and spacing are no part of a meaning."""
    return row.entity.to_plain(column, value).split() if isinstance(value, str) else value


def _options(row: Row) -> Iterator[list[tuple[list[str], bool]]]:
    """Those in a stored question's own row: as they are, and as the plan leaves them."""
    assert row.instance
    fields, stored = row.entity.options, row.entity.readable(row.instance)
    for values in (stored, stored | row.changes):
        options = read_fields(row.entity, fields, values) if fields else []
        yield [(option.text.split(), option.is_correct) for option in options]
