"""What a draft makes of its brief, and what the teacher is told that it did not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from teachers_aid.agent.drafting.exam import MAX_EXAM, usual_size
from teachers_aid.agent.drafting.material import Choices
from teachers_aid.agent.drafting.quotas import MAX_QUESTIONS
from teachers_aid.chat.tasks import BriefRead
from teachers_aid.outline import Outline


def granted(choices: Choices, wishes: BriefRead | None, outline: Outline) -> Choices:
    """The brief fills in what the teacher has not chosen outright."""
    if wishes is None:
        return choices
    exam = wishes.exam_questions or (usual_size(outline) if wishes.has_exam else 0)
    is_open = choices.questions == "auto" and wishes.questions is not None
    return choices.model_copy(
        update={
            "exam": choices.exam or min(exam, MAX_EXAM),
            "pass_mark": wishes.pass_mark if choices.pass_mark is None else choices.pass_mark,
            "questions": min(wishes.questions or 0, MAX_QUESTIONS)
            if is_open
            else choices.questions,
        }
    )


def account_of_brief(choices: Choices, wishes: BriefRead | None, outline: Outline) -> list[str]:
    """`choices` are those that the draft followed."""
    if not choices.brief.strip():
        return []
    if wishes is None:
        return [_unread(choices, outline)]
    return [f"The brief asks for {each}" for each in _unmet(choices, wishes, outline)]


def _unmet(choices: Choices, wishes: BriefRead, outline: Outline) -> Iterator[str]:
    counts = (
        (wishes.modules, len(outline.modules), "modules", "The outline has"),
        (wishes.lessons, len(outline.lessons), "lessons", "The outline has"),
        (wishes.questions, choices.questions, "questions a lesson", "The draft was set to"),
        (wishes.exam_questions, choices.exam, "exam questions", "The draft was set to"),
    )
    for wished, actual, what, outcome in counts:
        if wished not in (None, actual):
            yield f"{wished} {what}. {outcome} {actual}."
    if wishes.pass_mark and choices.pass_mark and wishes.pass_mark != choices.pass_mark:
        yield f"a pass mark of {wishes.pass_mark:g}%. The draft was set to {choices.pass_mark:g}%."
    is_verbatim, is_designed = choices.lessons == "verbatim", _follows(outline, choices.brief)
    kept = ["the lessons' text"] * is_verbatim
    if not is_designed:
        kept.append("all titles" if is_verbatim else "the titles of the course, modules and tests")
    if wishes.language and kept:
        untranslated = " and ".join(kept)
        yield f"{wishes.language}. Not translated: {untranslated}. Adapting the course can do that."
    if wishes.of_text and is_verbatim:
        yield f"{_quoted(wishes.of_text)}. The lessons are word for word, so they do not follow it."
    if wishes.of_outline and not is_designed:
        yield f"{_quoted(wishes.of_outline)}. The outline was not designed for this brief."
    if wishes.impossible:
        yield f"{_quoted(wishes.impossible)}. A draft cannot do that, so it was not done."


def _unread(choices: Choices, outline: Outline) -> str:
    steered = {
        "the outline and its titles": _follows(outline, choices.brief),
        "the lessons": choices.lessons == "rewritten",
        "the questions": bool(choices.questions or choices.exam),
    }
    given = _listed([name for name, is_steered in steered.items() if is_steered], "and")
    rest = [name for name, is_steered in list(steered.items())[:2] if not is_steered]
    rest += ["the number of questions", "a final exam", "a pass mark"]
    opening = (
        f"The brief steered only the wording of {given}" if given else "The brief was not used"
    )
    return (
        f"{opening}. It did not set {_listed(rest, 'or')}: no design stage read it, so those "
        "follow the files and the draft's own options."
    )


def _follows(outline: Outline, brief: str) -> bool:
    return outline.design is not None and outline.design.brief == brief


def _quoted(wishes: Sequence[str]) -> str:
    return _listed([f"“{wish.rstrip('.')}”" for wish in wishes], "and")


def _listed(items: Sequence[str], word: str) -> str:
    return f" {word} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
