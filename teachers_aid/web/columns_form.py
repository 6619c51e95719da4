"""A teacher's word on what each column of a question sheet holds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from teachers_aid.reading.grids import Grid, Row, Workbook
from teachers_aid.reading.questions import QuestionSheet, read_questions

_USES = [
    ("", gettext_lazy("Not used")),
    ("prompt", gettext_lazy("Question")),
    ("options", gettext_lazy("Option")),
    ("key", gettext_lazy("Correct answer")),
    ("wrong", gettext_lazy("Wrong answer")),
    ("explanation", gettext_lazy("Explanation")),
    ("feedback", gettext_lazy("Feedback on an option")),
    ("type", gettext_lazy("Type of question")),
]


class ColumnsForm(forms.Form):
    """Built on `UnknownColumns.to_dict()`, with a field named for each column's letter."""

    key_style = forms.ChoiceField(
        label=gettext_lazy("The correct answer is given as"),
        required=False,
        choices=[
            ("", gettext_lazy("Work it out")),
            ("letter", gettext_lazy("A letter: A is the first option")),
            ("number", gettext_lazy("A number: 1 is the first option")),
            ("number from 0", gettext_lazy("A number: 0 is the first option")),
            ("text", gettext_lazy("The option’s own text")),
        ],
    )
    no_header = forms.BooleanField(
        label=gettext_lazy("The first row is a question, not headings"), required=False
    )

    def __init__(self, asked: Mapping[str, Any], data: Any = None) -> None:
        self._asked = asked
        suggested = {
            letter: use
            for use, _label in _USES
            for letter in _listed(asked["suggested"].get(use, []))
        }
        super().__init__(suggested if data is None else data)
        for letter in asked["letters"]:
            label = _("Column %(letter)s") % {"letter": letter}
            self.fields[letter] = forms.ChoiceField(label=label, required=False, choices=_USES)

    def heads(self) -> list[tuple[forms.BoundField, str]]:
        pairs = zip(self._asked["letters"], self._asked["headings"], strict=True)
        return [(self[letter], heading) for letter, heading in pairs]

    def clean(self) -> dict[str, Any]:
        uses = self._uses()
        if len(uses.get("prompt", ())) != 1:
            raise forms.ValidationError(_("Choose one column as the question."))
        if not uses.keys() & {"key", "options"}:
            raise forms.ValidationError(_("Choose the column with the correct answer."))
        if "feedback" in uses and len(uses["feedback"]) != len(uses.get("options", ())):
            raise forms.ValidationError(_("Choose a feedback column for each option, or none."))
        return self.cleaned_data

    def columns(self) -> dict[str, Any]:
        """As `columns=` takes them."""
        header = 0 if self.cleaned_data["no_header"] else self._asked["suggested"].get("header")
        return self._uses() | {
            "key_style": self.cleaned_data["key_style"] or None,
            "header": header,
        }

    def sample(self) -> QuestionSheet:
        """The previewed rows as these columns read them. The file is not opened."""
        cells = [self._asked["headings"], *self._asked["rows"]]
        rows = [Row(number, row) for number, row in enumerate(cells, 1) if any(row)]
        header = 0 if self.cleaned_data["no_header"] else 1
        workbook = Workbook(self._asked["file"], [Grid("", rows)])
        return read_questions(workbook, self.columns() | {"header": header})

    def _uses(self) -> dict[str, Any]:
        uses: dict[str, Any] = {}
        for letter in self._asked["letters"]:
            if use := self.cleaned_data.get(letter):
                uses.setdefault(use, []).append(letter)
        return uses


def _listed(letters: str | list[str]) -> list[str]:
    return [letters] if isinstance(letters, str) else letters
