from __future__ import annotations

from typing import Any

from django import forms
from django.db import transaction

from school.models import Answer, Attempt, Question, Test


class AttemptForm(forms.Form):
    """One field for each question of a test."""

    def __init__(self, test: Test, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.test = test
        questions = test.questions.prefetch_related("options")
        self.questions = {f"q{question.pk}": question for question in questions}
        self.fields.update({name: _field(question) for name, question in self.questions.items()})

    @transaction.atomic
    def save(self, learner: Any) -> Attempt:
        answers = [_mark(q, self.cleaned_data[name]) for name, q in self.questions.items()]
        score = 100 * sum(answer.is_correct for answer in answers) // len(answers)
        attempt = Attempt(test=self.test, learner=learner, score=score)
        attempt.passed = score >= self.test.pass_mark
        for answer in answers:
            answer.attempt = attempt
        attempt.save()
        Answer.objects.bulk_create(answers)
        return attempt


def _field(question: Question) -> forms.Field:
    label = question.prompt
    if question.type == Question.Type.SHORT_ANSWER:
        return forms.CharField(label=label, max_length=500)
    choices = [(option.pk, option.text) for option in question.options.all()]
    if question.type == Question.Type.MULTIPLE_SELECT:
        return forms.MultipleChoiceField(
            label=label, choices=choices, widget=forms.CheckboxSelectMultiple
        )
    return forms.ChoiceField(label=label, choices=choices, widget=forms.RadioSelect)


def _mark(question: Question, given: str | list[str]) -> Answer:
    options = question.options.all()
    right = [option for option in options if option.is_correct]
    if question.type == Question.Type.SHORT_ANSWER:
        accepted = {option.text.casefold() for option in right}
        return Answer(
            question=question, text=str(given), is_correct=str(given).casefold() in accepted
        )
    ids = [given] if isinstance(given, str) else given
    chosen = [option for option in options if str(option.pk) in ids]
    text = "; ".join(option.text for option in chosen)
    return Answer(question=question, text=text, is_correct=chosen == right)
