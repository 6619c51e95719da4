"""Stored questions, and the operations that change them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from teachers_aid.catalog.option_values import read_row, write_row
from teachers_aid.course.columns import Values, extras_of
from teachers_aid.course.question import Question
from teachers_aid.course.question_layout import QuestionLayout
from teachers_aid.course.values import Course
from teachers_aid.errors import Refusal
from teachers_aid.plan import ChangeOperation, to_json
from teachers_aid.validation import PlanBuilder, Row
from teachers_aid.validation.uniqueness import position_rule


@dataclass(frozen=True)
class StoredQuestion:
    row: Row
    options: list[Row]
    question: Question
    holders: list[Row]
    answered: bool

    @property
    def in_use(self) -> bool:
        """Learners have answered it, or another test has it too: it must stay as it is."""
        return self.answered or len(self.holders) > 1

    def tests_in(self, course: Course) -> list[Row]:
        """Another course may have the question too."""
        if len(self.holders) < 2:
            return self.holders
        own = {str(test.id) for test in course.all_tests()}
        return [holder for holder in self.holders if str(holder.id) in own] or self.holders[:1]


class StoredQuestions:
    """Reads stored questions in bulk, and works out the operations that change them."""

    def __init__(self, builder: PlanBuilder, layout: QuestionLayout) -> None:
        self._builder = builder
        self._layout = layout

    def by_id(self, ids: Iterable[Any]) -> dict[Any, StoredQuestion]:
        """Those that still exist and are in scope, by the id as given."""
        layout, checker = self._layout, self._builder.checker
        rows = checker.projection.find_many(layout.question, ids)
        answers = checker.dependants.learner_records(rows.values())
        order = layout.option and layout.option.roles.get("order")
        options: dict[Row, list[Row]] = defaultdict(list)
        for row in rows.values():
            held = (other for _, other in checker.dependants.inside(row))
            own = [
                o for o in held if o.entity is layout.option and checker.projection.is_visible(o)
            ]
            options[row] = sorted(own, key=lambda option: (order and option.value(order)) or 0)
        return {
            id: StoredQuestion(
                row,
                options[row],
                layout.read(_values(row), [_values(option) for option in options[row]], row.id),
                self._holders(row),
                answered=answers[row] > 0,
            )
            for id, row in rows.items()
        }

    def can_rewrite(self, stored: StoredQuestion, question: Question) -> bool:
        """Whether every answer, given or about to be, would still mean what it does."""
        old, fields, keys = stored.question, self._layout.question.options, dict(question.options)
        if fields and fields.key_is_apart and dict(old.options).keys() == keys.keys():
            # The site keeps no order, so another order is no change.
            question = replace(question, options=tuple((t, keys[t]) for t in dict(old.options)))
        if (old.prompt, old.options) == (question.prompt, question.options):
            return True
        # Where options are not rows, a learner's page names them by their places.
        words = [[each.prompt, *dict(each.options)] for each in (old, question)]
        return not stored.in_use and (self._layout.option is not None or words[0] == words[1])

    def rewrite(self, stored: StoredQuestion, question: Question) -> list[ChangeOperation]:
        """In place, changing only what differs. An option with other words is a new row."""
        entity, rows = self._layout.option, self._layout.option_rows(question)
        if entity is None:
            return self._led(stored, question, [])
        order = entity.roles.get("order", "")
        positions = _positions(stored.options, order, len(rows)) if order in entity.fields else []
        pairs = _same_options(stored, question, has_positions=bool(positions))
        operations = [
            ChangeOperation.delete(entity.name, row.id)
            for row in stored.options
            if row not in pairs.values()
        ]
        earlier = {read_row(entity, _values(row)).text: _values(row) for row in stored.options}
        for place, (text, _) in enumerate(question.options):
            if positions:
                rows[place][order] = positions[place]
            if place in pairs and text not in question.feedback and "feedback" in entity.roles:
                rows[place][entity.roles["feedback"]] = ""
            elif place not in pairs and text in earlier:
                rows[place] = extras_of(entity, earlier[text]) | rows[place]
        operations += _option_changes([(row, rows[place]) for place, row in pairs.items()])
        new = [values for place, values in enumerate(rows) if place not in pairs]
        return self._led(
            stored, question, operations + self._layout.create_options(new, stored.row.id)
        )

    def reword(self, stored: StoredQuestion, question: Question) -> list[ChangeOperation]:
        """The same question in other words, such as a translation: each option keeps its row."""
        rows = self._layout.option_rows(question)
        return self._led(stored, question, _option_changes(zip(stored.options, rows, strict=True)))

    def _led(
        self, stored: StoredQuestion, question: Question, options: list[ChangeOperation]
    ) -> list[ChangeOperation]:
        """The question leads its item, even if only its options change."""
        lead = _changes(stored.row, self._differing(stored.question, question))
        if options and not lead:
            lead = [ChangeOperation.update(stored.row.entity.name, stored.row.id, {})]
        return lead + options

    def _differing(self, old: Question, new: Question) -> Values:
        """What reads the same keeps its stored form, with a person's markup or further keys."""
        values, fields = self._layout.values(new), self._layout.question.options
        try:
            was = self._layout.values(old)
        except Refusal:
            return values
        changed = {column for column in values if values[column] != was[column]}
        if fields and changed.intersection(fields.columns):
            # A key names a place, so it is written with all the options.
            changed.update(fields.columns)
        return {column: value for column, value in values.items() if column in changed}

    def _holders(self, row: Row) -> list[Row]:
        containers = self._builder.checker.projection.containers(row, planned=False)
        return [held for held in containers if held and held.entity is self._layout.holder]


