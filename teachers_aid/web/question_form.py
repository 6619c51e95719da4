"""A form for a question and its answers, however the host keeps them."""

from __future__ import annotations

from dataclasses import replace
from itertools import zip_longest
from typing import Any

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from teachers_aid.catalog import get_catalog
from teachers_aid.catalog.labels import word
from teachers_aid.catalog.option_values import Option
from teachers_aid.catalog.options import MAX_OPTIONS
from teachers_aid.course import Question, QuestionLayout
from teachers_aid.course.question import infer_type
from teachers_aid.course.question_layout import options_of
from teachers_aid.proposals.wording import QUESTION_TYPES
from teachers_aid.storable import without_overrides
from teachers_aid.web.start_form import TextField

BLANK = Question("", "multiple_choice", ())
ANSWER_FIELDS = ("answer", "correct", "feedback")
_SPARE_ANSWERS, _FEWEST_ROWS = 2, 4


class QuestionForm(forms.Form):
    """A field that is not posted keeps its value. With no question, it has no fields of its own."""

    def __init__(self, question: Question | None, data: Any = None) -> None:
        super().__init__(data, label_suffix="", use_required_attribute=False)
        self.old_question = question
        self.layout = layout = QuestionLayout.of(get_catalog())
        if question is None or layout is None:
            return
        self.fields["prompt"] = text_field(capfirst(word(layout.question.name)), question.prompt, 2)
        if "type" in layout.question.roles and question is not BLANK:
            kinds = [(kind, QUESTION_TYPES[kind]) for kind in layout.types]
            self.fields["type"] = choice_field(_("Kind"), question.type, kinds)
        if layout.keeps_explanation:
            self.fields["explanation"] = text_field(_("Explanation"), question.explanation, 2)
        self.fields["prompt"].widget.attrs["autofocus"] = True

    def answers(self) -> list[Option]:
        """A row for each answer, and some empty ones for more."""
        given = self._options()
        most = (self.layout and self.layout.option_count) or MAX_OPTIONS
        rows = min(max(len(given) + _SPARE_ANSWERS, _FEWEST_ROWS), most)
        return given + [Option("", False, "")] * (rows - len(given))

    def question(self) -> Question | None:
        """None if it is as it was."""
        if self.old_question is None:
            return None
        names = (name for name in ("prompt", "type", "explanation") if self.is_changed(name))
        new = replace(self.old_question, **{name: self.cleaned_data[name] for name in names})
        if self.has_other_answers():
            options = self._options()
            feedback = {each.text: each.feedback for each in options if each.feedback}
            pairs = tuple((each.text, each.is_correct) for each in options)
            new = replace(new, options=pairs, feedback=feedback)
            if "type" not in self.fields:
                new = replace(new, type=infer_type(new.correct, new.wrong))
        return None if new == self.old_question else new

    def has_other_answers(self) -> bool:
        return self.old_question is not None and self._options() != self._old_options()

    def is_changed(self, name: str) -> bool:
        return name in self.data and name in self.changed_data

    def clean(self) -> dict[str, Any]:
        if self.old_question and len(self._options()) > MAX_OPTIONS:
            raise forms.ValidationError(_("There may be at most %d answers.") % MAX_OPTIONS)
        return self.cleaned_data

    def _old_options(self) -> list[Option]:
        old = options_of(self.old_question) if self.old_question else []
        return [Option(as_typed(o.text), o.is_correct, as_typed(o.feedback)) for o in old]

    def _options(self) -> list[Option]:
        posted: Any = self.data
        old = self.old_question
        assert old
        if "answer" not in posted:
            return self._old_options()
        texts, right, said = (posted.getlist(name) for name in ANSWER_FIELDS)
        said = said or [old.feedback.get(as_typed(text), "") for text in texts]
        return [
            Option(as_typed(text), str(index) in right, as_typed(feedback))
            for index, (text, feedback) in enumerate(zip_longest(texts, said, fillvalue=""))
            if text.strip()
        ]


def as_typed(value: Any) -> str:
    """A text as it comes back from a browser that was given it."""
    text = "" if value is None else without_overrides(str(value), entities=True)
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def text_field(label: Any, value: Any, rows: int) -> forms.Field:
    text = as_typed(value)
    is_area = rows > 1 or "\n" in text
    widget = forms.Textarea({"rows": rows}) if is_area else forms.TextInput()
    widget.attrs["dir"] = "auto"
    return TextField(label=label, initial=text, required=False, widget=widget)


def choice_field(label: Any, value: Any, choices: list[tuple[Any, Any]]) -> forms.Field:
    return forms.ChoiceField(label=label, initial=value, choices=choices, required=False)
