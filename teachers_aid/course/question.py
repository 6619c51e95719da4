"""A question with its options, as one value."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils.translation import gettext_lazy as _

from teachers_aid.catalog.options import MAX_OPTIONS
from teachers_aid.conf import QuestionType, suggest
from teachers_aid.errors import Advice, Refusal
from teachers_aid.plan import Flag
from teachers_aid.quality import Finding, check_explanation, check_question, order_options
from teachers_aid.quality.options import opposite_of, truth_of, without_labels
from teachers_aid.translation import gettext_noop

MAX_CHARS = 20_000
# On paper, nothing else shows that a question has several keys.
SELECT_ALL = gettext_noop("Select all that apply.")
_BROKEN = {
    "empty_prompt": _("Write the question."),
    "no_key": _("Mark an answer as correct."),
    "empty_option": _("An answer is empty. Write it, or leave it out."),
    "duplicate_options": _("Two answers are the same. Make each one different."),
}
_COUNTS = {
    "multiple_choice": _("This kind of question needs one correct answer and at least one wrong."),
    "multiple_select": _("This kind of question needs at least two answers."),
    "true_false": _("A true-or-false question needs one correct answer and one wrong."),
    "short_answer": _("A question with a typed answer lists only correct answers."),
}


@dataclass(frozen=True)
class Question:
    prompt: str
    type: QuestionType
    # Each option's text and whether it is right, in the order shown.
    options: tuple[tuple[str, bool], ...]
    explanation: str = ""
    # What a learner who picks an option is told, by the option's text.
    feedback: Mapping[str, str] = field(default_factory=dict, hash=False)
    # A stored row's id, the "$ref" of a proposed one, or None.
    id: Any = field(default=None, compare=False, kw_only=True)
    # The host's further fields, such as points. Only the mapping looks inside.
    extras: Mapping[str, Any] = field(default_factory=dict, compare=False, kw_only=True)

    @property
    def correct(self) -> list[str]:
        return [text for text, is_correct in self.options if is_correct]

    @property
    def wrong(self) -> list[str]:
        return [text for text, is_correct in self.options if not is_correct]

    @property
    def reasons(self) -> str:
        """All that a learner is told after answering."""
        return "\n".join(filter(None, [self.explanation, *self.feedback.values()]))

    def ordered(self, index: int) -> Question:
        """With the options in the app's order, for the question at `index` of a plan."""
        options = order_options(self.prompt, self.correct, self.wrong, index)
        return replace(self, options=tuple(options))

    def in_order_of(self, earlier: Question) -> Question:
        """Options that the earlier version had keep their places, unless their order is natural."""
        is_natural = len({self.ordered(index).options for index in range(4)}) == 1
        if is_natural or len(self.options) != len(earlier.options):
            return self
        own, known = dict(self.options), dict(earlier.options)
        if len(own) < len(self.options) or len(known) < len(own):
            return self
        new = iter([text for text in own if text not in known])
        texts = [text if text in own else next(new) for text in known]
        return replace(self, options=tuple((text, own[text]) for text in texts))

    def with_notes_of(self, earlier: Question) -> Question:
        """What it leaves empty does not wipe what someone wrote, unless the key has changed."""
        is_same_key = sorted(earlier.correct) == sorted(self.correct)
        explanation = self.explanation or (earlier.explanation if is_same_key else "")
        feedback = self.feedback_from(earlier) | dict(self.feedback)
        return replace(self, explanation=explanation, feedback=feedback)

    def feedback_from(self, earlier: Question) -> dict[str, str]:
        """It still holds for an option that is as right or as wrong as it was."""
        same = dict(set(earlier.options) & set(self.options))
        return {text: why for text, why in earlier.feedback.items() if text in same}

    def findings(self) -> list[Finding]:
        shown = [text for text, _ in self.options]
        return check_question(self.prompt, self.correct, self.wrong, self.type, shown)

    def flags(self) -> list[Flag]:
        return as_flags(self.findings())

    def require_whole(self) -> list[Flag]:
        """Refuse a broken question; of any other, return the flaws."""
        findings = self.findings()
        findings += check_explanation(self.explanation, self.prompt, list(dict(self.options)))
        if broken := [finding for finding in findings if finding.broken]:
            advice = Advice.of(*(_BROKEN.get(each.code) or _COUNTS[self.type] for each in broken))
            raise Refusal(" ".join(each.message for each in broken)).advised(advice)
        return as_flags(findings)

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any], types: Sequence[str]) -> Question:
        correct, wrong = (_answers(arguments, f"{kind}_answers") for kind in ("correct", "wrong"))
        bare = without_labels([*correct, *wrong]) if wrong else correct
        correct, wrong = bare[: len(correct)], bare[len(correct) :]
        prompt, explanation = (_text(arguments.get(name, ""), name) for name in _TEXTS)
        kind: Any = arguments.get("type") or infer_type(correct, wrong)
        if kind == "true_false" and len(correct) == 1 and not wrong:
            wrong = list(filter(None, [opposite_of(correct[0], prompt)]))
        if kind not in types:
            raise Refusal(f"this site has no question type {kind!r}. {suggest(str(kind), types)}")
        if len(correct) + len(wrong) > MAX_OPTIONS:
            raise Refusal(f"a question may have at most {MAX_OPTIONS} answers.")
        options = (*((text, True) for text in correct), *((text, False) for text in wrong))
        # With too few or too many, nothing tells which answer each is for.
        said = _answers(arguments, "wrong_feedback")
        pairs = zip(wrong, said, strict=True) if len(said) == len(wrong) else ()
        return cls(prompt, kind, options, explanation, {text: why for text, why in pairs if why})


_TEXTS = ("prompt", "explanation")


def as_flags(findings: Sequence[Finding]) -> list[Flag]:
    return [Flag(finding.code, finding.message) for finding in findings]


def infer_type(correct: Sequence[str], wrong: Sequence[str]) -> QuestionType:
    truths = [truth_of(text) for text in (*correct, *wrong)]
    if len(correct) == 1 and len(truths) <= 2 and None not in truths:
        return "true_false"
    if not wrong:
        return "short_answer"
    return "multiple_select" if len(correct) > 1 else "multiple_choice"


def _answers(arguments: Mapping[str, Any], name: str) -> list[str]:
    value = arguments.get(name, [])
    return [_text(answer, name) for answer in (value if isinstance(value, list) else [value])]


def _text(value: Any, name: str) -> str:
    if not isinstance(value, str | int | float):
        raise Refusal(f"{name} takes plain text only.")
    if len(str(value)) > MAX_CHARS:
        raise Refusal(f"{name} is over the limit of {MAX_CHARS:,} characters.")
    return str(value).strip()
