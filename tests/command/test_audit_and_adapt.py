import pytest
from django.core.management import CommandError

from teachers_aid.testing import say
from tests import second_reader
from tests.core.test_audit import corrector
from tests.hosts.school import models as school
from tests.support import HANDBOOK


@pytest.fixture
def course(run, drafted):
    run("approve", drafted)
    run("apply", drafted)
    return school.Course.objects.get().pk


def test_audit_prints_what_is_disputed_and_stores_the_corrections(run, model, course, write):
    model(second_reader.model(corrector), reads=True)
    file = write("2027.md", HANDBOOK.replace("20 minutes", "30 minutes"))

    assert run("audit", file, "--estimate", course=course).startswith("4 model calls")
    out = run("audit", file, course=course)

    assert out.startswith(
        f"disputed: lesson {school.Lesson.objects.get(title='First aid').pk} “First aid”"
    )
    assert "3 agreed, 1 disputed. 1 correction is proposed" in out
    assert [item["verdict"] for item in run.json("audit", course=course)["items"]] == ["agreed"] * 4


def test_an_audit_that_could_read_nothing_fails(run, model, course):
    model(lambda messages, tools: say("Fine."), reads=True)

    with pytest.raises(CommandError, match="No item could be read"):
        run("audit", course=course)


def test_adapt_proposes_a_copy(run, model, course):
    model(second_reader.model(second_reader.shout), reads=True)

    plan = run.json("adapt", "Louder.", "--copy", "--no-check", course=course)["plan"]

    assert plan["operations"][0]["attributes"]["title"] == "¡Workshop handbook"
    assert {operation["verdict"] for operation in plan["operations"]} == {None, "unchecked"}
