import pytest
from django.core.management.base import CommandError

from teachers_aid.errors import DriverError
from teachers_aid.testing import call, say

SUM = call("report_sum", sum=5)
pytestmark = pytest.mark.django_db


def test_each_part_that_works_gets_a_line(run, model):
    model([SUM])

    lines = run("doctor").splitlines()

    parts = ["settings", "database", "model", "task queue"]
    assert [line.partition(":")[0] for line in lines] == [f"ok   {part}" for part in parts]
    assert "called a tool" in lines[2]


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (None, "LiteLLMDriver"),
        ([say("5")], "without calling the tool"),
        ([DriverError("The key has\nexpired.", fatal=True)], "The key has"),
    ],
)
def test_a_model_that_cannot_work_fails_alone_and_says_what_to_do(run, model, script, words):
    if script:
        model(script)

    with pytest.raises(CommandError, match=r"attention: model\.$"):
        run("doctor")

    (line,) = (line for line in run.out.splitlines() if not line.startswith("ok"))
    assert line.startswith("FAIL model: ")
    assert words in line


def test_the_model_of_the_second_reading_is_tried_too(run, model, configure):
    model([SUM])
    backend = "teachers_aid.testing.ScriptedDriver"
    configure(CHECK_DRIVER={"BACKEND": backend, "OPTIONS": {"script": [SUM]}})

    assert ("second reading", True) in [(each["part"], each["ok"]) for each in run.json("doctor")]


@pytest.mark.parametrize(
    ("wrong", "words"),
    [({"MAX_STEP": 3}, "Did you mean 'MAX_STEPS'"), ({"ENTITIES": {}}, "inspect")],
)
def test_wrong_settings_are_named(run, configure, wrong, words):
    configure(RELATIONS={}, **wrong)

    with pytest.raises(CommandError, match="settings"):
        run("doctor")

    assert words in run.out.splitlines()[0]
