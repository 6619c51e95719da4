import json
import random
from collections import Counter
from pathlib import Path

import pytest

from teachers_aid import PlanApplier, Scope, TeachersAid
from teachers_aid.errors import DriverError, TeachersAidError
from teachers_aid.models import SectionResult
from teachers_aid.outline import Outline
from teachers_aid.testing import ScriptedDriver, call, say
from tests.designer import DESIGN, designer, keep_all, respond, sent_to
from tests.hosts.school import models as school
from tests.support import HANDBOOK, markdown

PLAIN = ["The lathe", "The drill press", "Fire", "First aid"]


def titles(result, entity="lesson"):
    return [op.attributes["title"] for op in result.plan.operations if op.entity == entity]


def draft(scope, driver, text=HANDBOOK, **options):
    return TeachersAid(scope, driver).draft([markdown(text)], **{"questions": 1, **options})


def long_handbook(sections, sentences=6):
    rule = "Rule {0}.{1} says that every visitor signs the book. "
    return "# Rules\n\n" + "".join(
        f"## Topic {n}\n\n{''.join(rule.format(n, k) for k in range(sentences))}\n\n"
        for n in range(sections)
    )


def test_a_design_names_groups_and_leaves_out_and_the_writer_is_told(scope):
    driver = designer()
    result = draft(scope, driver, brief="In Spanish.")

    assert titles(result, "course") == ["Trabajo seguro"]
    assert titles(result, "module") == ["Emergencias", "Máquinas"]
    assert titles(result) == ["Primeros auxilios", "Torno y taladro"]
    assert titles(result, "test") == ["Prueba: Emergencias", "Prueba: Máquinas"]
    assert "Para aprendices del taller." in result.plan.operations[0].attributes.values()
    assert [(s.heading, s.reason) for s in result.coverage.skipped if s.characters] == [
        ("Fire", "Another course has fire drills.")
    ]
    assert "In Spanish." in sent_to(driver, "design_course")[0].messages[1].content
    first, second = (each.messages[1].content for each in sent_to(driver, "propose_lesson"))
    assert "Next lesson: Torno y taladro\nObjective 1: Tratar\nObjective 2: Avisar" in first
    assert "chuck key" in second
    assert "drill bits" in second
    assert [(x.title, x.untested) for x in result.coverage.untested] == [
        ("Primeros auxilios", ["Avisar"])
    ]
    assert "1 objective with no question" in result.reply


def test_the_estimate_has_the_design_and_nothing_is_spent_before_the_run(scope):
    driver = designer(keep_all)
    aid = TeachersAid(scope, driver)
    aid.outline([markdown()])
    job = aid.plan_draft([markdown()], "For apprentices.", questions=1)
    plain = aid.plan_draft([markdown()], "For apprentices.", questions=1, design=False)
    estimate = job.estimate()
    verbatim = aid.draft([markdown()], "For apprentices.", "verbatim", 0)

    assert (driver.requests, titles(verbatim)) == ([], PLAIN)
    assert "The brief was not used." in verbatim.reply
    assert estimate.calls == plain.estimate().calls + 2 == job.run().usage.calls


@pytest.mark.parametrize(
    "design",
    [
        DriverError("It is down."),
        lambda messages: say("A fine course."),
        DESIGN | {"modules": "Two of them."},
        DESIGN | {"modules": [], "left_out": []},
        DESIGN
        | {"modules": [], "left_out": [{"topic": f"l{n}", "reason": "No."} for n in range(5)]},
    ],
)
def test_a_design_that_fails_leaves_the_plain_outline(scope, design):
    result = draft(scope, designer(design))

    assert (titles(result), result.error, result.can_resume) == (PLAIN, "", False)
    assert "The course was not designed" in result.reply


def test_whatever_the_model_says_each_passage_is_used_once_or_left_out_with_a_reason(scope):
    chance, keys = random.Random(1), [f"l{n}" for n in range(14)]

    def some(most):
        return range(chance.randint(0, most))

    def muddled(messages):
        def lesson():
            return {"title": chance.choice(["A", "B", ""]), "topics": chance.sample(keys, 2)}

        modules = [{"title": "M", "lessons": [lesson() for _ in some(5)]} for _ in range(3)]
        left_out = [
            {"topic": chance.choice(keys), "reason": chance.choice(["", "No."])} for _ in some(3)
        ]
        return call("design_course", title="T", summary="S", modules=modules, left_out=left_out)

    text = HANDBOOK + "## More\n\n" + long_handbook(8, 70).replace("## ", "### ")[9:]
    documents = TeachersAid(scope).outline([markdown(text)]).documents
    aid, designed = TeachersAid(scope, designer(muddled)), 0
    for _ in range(25):
        job = aid.plan_draft(documents)
        plain, outline = job.outline, job.design()
        job.forget()
        used = [
            Counter(p.position for x in each.all_lessons for p in x.parts if not p.is_heading)
            for each in (plain, outline)
        ]
        assert used[0] == used[1]
        assert all(lesson.reason for lesson in outline.left_out)
        assert all(lesson.title and len(outline.body(lesson)) < 6500 for lesson in outline.lessons)
        assert Outline.from_dict(json.loads(json.dumps(outline.to_dict())), documents) == outline
        designed += outline.design is not None
    assert designed > 15


