"""What a draft makes of its brief, and what the teacher is told that it did not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from teachers_aid.agent.drafting.exam import MAX_EXAM, usual_size
from teachers_aid.agent.drafting.material import Choices
from teachers_aid.agent.drafting.quotas import MAX_QUESTIONS
from teachers_aid.chat.tasks import BriefRead
from teachers_aid.outline import Outline
from teachers_aid.translation import gettext as _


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
    return list(_unmet(choices, wishes, outline))


def _unmet(choices: Choices, wishes: BriefRead, outline: Outline) -> Iterator[str]:
    counts = (
        (
            wishes.modules,
            len(outline.modules),
            _("The brief asks for %(wished)s modules. The outline has %(actual)s."),
        ),
        (
            wishes.lessons,
            len(outline.lessons),
            _("The brief asks for %(wished)s lessons. The outline has %(actual)s."),
        ),
        (
            wishes.questions,
            choices.questions,
            _("The brief asks for %(wished)s questions a lesson. The draft was set to %(actual)s."),
        ),
        (
            wishes.exam_questions,
            choices.exam,
            _("The brief asks for %(wished)s exam questions. The draft was set to %(actual)s."),
        ),
    )
    for wished, actual, sentence in counts:
        if wished not in (None, actual):
            yield sentence % {"wished": wished, "actual": actual}
    if wishes.pass_mark and choices.pass_mark and wishes.pass_mark != choices.pass_mark:
        yield _(
            "The brief asks for a pass mark of %(wished)g%%. The draft was set to %(actual)g%%."
        ) % {"wished": wishes.pass_mark, "actual": choices.pass_mark}
    is_verbatim, is_designed = choices.lessons == "verbatim", _follows(outline, choices.brief)
    kept = [_("the lessons' text")] * is_verbatim
    if not is_designed:
        kept.append(
            _("all titles") if is_verbatim else _("the titles of the course, modules and tests")
        )
    if wishes.language and kept:
        parts = _listed(kept, _(" and "))
        yield _(
            "The brief asks for %(language)s. Not translated: %(parts)s. Adapting "
            "the course can do that."
        ) % {"language": wishes.language, "parts": parts}
    if wishes.of_text and is_verbatim:
        yield _(
            "The brief asks for %(wishes)s. The lessons are word for word, so they "
            "do not follow it."
        ) % {"wishes": _quoted(wishes.of_text)}
    if wishes.of_outline and not is_designed:
        yield _("The brief asks for %(wishes)s. The outline was not designed for this brief.") % {
            "wishes": _quoted(wishes.of_outline)
        }
    if wishes.impossible:
        yield _("The brief asks for %(wishes)s. A draft cannot do that, so it was not done.") % {
            "wishes": _quoted(wishes.impossible)
        }


def _unread(choices: Choices, outline: Outline) -> str:
    steered = {
        _("the outline and its titles"): _follows(outline, choices.brief),
        _("the lessons"): choices.lessons == "rewritten",
        _("the questions"): bool(choices.questions or choices.exam),
    }
    given = _listed([name for name, is_steered in steered.items() if is_steered], _(" and "))
    rest = [name for name, is_steered in list(steered.items())[:2] if not is_steered]
    rest += [_("the number of questions"), _("a final exam"), _("a pass mark")]
    opening = (
        _("The brief steered only the wording of %(parts)s.") % {"parts": given}
        if given
        else _("The brief was not used.")
    )
    parts = _listed(rest, _(" or "))
    return (
        opening
        + " "
        + (
            _(
                "It did not set %(parts)s: no design stage read it, so those follow "
                "the files and the draft's own options."
            )
            % {"parts": parts}
        )
    )


def _follows(outline: Outline, brief: str) -> bool:
    return outline.design is not None and outline.design.brief == brief


def _quoted(wishes: Sequence[str]) -> str:
    return _listed([f"“{wish.rstrip('.')}”" for wish in wishes], _(" and "))


def _listed(items: Sequence[str], word: str) -> str:
    return word.join(filter(None, (", ".join(items[:-1]), *items[-1:])))
