"""propose_question, as the chat and the writer of a section both offer it and take it in."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from teachers_aid.course import Question, QuestionLayout
from teachers_aid.course.question import as_flags
from teachers_aid.errors import Refusal
from teachers_aid.plan import Flag
from teachers_aid.quality import QuestionIndex, check_language
from teachers_aid.tools import schema

REQUIRED = ["prompt", "correct_answers"]
FEEDBACK = "wrong_feedback"


def question_arguments(layout: QuestionLayout) -> dict[str, schema.Schema]:
    answers = {"type": "array", "items": schema.text()}
    arguments = {
        "prompt": schema.text("It must make sense without the source at hand."),
        "type": schema.text(choices=layout.types),
        "correct_answers": {**answers, "description": "For short_answer, all accepted answers."},
        "wrong_answers": {**answers, "description": "Usually three. The app orders the options."},
        FEEDBACK: {**answers, "description": "For each wrong answer in turn, why it is wrong."},
        "explanation": schema.text("The rule that makes the right answer right."),
    }
    if not layout.keeps_feedback:
        del arguments[FEEDBACK]
    return arguments


def take_question(
    layout: QuestionLayout,
    arguments: Mapping[str, Any],
    place: int = 0,
    source: str = "",
    *,
    may_translate: bool = True,
) -> tuple[Question, list[Flag]]:
    """The question with its flaws, or a Refusal. `place` is its number among a plan's."""
    question = Question.from_arguments(arguments, layout.types).ordered(place)
    flaws = question.require_whole()
    layout.require_storable(question)
    # The second reading sees no explanation, so words must tell.
    asked = " ".join([question.prompt, *dict(question.options)])
    findings = [] if may_translate else check_language("question", asked, source)
    findings = findings or check_language("explanation", question.explanation, source, asked)
    return question, flaws + as_flags(findings)


def require_new(question: Question, asked: QuestionIndex) -> None:
    if asked.duplicate_of(question.prompt, question.correct):
        raise Refusal("nearly this question is already asked. Ask about another fact.")


def call_for_rewrite(flaws: list[Flag], how: str = "") -> str:
    messages = " ".join(flaw.message for flaw in flaws)
    return f"It is flawed. {messages} Rewrite it once: call again{how}."