def test_an_edited_outline_is_not_redesigned_and_an_untouched_one_is(scope):
    driver = designer(wishes={"language": "Spanish", "of_outline": ["skip fire"]})
    outline = TeachersAid(scope).outline([markdown()])
    assert titles(draft(scope, designer(), outline=outline), "course") == ["Trabajo seguro"]

    outline.rename("l3", "Fire drills")
    result = draft(scope, driver, outline=outline, brief="In Spanish, and skip fire.")

    assert not sent_to(driver, "design_course")
    assert "Fire drills" in titles(result)
    assert "Spanish. Not translated: the titles of the course, modules and tests." in result.reply
    assert "“skip fire”. The outline was not designed for this brief." in result.reply


def test_a_design_can_be_made_first_and_edited(scope):
    driver = designer()
    outline = TeachersAid(scope, driver).plan_draft([markdown()]).design()
    assert len(driver.requests) == 1

    outline.set_objectives("l4", ["Cool a burn", " "])
    with pytest.raises(TeachersAidError, match="at most 8 objectives"):
        outline.set_objectives("l4", map(str, range(9)))
    outline.unmerge("l1")
    result = draft(scope, driver, outline=outline.to_dict())

    assert len(sent_to(driver, "design_course")) == 1
    assert titles(result) == ["Primeros auxilios", "Torno y taladro", "The drill press"]
    assert result.coverage.lessons[0].objectives == ["Cool a burn"]


def test_its_cost_follows_the_headings_and_a_long_outline_goes_in_pieces(scope):
    def sizes(text):
        driver = designer(keep_all)
        outline = TeachersAid(scope, driver).plan_draft([markdown(text)]).design()
        assert all(lesson.objectives for lesson in outline.lessons)
        return [len(each.messages[1].content) for each in driver.requests]

    [short], [wordy] = sizes(long_handbook(10)), sizes(long_handbook(10, 60))
    pieces = sizes(long_handbook(100))

    assert wordy < 1.02 * short
    assert len(pieces) == 3
    assert max(pieces) < 4.5 * short


def test_a_failed_design_is_not_made_up_for_once_sections_are_paid_for(scope):
    failing = respond(DriverError("It is down."))

    def no_fire(messages, tools):
        if "north door" in messages[1].content and tools[0].name == "propose_lesson":
            raise DriverError("It is down.")
        return failing(messages, tools)

    assert draft(scope, ScriptedDriver(no_fire), check=False).can_resume
    driver = designer()
    result = draft(scope, driver, check=False)

    assert (titles(result), len(driver.requests)) == (PLAIN, 1)
    assert "The course was not designed" in result.reply


def test_a_run_that_the_first_release_paused_is_not_designed(db):
    scope, driver = Scope.system(), designer()
    paused = json.loads(Path(__file__).with_name("paused_section.json").read_text())
    SectionResult.objects.create(**paused, **SectionResult.stamp(scope))

    result = draft(scope, driver, check=False)

    assert (titles(result), len(driver.requests)) == (PLAIN, 3)


def test_a_designed_course_follows_later_editions(scope):
    PlanApplier(scope).apply(draft(scope, designer(), exam=2).plan)
    driver, course = designer(), school.Course.objects.get().pk
    aid = TeachersAid(scope, driver)

    for same in (markdown(), markdown(HANDBOOK.replace("Wear goggles", "Wear **goggles**"))):
        assert (aid.revise(same, course).plan.operations, driver.requests) == ([], [])

    grinder = "### The grinder\n\n" + "Stand to one side when the wheel starts up. " * 7
    text = HANDBOOK.replace("## Emergencies", f"{grinder}\n\n## Emergencies")
    result = aid.revise(markdown(text.replace("20 minutes", "25 minutes")), course)
    PlanApplier(scope).apply(result.plan)

    assert not sent_to(driver, "design_course")
    assert result.plan.source.outline["summary"] == DESIGN["summary"]
    assert [[x.title for x in m.lessons.all()] for m in school.Module.objects.all()] == [
        ["Primeros auxilios"],
        ["Torno y taladro", "The grinder"],
    ]
    assert "25 minutes" in school.Lesson.objects.get(title="Primeros auxilios").body


def test_what_a_brief_asks_for_is_done_or_said(scope):
    wishes = {
        "has_exam": True,
        "pass_mark": 80,
        "questions": 1,
        "modules": 3,
        "lessons": 2,
        "impossible": ["a certificate"],
    }
    result = draft(scope, designer(wishes=wishes), brief="All of that.", questions="auto")
    PlanApplier(scope).apply(result.plan)

    tests = {t.title: (t.questions.count(), t.pass_mark) for t in school.Test.objects.all()}
    assert tests == {
        "Prueba: Emergencias": (1, 70),
        "Prueba: Máquinas": (1, 70),
        "Examen final": (5, 80),
    }
    assert [notice for notice in result.notices if notice.startswith("The brief")] == [
        "The brief asks for 3 modules. The outline has 2.",
        "The brief asks for “a certificate”. A draft cannot do that, so it was not done.",
    ]


def test_options_come_before_the_brief(scope):
    driver = designer(wishes={"has_exam": True, "exam_questions": 9, "pass_mark": 80})
    result = draft(scope, driver, brief="All of that.", exam=2, pass_mark=60)

    assert "asks for 9 exam questions. The draft was set to 2." in result.reply
    assert "asks for a pass mark of 80%. The draft was set to 60%." in result.reply


def test_with_no_design_stage_the_result_says_what_the_brief_did_not_steer(scope):
    driver = designer()
    result = draft(scope, driver, brief="A final exam, pass mark 80%.", design=False)

    assert not sent_to(driver, "report_brief")
    assert "steered only the wording of the lessons and the questions" in result.reply
    assert "a final exam or a pass mark" in result.reply
