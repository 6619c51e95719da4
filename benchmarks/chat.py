"""What ten times the work costs in a chat.

    python benchmarks/chat.py [CASE...]

The model answers at once, so this is our own CPU time, and on SQLite the database's. Each figure is
the least of its rounds. The site has a PLAN_VALIDATOR that looks at every operation.
"""

import sys
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import harness

harness.set_up()

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.test import override_settings

from teachers_aid import ChangePlan, ChatResponse, Scope, TeachersAid
from teachers_aid.runs import control, slices
from teachers_aid.testing import ScriptedDriver, call, calls, say
from tests.hosts.school import models as school

ROUNDS = 3
_numbers = count()


def validate(plan: ChangePlan, scope: Scope) -> Iterator[str]:
    for operation in plan.operations:
        if operation.entity == "test" and operation.attributes.get("pass_mark", 70) < 50:
            yield "A pass mark must be at least 50."


def lesson() -> ChatResponse:
    module = school.Module.objects.get().pk
    title = f"Lesson {next(_numbers)}"
    return call("propose_lesson", module_id=module, title=title, body="Close it. " * 50)


def question() -> ChatResponse:
    number = next(_numbers)
    return call(
        "propose_question",
        test_id=school.Test.objects.get().pk,
        prompt=f"What is twice {number}?",
        correct_answers=[str(2 * number)],
        wrong_answers=[str(2 * number + off) for off in (1, 2, 3)],
    )


def one_turn(item: Callable[[], ChatResponse]) -> Callable[[Scope, int], float]:
    def measure(scope: Scope, size: int) -> float:
        script = [calls(*(item() for _ in range(size))), say("Done.")]
        aid, plan = TeachersAid(scope, ScriptedDriver(script)), ChangePlan()
        seconds = harness.cpu_seconds(lambda: aid.respond_to("Go.", plan=plan))
        assert sum(not operation.part_of for operation in plan.operations) == size
        return seconds

    return measure


def script_of(turns: int) -> list[ChatResponse]:
    return [reply for _ in range(turns) for reply in (lesson(), say("Done."))]


def turns(scope: Scope, size: int) -> float:
    aid, plan = TeachersAid(scope, ScriptedDriver(script_of(size))), ChangePlan()

    def talk() -> None:
        history: list[Any] = []
        for _ in range(size):
            history = aid.respond_to("One more.", history, plan).history

    seconds = harness.cpu_seconds(talk)
    assert len(plan.operations) == size
    return seconds


def stored_turns(scope: Scope, size: int) -> float:
    """Each turn is a run, which starts from what the database holds."""
    options = {"script": iter(script_of(size))}
    driver = {"BACKEND": f"{__name__}.next_replies", "OPTIONS": options}
    runs = []

    def talk() -> None:
        for _ in range(size):
            runs.append(control.say(scope, runs[0].conversation if runs else None, "More.", []))
            slices.advance(runs[-1], scope, 60)

    with override_settings(TEACHERS_AID=settings.TEACHERS_AID | {"DRIVER": driver}):
        seconds = harness.cpu_seconds(talk)
    assert runs[-1].proposal.operations.count() == size
    return seconds


def next_replies(script: Iterator[ChatResponse]) -> ScriptedDriver:
    return ScriptedDriver(lambda *sent: next(script), reads=False)


CASES = {
    "lessons": ("tool calls in a turn, lessons", one_turn(lesson), 100),
    "questions": ("tool calls in a turn, questions", one_turn(question), 100),
    "turns": ("turns", turns, 10),
    "stored": ("turns in the workspace", stored_turns, 10),
}


def undone(measure: Callable[[Scope, int], float], scope: Scope, size: int) -> float:
    with transaction.atomic():
        seconds = measure(scope, size)
        transaction.set_rollback(True)
    return seconds


def main() -> None:
    config = settings.TEACHERS_AID | {"PLAN_VALIDATOR": f"{__name__}.validate"}
    with harness.database(), override_settings(TEACHERS_AID=config):
        scope = Scope.person(User.objects.create_superuser("ada"))
        course = school.Course.objects.create(title="Welding", slug="w", is_published=False)
        module = course.modules.create(title="Gas", order=1)
        school.Test.objects.create(module=module, title="Gas test")
        for name, measure, size in (CASES[case] for case in sys.argv[1:] or CASES):
            rounds = [[undone(measure, scope, n) for n in (size, 10 * size)] for _ in range(ROUNDS)]
            few, many = map(min, zip(*rounds, strict=True))
            print(f"{size} to {10 * size:,} {name}: {few:.2f} s to {many:.2f} s, {many / few:.1f}x")


if __name__ == "__main__":
    main()
