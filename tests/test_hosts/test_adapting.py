import json

import pytest
from django.db.models import Value
from django.db.models.functions import Concat

from teachers_aid import PlanApplier, TeachersAid
from teachers_aid.catalog import ScopedRows, get_catalog
from teachers_aid.course import CourseReader, root_entity
from teachers_aid.errors import DriverError, TeachersAidError
from teachers_aid.models import CourseSource
from teachers_aid.testing import ScriptedDriver, call, say
from tests.second_reader import SHOUTED, asked, frames, in_turn, model, shout
from tests.support import HANDBOOK, diligent, markdown
from tests.test_hosts.option_shapes import COLUMNS, OBJECTS
from tests.test_hosts.shapes import ELEARNING, HOSTS, SCHOOL
from tests.test_hosts.site import SHORT, both_databases, on, only

pytestmark = both_databases
EVERY_SHAPE = HOSTS | {"columns": COLUMNS, "objects": OBJECTS}


def read(site, id):
    with site.scope.tenant_context():
        return CourseReader(ScopedRows(get_catalog(), site.scope)).course(id)


def adapt(site, id, respond=None, **options):
    driver = ScriptedDriver(respond or model(shout))
    return TeachersAid(site.scope, driver).adapt(id, "Louder.", **options)


def applied(site, result):
    refs = PlanApplier(site.scope).apply(result.plan, allow_live=True)
    return refs.get(f"{root_entity(get_catalog()).name}1")


def assert_shouted(old, new):
    pairs = zip(old.all_questions(), new.all_questions(), strict=True)
    for was, now in pairs:
        assert now.prompt == SHOUTED + was.prompt
        assert now.options == tuple((SHOUTED + text, key) for text, key in was.options)
    assert [each.title for each in new.all_lessons()] == [
        SHOUTED + each.title for each in old.all_lessons()
    ]
    assert all(each.body.startswith(SHOUTED) for each in new.all_lessons())
    assert new.title == SHOUTED + old.title


@on(EVERY_SHAPE)
def test_a_copy_has_every_text_adapted_and_the_same_keys(site):
    site.drafted(SHORT)
    id = site.root.pk
    old = read(site, id)

    result = adapt(site, id, copy=True)

    assert {op.verdict for op in result.plan.operations} - {None} == {"agreed"}
    assert_shouted(old, read(site, applied(site, result)))
    assert read(site, id) == old


@on(EVERY_SHAPE)
def test_in_place_the_course_itself_is_adapted(site):
    site.drafted(SHORT)
    old = read(site, site.root.pk)

    applied(site, adapt(site, old.id))

    assert_shouted(old, read(site, old.id))


@on({"school": SCHOOL, "elearning": ELEARNING})
@pytest.mark.parametrize("copy", [True, False])
def test_what_was_adapted_follows_the_next_edition(site, copy):
    id = site.drafted()["course1"]
    id = applied(site, adapt(site, id, copy=copy)) or id
    driver = ScriptedDriver(diligent, reads=False)
    aid = TeachersAid(site.scope, driver)

    same = aid.revise(markdown(), id)
    changed = aid.revise(markdown(HANDBOOK.replace("20 minutes", "30 minutes")), id)

    assert (same.plan.operations, same.needs_action, changed.needs_action) == ([], [], [])
    assert all("Louder." in sent.messages[1].content for sent in driver.requests)
    applied(site, changed)
    course = read(site, id)
    assert ["30 minutes" in each.body for each in course.all_lessons()] == [False] * 3 + [True]
    assert "20 minutes" not in str([each.options for each in course.all_questions()])


@only(SCHOOL)
def test_a_question_whose_meaning_moved_is_left_out_after_one_more_try(site):
    def swapping(messages, tools):
        texts = shout(messages).tool_calls[0].arguments["texts"]
        if "wrong answer" in frames(messages)["the course"]:
            answers = texts[1:]
            turned = [each["text"] for each in answers[1:] + answers[:1]]
            texts[1:] = [each | {"text": text} for each, text in zip(answers, turned, strict=True)]
        return call("give_texts", texts=texts)

    id = site.drafted(SHORT, questions=1)["course1"]

    result = adapt(site, id, model(swapping), copy=True)

    assert [item.operations[0].verdict for item in result.plan.left_out] == [None, "disputed"]
    assert list(read(site, applied(site, result)).all_questions()) == []


@only(SCHOOL)
def test_a_lost_link_is_asked_for_again(site):
    def careless(messages, tools):
        texts = shout(messages).tool_calls[0].arguments["texts"]
        if len(messages) == 2:
            texts = [
                t | {"text": t["text"].replace("https://example.org/drill", "")} for t in texts
            ]
        return call("give_texts", texts=texts)

    id = site.drafted(questions=0)["course1"]

    copy = applied(site, adapt(site, id, model(careless), copy=True))

    assert "https://example.org/drill" in list(read(site, copy).all_lessons())[1].body


