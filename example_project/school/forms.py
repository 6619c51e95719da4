from __future__ import annotations

import hashlib
import uuid
from typing import Any

from django import forms
from django.db import transaction

from school.models import Answer, Attempt, Question, Test
from school.templatetags.school_markdown import plain


class AttemptForm(forms.Form):
    """One field for each question of a test."""

    # Names one opening of the test, so that handing it in twice stores one attempt.
    sitting = forms.UUIDField(required=False, widget=forms.HiddenInput)
    # What each question looked like when the test was opened.
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, test: Test, data: Any = None) -> None:
        self.test = test
        questions = test.questions.prefetch_related("options")
        self.questions = {f"q{question.pk}": question for question in questions}
        looks = {name: _look(question) for name, question in self.questions.items()}
        now = " ".join([str(test.pass_mark), *looks.values()])
        then = data.get("seen", now) if data is not None else now
        self.has_test_changed = set(then.split()) != set(now.split())
        changed = [name for name, look in looks.items() if look not in then.split()]
        if data is not None:
            # An answer to other words must not be marked, nor shown as chosen.
            data = data.copy()
            data["seen"] = now
            for name in changed:
                data.pop(name, None)
        super().__init__(data, label_suffix="", initial={"sitting": uuid.uuid4(), "seen": now})
        self.fields.update({name: _field(question) for name, question in self.questions.items()})
        for name in changed:
            self.fields[name].error_messages["required"] = "This question is new or has changed."

    def earlier_attempt(self, learner: Any) -> Attempt | None:
        """The one that this sitting has already been handed in as."""
        sitting = self.cleaned_data.get("sitting")
        return (
            self.test.attempts.filter(learner=learner, sitting=sitting).first() if sitting else None
        )

    @transaction.atomic
    def save(self, learner: Any) -> Attempt:
        answers = [_mark(q, self.cleaned_data[name]) for name, q in self.questions.items()]
        score = _per_cent(sum(answer.is_correct for answer in answers), len(answers))
        attempt, is_new = Attempt.objects.get_or_create(
            test=self.test,
            learner=learner,
            sitting=self.cleaned_data["sitting"] or uuid.uuid4(),
            defaults={"score": score, "passed": score >= self.test.pass_mark},
        )
        if is_new:
            for answer in answers:
                answer.attempt = attempt
            Answer.objects.bulk_create(answers)
        return attempt


def _look(question: Question) -> str:
    """Only what the learner sees, so that it gives no key away."""
    is_typed = question.type == Question.Type.SHORT_ANSWER
    options = [] if is_typed else sorted((o.pk, o.text) for o in question.options.all())
    shown = ascii((question.pk, question.type, question.prompt, options))
    return hashlib.sha256(shown.encode()).hexdigest()[:12]


def _per_cent(right: int, total: int) -> int:
    """To the nearest, but 100 only with no mistake."""
    return 100 if right == total else min((200 * right + total) // (2 * total), 99)


def _field(question: Question) -> forms.Field:
    label = plain(question.prompt)
    if question.type == Question.Type.SHORT_ANSWER:
        return forms.CharField(label=label, max_length=500)
    choices = [(option.pk, plain(option.text)) for option in question.options.all()]
    if question.type == Question.Type.MULTIPLE_SELECT:
        return forms.MultipleChoiceField(
            label=label,
            help_text="Choose all that apply.",
            choices=choices,
            widget=forms.CheckboxSelectMultiple,
        )
    return forms.ChoiceField(label=label, choices=choices, widget=forms.RadioSelect)


def _mark(question: Question, given: str | list[str]) -> Answer:
    options = question.options.all()
    if question.type == Question.Type.SHORT_ANSWER:
        chosen = [option for option in options if option.text.casefold() == str(given).casefold()]
        text, is_correct = str(given), any(option.is_correct for option in chosen)
    else:
        ids = [given] if isinstance(given, str) else given
        chosen = [option for option in options if str(option.pk) in ids]
        text = "; ".join(option.text for option in chosen)
        is_correct = chosen == [option for option in options if option.is_correct]
    feedback = "\n".join(option.feedback for option in chosen if option.feedback)
    return Answer(question=question, text=text, is_correct=is_correct, feedback=feedback)
