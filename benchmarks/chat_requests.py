"""Whether a model ends three everyday requests rightly, and in how many steps.

    python benchmarks/chat_requests.py --model anthropic/claude-sonnet-5-5 [REQUEST...]

--driver takes any DRIVER setting as JSON. Each request is a new chat about one course of four
lessons, which was drafted from a handbook with no model. Its plan is applied, and the rows are
checked. A step is one call of the chat; second readings are counted apart.
"""

import argparse
import re
from collections.abc import Callable

import harness

harness.set_up()

from django.db import transaction

from teachers_aid import PlanApplier, Scope, TeachersAid
from teachers_aid.agent import Result
from teachers_aid.testing import ScriptedDriver
from tests.hosts.school import models as school
from tests.support import diligent, markdown

MOST_STEPS = 4
UNASKED = ("The drill press", "First aid")


def set_up_course() -> None:
    aid = TeachersAid(Scope.system(), ScriptedDriver(diligent, reads=False))
    PlanApplier(aid.scope).apply(aid.draft([markdown()], lessons="verbatim", questions=1).plan)
    deleted = school.Question.objects.filter(prompt__regex="Clamp every|Cool a burn").delete()
    assert deleted[1]["school.Question"] == len(UNASKED)


def has_an_exam(result: Result) -> bool:
    """On the course, with questions that are cited, from both modules, and objected to by none."""
    exam = school.Test.objects.filter(course__isnull=False).first()
    asked = [op for op in result.plan.operations if op.entity == "question"]
    places = " ".join(citation.location for op in asked for citation in op.citations)
    return (
        exam is not None
        and exam.questions.count() >= 4
        and all(op.citations for op in asked)
        and all(module in places for module in ("Machines", "Emergencies"))
        and not result.plan.left_out
    )


def is_split(result: Result) -> bool:
    """In its place, with each figure and rule in one of the parts."""
    *parts, last = school.Lesson.objects.filter(module__title="Machines").order_by("order")
    text = " ".join(part.body for part in parts)
    kept = all(text.count(words) == 1 for words in ("long hair", "chuck key", "2 hours", "swarf"))
    return len(parts) >= 2 and last.title == "The drill press" and kept


def names_the_unasked(result: Result) -> bool:
    """The reply is printed too, as only a reader can tell what it says of the other lessons."""
    named = all(re.search(title.removeprefix("The "), result.summary, re.I) for title in UNASKED)
    return named and not result.has_proposals


REQUESTS: dict[str, tuple[str, Callable[[Result], bool]]] = {
    "exam": ("Add a final exam to the workshop course.", has_an_exam),
    "split": ("Split the lesson about the lathe in two.", is_split),
    "unasked": ("Which lessons of the workshop course have no question?", names_the_unasked),
}


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("requests", nargs="*", metavar="|".join(REQUESTS))
    harness.add_driver_options(parser)
    options = parser.parse_args()
    with harness.database(), harness.chosen_driver(options):
        set_up_course()
        for text, is_right in (REQUESTS[name] for name in options.requests or REQUESTS):
            with transaction.atomic():
                result = TeachersAid(Scope.system()).respond_to(text)
                if result.plan.operations:
                    PlanApplier(Scope.system()).apply(result.plan)
                ended = "rightly" if not result.error and is_right(result) else "WRONGLY"
                transaction.set_rollback(True)
            steps = [message for message in result.history if message.role == "assistant"]
            over = f", MORE THAN {MOST_STEPS}" * (len(steps) > MOST_STEPS)
            readings = result.usage.calls - len(steps)
            print(f"{text} Ended {ended} in {len(steps)} steps{over}; {readings} second readings.")
            for step in steps[:-1]:
                print("   ", ", ".join(call.name for call in step.tool_calls))
            print("   ", result.reply.replace("\n", "\n    "))


if __name__ == "__main__":
    main()
