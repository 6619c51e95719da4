import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from teachers_aid import Message, Proposals, Scope, TeachersAid
from teachers_aid.agent import Progress
from teachers_aid.agent.jobs.outcomes import Outcomes
from teachers_aid.agent.jobs.runner import Models, Runner
from teachers_aid.agent.jobs.work import Outcome, Work
from teachers_aid.chat.tasks import Task
from teachers_aid.errors import DriverError, PlanError
from teachers_aid.models import SectionResult
from teachers_aid.testing import ScriptedDriver, say
from tests.support import diligent, markdown, section_text

LONG = markdown(
    "# Rules\n\n"
    + "".join(
        f"## Part {n}\n\n" + f"Keep door number {n} closed while the machine runs. " * 12 + "\n\n"
        for n in range(30)
    )
)


def down(messages, tools):
    raise DriverError("503 Service Unavailable.")


def job_on(scope, respond, **options):
    driver = ScriptedDriver(respond, reads=False)
    return TeachersAid(scope, driver).plan_draft([LONG], questions=0, **options), driver


@pytest.mark.parametrize("workers", [1, 4])
def test_an_outage_stops_a_run_and_nothing_counts_as_written(scope, workers):
    (job, driver), seen = job_on(scope, down), []

    result = job.run(workers, seen.append)

    assert 5 <= len(driver.requests) < 5 + workers
    assert seen[-1] == Progress(0, 30, failed=len(driver.requests))
    assert result.error.startswith("Nothing was written")
    assert "503" in result.error
    with pytest.raises(PlanError, match="empty"):
        Proposals(scope).create(result.plan)


def test_failures_in_a_row_are_counted_across_the_slices_of_a_run(scope):
    stops = []
    for _ in range(5):
        job, _ = job_on(scope, down, name="run")
        job.advance(seconds=0)
        stops.append(bool(job.stopped))

    assert stops == [False] * 4 + [True]


def test_sections_that_always_fail_do_not_keep_the_rest_from_being_written(scope):
    def picky(messages, tools):
        number = int(section_text(messages).split()[3])
        return down(messages, tools) if 2 <= number < 7 else diligent(messages, tools)

    first, second = (job_on(scope, picky)[0].run() for _ in range(2))

    assert first.plan.summary == "Incomplete (2 of 30 sections written): Rules"
    assert first.reply.startswith("Incomplete: 2 of 30 sections written.")
    assert second.plan.summary == "Incomplete (25 of 30 sections written): Rules"


def test_a_stopped_draft_has_no_empty_modules(scope):
    driver = ScriptedDriver([diligent, DriverError("No credit.", fatal=True)])

    plan = TeachersAid(scope, driver).draft([markdown()]).plan

    assert [op.attributes["title"] for op in plan.operations if op.entity == "module"] == [
        "Machines"
    ]


@dataclass(frozen=True)
class Echo(Work):
    text: str

    class Said(Outcome):
        text: str = ""

    outcome_type, kind, reply_tokens = Said, Task, 1

    @property
    def fingerprint(self):
        return self.text

    def begin(self, scope, outcome):
        class Worker:
            task = Task()

            def request(_):
                return [Message.user(self.text)], []

            def receive(_, reply):
                outcome.text, outcome.finished = reply.text, True

        return Worker()


def test_a_round_waits_for_the_one_before_it_and_is_in_the_estimate(scope):
    def rounds(results):
        yield {"design": lambda stages: stages.outcome(Echo("plan")).text or "plain"}
        yield {n: lambda s, n=n: s.outcome(Echo(results["design"] + n)).text for n in "12"}
        yield {"exam": lambda stages: stages.outcome(Echo(results["1"] + results["2"])).text}

    driver = ScriptedDriver(lambda messages, _: say(f"({messages[0].content})"))
    runner = Runner(scope, Models(lambda: driver, None), rounds, Outcomes())
    estimate = runner.estimate()

    runner.advance(4)

    assert runner.results["exam"] == "(((plan)1)((plan)2))"
    assert (estimate.calls, len(driver.requests), runner.progress) == (4, 4, Progress(4, 4))


def test_a_run_that_the_first_release_paused_finishes_without_paying_again(db):
    scope, driver = Scope.system(), ScriptedDriver(diligent, reads=False)
    paused = json.loads(Path(__file__).with_name("paused_section.json").read_text())
    SectionResult.objects.create(**paused, **SectionResult.stamp(scope))

    result = TeachersAid(scope, driver).draft([markdown()], questions=1)

    lesson = next(op for op in result.plan.operations if op.entity == "lesson")
    assert lesson.attributes["body"] == paused["result"]["lesson"]["body"]
    assert (len(driver.requests), result.can_resume) == (3, False)
