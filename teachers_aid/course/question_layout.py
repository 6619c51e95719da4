"""A question as the host's rows, and the host's rows as a question."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.utils.translation import gettext_lazy as _

from teachers_aid.catalog import Entity, EntityCatalog
from teachers_aid.catalog.links import can_hold, column_to
from teachers_aid.catalog.option_values import (
    Option,
    read_fields,
    read_row,
    write_fields,
    write_row,
)
from teachers_aid.conf import QuestionType
from teachers_aid.course.columns import Values, extras_of
from teachers_aid.course.placing import placed_in
from teachers_aid.course.question import Question, infer_type
from teachers_aid.errors import Advice, Refusal
from teachers_aid.plan import ChangeOperation
from teachers_aid.validation.values import clean_value

_USUAL_OPTIONS = 4
_NO_SUCH_TYPE = Advice(
    _("This site cannot hold this kind of question."),
    _("Give it one correct answer and some wrong ones."),
)


@dataclass(frozen=True)
class QuestionLayout:
    question: Entity
    # None where the question's own row holds the options.
    option: Entity | None
    # What questions go in: the test, or on a site without tests, the lesson, module or course.
    holder: Entity

    @classmethod
    def of(cls, catalog: EntityCatalog) -> QuestionLayout | None:
        return None if cls.obstacle(catalog) else cls._find(catalog)

    @classmethod
    def obstacle(cls, catalog: EntityCatalog) -> str:
        """Why questions cannot be written for this host, or nothing."""
        question = catalog.entities.get("question")
        needs = {"question": ["prompt"]}
        if not (question and question.options):
            needs["question_option"] = ["text", "is_correct"]
        for name, roles in needs.items():
            if name not in catalog.entities:
                other = ", and 'question' has no 'options'" if question else ""
                return f"TEACHERS_AID['ENTITIES'] has no {name!r}{other}."
            if missing := [role for role in roles if role not in catalog.entities[name].roles]:
                return f"TEACHERS_AID['ENTITIES'][{name!r}]['roles'] has no {missing[0]!r}."
        layout = cls._find(catalog)
        if layout is None:
            return (
                "Nothing links a question to a test. If they are linked many-to-many, list that "
                "link in TEACHERS_AID['RELATIONS']."
            )
        if layout.option and not layout.option_link:
            return "'question_option' has no link to 'question'."
        if not layout.types:
            return "The columns in 'options' can hold none of the types in 'question_types'."
        return ""

    @classmethod
    def _find(cls, catalog: EntityCatalog) -> QuestionLayout | None:
        question = catalog.entities["question"]
        option = None if question.options else catalog.entities["question_option"]
        names = ["test"] if "test" in catalog.entities else ["lesson", "module", "course"]
        holders = (catalog.entities[name] for name in names if name in catalog.entities)
        holder = next((holder for holder in holders if can_hold(holder, question)), None)
        return cls(question, option, holder) if holder else None

    @property
    def types(self) -> list[QuestionType]:
        return list(self.question.question_types)

    @property
    def keeps_explanation(self) -> bool:
        return "explanation" in self.question.roles

    @property
    def keeps_feedback(self) -> bool:
        if fields := self.question.options:
            return bool(fields.config.feedback)
        return bool(self.option and "feedback" in self.option.roles)

    @property
    def option_count(self) -> int | None:
        """How many options a writer should give, where the host has a place for each."""
        fields = self.question.options
        if fields is None or not fields.holds_wrong_answers:
            return None
        return fields.most if fields.config.columns or fields.most < _USUAL_OPTIONS else None

    @property
    def advice(self) -> str:
        """What a writer must know of the host's limits, beyond `types`. Often nothing."""
        fields = self.question.options
        limits = [f"Give {self.option_count} answers in all."] if self.option_count else []
        if fields and not fields.holds_several_keys:
            limits.append("Give exactly one correct answer.")
        return " ".join(limits)

    @property
    def columns(self) -> set[str]:
        """Those of the question's row that a Question stands for."""
        entity = self.question
        covered = {column for role, column in entity.roles.items() if role != "order"}
        return covered | set(entity.options.columns if entity.options else ())

    @property
    def option_link(self) -> str:
        return (column_to(self.option, self.question) or "") if self.option else ""

    def values(self, question: Question) -> Values:
        """For the question's own row. Raises Refusal where the host cannot hold it."""
        entity, roles = self.question, self.question.roles
        options = entity.options and write_fields(entity, entity.options, options_of(question))
        if question.type not in entity.question_types:
            raise Refusal(f"this site has no question type {question.type!r}.").advised(
                _NO_SUCH_TYPE
            )
        values = {roles["prompt"]: entity.from_plain(roles["prompt"], question.prompt)}
        if "type" in roles:
            values[roles["type"]] = entity.question_types[question.type]
        if column := roles.get("explanation"):
            answer = "; ".join(question.correct) if column in entity.required else ""
            values[column] = entity.from_plain(column, question.explanation or answer)
        if roles.get("title") in entity.required:
            limit = entity.columns[roles["title"]].max_length
            values[roles["title"]] = entity.from_plain(roles["title"], question.prompt[:limit])
        return values | (options or {})

    def option_rows(self, question: Question) -> list[Values]:
        """Empty where options are not rows."""
        entity = self.option
        return [write_row(entity, option) for option in options_of(question)] if entity else []

    def create(
        self, question: Question, ref: str, containers: Mapping[Entity, Any]
    ) -> list[ChangeOperation]:
        """One item: the question, its link to the test where that is a row, and its options."""
        values = {**question.extras, **self.values(question)}
        operations = placed_in(self.question, values, ref, containers)
        return operations + self.create_options(self.option_rows(question), f"${ref}")

    def create_options(self, rows: Iterable[Values], question_id: Any) -> list[ChangeOperation]:
        link, entity = {self.option_link: question_id}, self.option
        return [ChangeOperation.create(entity.name, row | link) for row in rows] if entity else []

    def read(
        self, values: Mapping[str, Any], rows: Sequence[Mapping[str, Any]] = (), id: Any = None
    ) -> Question:
        """From the columns of a question and of its option rows, stored or proposed."""
        entity = self.question
        options = [read_row(self.option, row) for row in rows] if self.option else []
        if entity.options:
            options = read_fields(entity, entity.options, values)
        question = Question(
            entity.text(values, "prompt"),
            "multiple_choice",
            tuple((option.text, option.is_correct) for option in options),
            entity.text(values, "explanation"),
            {option.text: option.feedback for option in options if option.feedback},
            id=id,
            extras=extras_of(entity, values, self.columns),
        )
        # Several of our types may share one stored value; then the options tell them apart.
        stored = values.get(entity.roles.get("type", ""))
        kinds = [kind for kind, value in entity.question_types.items() if value == stored]
        inferred = infer_type(question.correct, question.wrong)
        if inferred in kinds or not kinds or (inferred, stored) == ("multiple_select", None):
            return replace(question, type=inferred)
        return replace(question, type=kinds[0])

    def sample(self) -> Question:
        """A harmless question that the host can hold, to try its settings with."""
        kind = self.types[0]
        count = self.option_count or (1 if kind == "short_answer" else 2)
        return Question("Is it?", kind, tuple((f"Answer {n}", not n) for n in range(count)))

    def as_stored(self, question: Question) -> Question:
        """Less what the host has no field for."""
        return self.read(self.values(question), self.option_rows(question), question.id)

    def require_storable(self, question: Question) -> None:
        """Refuse a question that the host cannot hold, before there is a plan to put it in."""
        for column, value in self.values(question).items():
            clean_value(self.question, column, value)
        for row in self.option_rows(question):
            assert self.option
            for column, value in row.items():
                clean_value(self.option, column, value)


def options_of(question: Question) -> list[Option]:
    feedback = question.feedback
    return [Option(text, right, feedback.get(text, "")) for text, right in question.options]
