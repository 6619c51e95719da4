import pytest

from teachers_aid import PlanApplier, Scope, TeachersAid
from teachers_aid.agent.second_reading import source_index
from teachers_aid.chat.tasks import Mend
from teachers_aid.errors import DriverError, TeachersAidError
from teachers_aid.plan import ChangePlan
from teachers_aid.testing import ScriptedDriver, call
from tests.hosts.school import models as school
from tests.second_reader import frames, in_turn, model
from tests.support import HANDBOOK, host_rows, markdown

NEXT_EDITION = markdown(HANDBOOK.replace("20 minutes", "30 minutes"), "2027.md")
BURN = "For how long is a burn cooled under running water?"


@pytest.fixture
def typed(site):
    """A course that a person typed, from the old edition."""
    site.lesson.body = "Cool a burn under running water for 20 minutes."
    site.lesson.save()
    site.burn = ask(site, BURN, "20 minutes", "10 minutes", "30 minutes")
    site.door = ask(site, "Which door is the way out?", "The north door", "The south door")
    return site


def ask(site, prompt, *options):
    question = site.test.questions.create(prompt=prompt, order=site.test.questions.count() + 1)
    for order, text in enumerate(options, 1):
        question.options.create(text=text, is_correct=order == 1, order=order)
    return question


def corrector(messages, tools):
    if tools[0].name == "propose_lesson":
        return call("propose_lesson", body=frames(messages)["the plan"].replace("20", "30"))
    answers = {"correct_answers": ["30 minutes"], "wrong_answers": ["10 minutes", "20 minutes"]}
    return call("propose_question", prompt=BURN, **answers)


def audit(scope, course, respond=None, files=(NEXT_EDITION,)):
    return TeachersAid(scope, ScriptedDriver(respond or model(corrector))).audit(course.pk, files)


def keep_all(scope, plan):
    PlanApplier(scope).apply(ChangePlan(plan.with_left_out()))


def test_each_item_gets_a_verdict_and_nothing_is_written(scope, typed):
    before = host_rows()

    report = audit(scope, typed.course)

    assert [(item.entity, item.id, item.verdict) for item in report.items] == [
        ("lesson", typed.lesson.pk, "disputed"),
        ("question", typed.question.pk, "not_in_source"),
        ("question", typed.burn.pk, "disputed"),
        ("question", typed.door.pk, "agreed"),
    ]
    [place] = report.items[2].citations
    assert (place.source, place.quote) == (
        "2027.md",
        "Cool a burn under running water for 30 minutes.",
    )
    assert "answers “30 minutes”, not “20 minutes”" in report.items[2].reason
    assert report.plan.operations == []
    assert host_rows() == before


def test_corrections_that_a_person_keeps_put_the_course_right(scope, typed):
    keep_all(scope, audit(scope, typed.course).plan)

    options = typed.burn.options.values_list("text", "is_correct")
    assert list(options) == [("20 minutes", False), ("10 minutes", False), ("30 minutes", True)]
    assert "disputed" not in [item.verdict for item in audit(scope, typed.course).items]


def test_a_question_that_has_answers_is_replaced_and_not_changed(scope, typed, teacher):
    typed.test.attempts.create(learner=teacher).answers.create(question=typed.burn)

    keep_all(scope, audit(scope, typed.course).plan)

    assert typed.burn.options.get(is_correct=True).text == "20 minutes"
    new = typed.test.questions.exclude(pk=typed.burn.pk).get(prompt=BURN)
    assert new.options.get(is_correct=True).text == "30 minutes"


def test_a_model_that_declines_to_mend_only_reports(scope, typed):
    driver = ScriptedDriver(model(corrector))
    driver.declines = (Mend,)

    report = TeachersAid(scope, driver).audit(typed.course.pk, [NEXT_EDITION])

    assert [item.verdict for item in report.items].count("disputed") == 2
    assert not report.has_proposals


def test_what_a_person_added_to_a_lesson_is_reported_and_left_alone(scope, typed):
    added = {"kind": "invented", "reason": "It is new.", "lesson_words": typed.lesson.body}
    reader = in_turn(call("report_differences", differences=[added]))

    lesson = audit(scope, typed.course, model(corrector, report_differences=reader)).items[0]

    assert (lesson.verdict, lesson.has_correction) == ("not_in_source", False)


def test_a_drafted_course_is_read_against_its_stored_source(scope):
    aid = TeachersAid(scope, driver := ScriptedDriver(model()))
    course = PlanApplier(scope).apply(aid.draft([markdown()], check=False).plan)["course1"]
    school.Lesson.objects.filter(title="First aid").update(
        body="Cool a burn under running water for 2 minutes."
    )
    job, made = aid.plan_audit(course), len(driver.requests)

    assert job.estimate().calls == 4 + 1
    report = job.run()

    assert [item.label for item in report.items if item.verdict != "agreed"] == ["First aid"]
    assert "dropped" in driver.requests[made].messages[0].content
    assert "drill" not in frames(driver.requests[made].messages)["the source"]


def test_in_a_long_source_a_question_gets_its_section_and_then_a_wider_look(
    scope, site, monkeypatch
):
    monkeypatch.setattr(source_index, "_JOINED_CHARS", 0)
    monkeypatch.setattr(source_index, "WIDE_CHARS", 700)
    site.question.delete()
    ask(
        site,
        "Beside the lathe spindle, its chuck key and its guard: which kit?",
        "Green kit",
        "Red kit",
    )
    driver = ScriptedDriver(model())

    report = TeachersAid(scope, driver).audit(site.course.pk, [markdown()])

    read = [
        frames(s.messages)["the source"]
        for s in driver.requests
        if s.tools[0].name == "report_answers"
    ]
    assert [text.count("# ") for text in read] == [1, 2]
    assert report.items[1].verdict == "agreed"


def test_an_audit_that_was_stopped_says_so_and_goes_on(scope, typed):
    failing = model(corrector, report_answers=in_turn(DriverError("No credit.", fatal=True)))
    first = audit(scope, typed.course, failing)
    again = audit(scope, typed.course, model(corrector))

    assert first.reply.startswith("Incomplete")
    assert "No credit." in first.error
    assert {item.verdict for item in first.items[1:]} == {"unchecked"}
    assert [item.verdict for item in again.items[::2]] == ["disputed", "disputed"]


def test_it_needs_a_source_and_a_course_in_scope(scope, typed):
    with pytest.raises(TeachersAidError, match="Give the handbook"):
        audit(scope, typed.course, files=())
    with pytest.raises(TeachersAidError, match="There is no"):
        TeachersAid(Scope.system()).audit(0, [NEXT_EDITION])