def _positions(options: list[Row], column: str, count: int) -> list[Any]:
    """Those that the options have, and more after them."""
    positions = [option.value(column) or 0 for option in options]
    if len(set(positions)) < len(positions):
        positions = []
    while len(positions) < count:
        positions.append(positions[-1] + 1 if positions else 1)
    return [to_json(position) for position in positions]


def _same_options(
    stored: StoredQuestion, question: Question, *, has_positions: bool
) -> dict[int, Row]:
    """By its new place, each row that has the words for it and can be shown there."""
    places = {text: place for place, (text, _) in enumerate(stored.question.options)}
    pairs: dict[int, Row] = {}
    last = -1
    for place, (text, _) in enumerate(question.options):
        was = places.pop(text, -1)
        if not has_positions:
            # Shown by their ids, so no kept row can follow a new one.
            if was <= last:
                break
            pairs[place], last = stored.options[was], was
        elif was == place or (was >= 0 and not position_rule(stored.options[was].entity)):
            pairs[place] = stored.options[was]
    return pairs


def _option_changes(pairs: Iterable[tuple[Row, Values]]) -> list[ChangeOperation]:
    # Keys are taken away first, for a site that allows only one at a time.
    ordered = sorted(pairs, key=lambda pair: read_row(pair[0].entity, pair[1]).is_correct)
    return [each for row, values in ordered for each in _changes(row, _news(row, values))]


def _values(row: Row) -> Values:
    assert row.instance
    return row.entity.readable(row.instance)


def _news(row: Row, values: Values) -> Values:
    """An option keeps the markup and the points that a person gave it, while it reads the same."""
    was, will_be = (write_row(row.entity, read_row(row.entity, v)) for v in (_values(row), values))
    same = {column for column, value in will_be.items() if value == was.get(column)}
    return {column: value for column, value in values.items() if column not in same}


def _changes(row: Row, values: Mapping[str, Any]) -> list[ChangeOperation]:
    empty = (None, "")
    now = ((column, value, to_json(row.value(column))) for column, value in values.items())
    changed = {c: new for c, new, old in now if new != old and not (new in empty and old in empty)}
    return [ChangeOperation.update(row.entity.name, row.id, changed)] if changed else []