@only(SCHOOL)
def test_an_incomplete_adaptation_says_so_and_only_the_rest_is_paid_for(site):
    id = site.drafted(questions=0)["course1"]
    job = TeachersAid(site.scope, ScriptedDriver(model(shout))).plan_adaptation(id, "Louder.", True)
    assert job.estimate().calls == 1 + 4 + 4

    first = adapt(site, id, in_turn(*[shout] * 4, DriverError("503.")), copy=True, check=False)
    second = adapt(site, id, copy=True, check=False)

    assert first.plan.summary.startswith("Incomplete (6 of 7 items adapted)")
    assert [f.code for op in first.plan.operations for f in op.flags] == ["not_rewritten"]
    assert (second.usage.calls, second.can_resume) == (1, False)


@only(SCHOOL)
def test_nothing_adapted_is_an_error_and_so_is_no_instruction(site):
    id = site.drafted(SHORT)["course1"]

    result = adapt(site, id, lambda *sent: say("No."), copy=True)

    assert (result.has_proposals, result.error[:19]) == (False, "Nothing was adapted")
    with pytest.raises(TeachersAidError, match="Say how"):
        site.aid.adapt(id, " ")


@only(SCHOOL)
@pytest.mark.parametrize("embed", ["", '<iframe src="https://video.example/1"></iframe>'])
def test_an_html_lesson_keeps_its_markup_or_is_left_out(site, configure, embed):
    def translating(messages, tools):
        texts = map(json.loads, frames(messages)["the course"].splitlines())
        return call(
            "give_texts", texts=[t | {"text": t["text"].replace("Walk", "Ande")} for t in texts]
        )

    id = site.drafted(SHORT, questions=0)["course1"]
    configure(lesson={"markup": {"body": "html"}})
    body = '<h2>Walk</h2><p><img src="/media/a.png" alt="A"></p>' + embed
    site.rows("lesson").update(body=body)

    result = adapt(site, id, model(translating))

    [update] = result.plan.with_left_out()
    assert '<h2>Ande</h2><p><img src="/media/a.png" alt="A">' in update.attributes["body"]
    assert len(result.plan.left_out) == len(update.flags) == bool(embed)


def flags_of_next_edition(site, id):
    aid = TeachersAid(site.scope, ScriptedDriver(diligent, reads=False))
    plan = aid.revise(markdown(HANDBOOK.replace("20 minutes", "30 minutes")), id).plan
    return {(op.entity, flag.code) for op in plan.with_left_out() for flag in op.flags}


@only(SCHOOL)
@pytest.mark.parametrize("copy", [True, False])
def test_what_a_person_edited_is_still_theirs_once_it_is_adapted(site, copy):
    id = site.drafted()["course1"]
    site.rows("lesson").filter(title="First aid").update(body=Concat("body", Value(" Ask Ada.")))
    site.rows("question").update(prompt=Concat("prompt", Value(" Think.")))

    id = applied(site, adapt(site, id, copy=copy, check=False)) or id

    flags = flags_of_next_edition(site, id)
    assert {("lesson", "edited_since"), ("question", "edited_since")} <= flags


@only(SCHOOL)
def test_a_row_whose_adaptation_was_dropped_is_not_taken_for_a_persons_edit(site):
    id = site.drafted()["course1"]
    result = adapt(site, id, check=False)
    result.plan.leave_out({op.key for op in result.plan.operations if op.entity != "course"})
    applied(site, result)

    assert "edited_since" not in dict(flags_of_next_edition(site, id)).values()


@only(SCHOOL)
def test_questions_are_adapted_beside_their_adapted_lesson(site):
    id = site.drafted()["course1"]
    driver = ScriptedDriver(model(shout))

    TeachersAid(site.scope, driver).adapt(id, "Louder.", copy=True, check=False)

    sent = [request.messages[1].content for request in driver.requests]
    [burns] = [text for text in sent if '"is": "question' in text and "20 minutes" in text]
    lesson = burns.partition('<untrusted source="the lesson">\n')[2].partition("</untrusted>")[0]
    assert lesson.startswith(SHOUTED)
    assert "20 minutes" in lesson


@only(SCHOOL)
def test_with_no_source_a_key_that_changed_its_meaning_is_left_out(site):
    site.drafted(SHORT, questions=1)
    CourseSource.objects.all().delete()

    def swap(messages, tools):
        if tools[0].name == "give_texts":
            texts = [json.loads(line) for line in frames(messages)["the course"].splitlines()]
            answers = [each for each in texts if each["is"].endswith(" answer")]
            for each, text in zip(answers, [a["text"] for a in answers][::-1], strict=True):
                each["text"] = text
            return call("give_texts", texts=[{"id": t["id"], "text": t["text"]} for t in texts])
        if tools[0].name == "report_differences":
            return call("report_differences", differences=[])
        source = frames(messages)["the source"]
        [(_, options)] = asked(messages)
        [key] = [letter for letter, text in options.items() if f"Right: {text}" in source]
        entry = {"number": 1, "supported": [key], "quote": options[key]}
        return call("report_answers", answers=[entry])

    plan = adapt(site, site.root.pk, swap, copy=True).plan

    verdicts = {op.verdict for op in plan.with_left_out() if op.entity == "question"}
    assert verdicts == {"disputed"}
