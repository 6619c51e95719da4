"""A chat about a course that was drafted from a handbook and applied."""

import json
import re
from contextlib import nullcontext
from functools import partial
from types import SimpleNamespace

import pytest

from teachers_aid import ChangePlan, Message, PlanApplier, Proposals, Scope, Subagent, TeachersAid
from teachers_aid.course.cutting import cut
from teachers_aid.errors import DriverError, Refusal, ScopeError
from teachers_aid.models import StoredCitation
from teachers_aid.testing import ScriptedDriver, call, calls, say
from tests.hosts.school import models as school
from tests.second_reader import frames, in_turn, model
from tests.support import diligent, markdown

BURN = "Cool a burn under running water for 20 minutes."


@pytest.fixture
def course(scope):
    aid = TeachersAid(scope, ScriptedDriver(diligent, reads=False))
    PlanApplier(scope).apply(aid.draft([markdown()], lessons="verbatim", questions=1).plan)
    lessons = {lesson.title: lesson for lesson in school.Lesson.objects.all()}
    aid_lesson = lessons["First aid"]
    return SimpleNamespace(
        id=school.Course.objects.get().pk,
        lessons=lessons,
        first_aid=aid_lesson,
        test=school.Test.objects.get(module=aid_lesson.module),
    )


@pytest.fixture
def talk(scope):
    def talk(*replies, text="Help me.", readers=None, **options):
        driver = ScriptedDriver(model(in_turn(*replies, say("Done.")), **readers or {}))
        return TeachersAid(scope, driver).respond_to(text, **options)

    return talk


def answers(result):
    return [message.content for message in result.history if message.role == "tool"]


def found(answer):
    return json.loads(re.search(r"<untrusted [^>]*>\n(.*)\n</untrusted>", answer, re.S)[1])


def burn_question(course, right="20 minutes", **more):
    wrong = [f"{n} minutes" for n in (20, 35, 45, 55) if f"{n} minutes" != right]
    arguments = {"prompt": "How long is a burn cooled?", "correct_answers": [right], "quote": BURN}
    arguments |= {"wrong_answers": wrong, "test_id": course.test.pk}
    return call("propose_question", **arguments | more)


def titles(module):
    return [lesson.title for lesson in module.lessons.order_by("order")]


def test_one_call_reads_the_whole_course_and_says_which_lessons_have_no_question(talk, course):
    school.Question.objects.filter(prompt__contains="Cool a burn").delete()
    course.test.questions.create(prompt="Which workpiece do you clamp before drilling?", order=9)

    whole = found(answers(talk(call("catalog_read", entity="course", id=course.id)))[0])

    lessons = [lesson for module in whole["modules"] for lesson in module["lessons"]]
    counts = {lesson["title"]: lesson["questions_about_it"] for lesson in lessons}
    assert counts == {"The lathe": 1, "The drill press": 2, "Fire": 1, "First aid": 0}
    assert BURN in lessons[-1]["body"]
    question = whole["modules"][0]["tests"][0]["questions"][0]
    assert (len(question["correct_answers"]), len(question["wrong_answers"])) == (1, 3)


def test_a_title_does_for_an_id_where_it_is_clear(talk, course):
    reads = (call("catalog_read", entity="lesson", title=words) for words in ("lathe", "The"))

    one, several = answers(talk(calls(*reads)))

    assert found(one)["id"] == course.lessons["The lathe"].pk
    assert several.startswith("Refused")
    assert f"{course.lessons['The drill press'].pk}: The drill press\n</untrusted>" in several


def test_a_course_too_large_for_one_answer_comes_as_an_outline(talk, course, monkeypatch):
    monkeypatch.setattr("teachers_aid.tools.courses.MAX_CHARS", 1_400)

    reads = [("course", course.id), ("lesson", course.first_aid.pk)]
    outline, lesson = answers(
        talk(calls(*(call("catalog_read", entity=e, id=i) for e, i in reads)))
    )

    assert "[TRUNCATED: The lessons' bodies" in outline
    assert found(outline)["modules"][1]["lessons"][1]["questions_about_it"] == 1
    assert BURN in found(lesson)["body"]


def test_the_stored_source_can_be_searched_and_read(talk, course, site):
    hit, part, none = answers(
        talk(
            calls(
                call("source_search", course_id=course.id, query="ambulance"),
                call("source_read", course_id=course.id),
                call("source_read", course_id=site.course.pk),
            )
        )
    )

    assert "Part 1, Workshop handbook > Emergencies > First aid:\nCall an ambulance" in hit
    assert part.startswith('Part 1 of 1.\n<untrusted source="handbook.md">')
    assert "not drafted from a file" in none


def test_a_user_who_may_not_view_the_course_cannot_read_its_source(course, make_user):
    aid = TeachersAid(Scope.person(make_user("ada")), check_permissions=True)
    for tool in aid.tools(ChangePlan()):
        if tool.name == "source_read":
            assert "not_found" in tool.run({"course_id": course.id})
        if tool.name == "catalog_read":
            assert "not_found" in tool.run({"entity": "course", "id": course.id})


@pytest.mark.parametrize("work", ["revision", "audit", "adaptation"])
def test_work_on_a_whole_course_never_passes_over_a_hidden_part(course, make_user, work):
    seen = (f"school.view_{name}" for name in ("course", "module", "lesson", "test"))
    aid = TeachersAid(
        Scope.person(make_user("ada", *seen)), ScriptedDriver([]), check_permissions=True
    )
    given = {"revision": (markdown(), course.id), "adaptation": (course.id, "Simpler.")}
    start = partial(getattr(aid, f"plan_{work}"), *given.get(work, (course.id,)))

    with pytest.raises(ScopeError, match=r"school\.view_question"):
        start()

    school.Question.objects.all().delete()
    start()


def test_a_new_question_rests_on_the_stored_source_and_is_read_blind(talk, course, scope):
    result = talk(burn_question(course))
    refs = PlanApplier(scope).apply(result.plan)

    lead = result.plan.operations[0]
    assert (lead.verdict, lead.citations[0].quote, result.usage.calls) == ("agreed", BURN, 3)
    assert BURN in StoredCitation.objects.for_rows(school.Question, [refs[lead.ref]]).get().passage


def test_a_disputed_question_goes_back_to_the_writer_once(talk, course):
    mended = talk(
        burn_question(course, "35 minutes", ref="q"), burn_question(course, replaces="$q")
    )

    assert "A second reader objects" in answers(mended)[0]
    assert [op.verdict for op in mended.plan.operations if op.verdict] == ["agreed"]
    assert mended.plan.left_out == []


def test_a_question_that_stays_disputed_is_left_out_and_its_ref_stays_taken(talk, course):
    result = talk(*(burn_question(course, f"{n} minutes", ref="q") for n in (35, 45)))
    later = talk(burn_question(course, ref="q"), history=result.history, plan=result.plan)

    assert "objects" not in answers(result)[1]
    assert (result.plan.operations, result.plan.left_out[0].operations[0].verdict) == (
        [],
        "disputed",
    )
    assert "1 disputed" in result.reply
    assert "left out has the ref 'q'" in answers(later)[-1]


def test_a_disputed_question_of_a_stopped_turn_is_left_out_when_it_is_handed_in(course, scope):
    driver = ScriptedDriver(model(in_turn(burn_question(course, "35 minutes"))))
    chat, proposals = TeachersAid(scope, driver).chat([Message.user("Ask.")]), Proposals(scope)
    chat.step()

    plan = proposals.submit(proposals.save_draft(proposals.start().id, chat.result().plan).id).plan

    assert (plan.operations, plan.left_out[0].operations[0].verdict) == ([], "disputed")


def test_a_key_that_is_changed_row_by_row_is_read_as_one_question(talk, course):
    right, wrong, *_ = course.test.questions.first().options.order_by("-is_correct")
    swap = (
        call("propose_update", entity="question_option", id=row.pk, attributes={"is_correct": to})
        for row, to in ((right, False), (wrong, True))
    )

    plan = talk(calls(*swap)).plan

    assert plan.operations == []
    assert [item.operations[0].verdict for item in plan.left_out] == ["disputed"] * 2


def test_an_easier_lesson_is_read_against_all_that_it_rests_on(talk, course):
    def read(messages):
        assert "dropped" in messages[0].content
        assert BURN in frames(messages)["the source"]
        gone = {"kind": "dropped", "reason": "The time is gone.", "source_words": BURN}
        return call("report_differences", differences=[gone])

    easier = {"entity": "lesson", "id": course.first_aid.pk, "attributes": {"body": "Cool it."}}
    result = talk(call("propose_update", **easier), readers={"report_differences": read})

    (update,) = result.plan.operations
    assert (update.verdict, BURN in update.citations[0].passage) == ("disputed", True)
    assert "The time is gone." in answers(result)[0]


def test_a_change_to_a_proposed_lesson_voids_its_verdict(talk, course):
    lesson = {"module_id": course.first_aid.module_id, "title": "Burns", "body": BURN, "ref": "l"}
    first = talk(call("propose_lesson", **lesson))
    assert first.plan.operations[0].verdict == "agreed"
    other = {"body": BURN.replace("20", "2")}

    talk(
        call("propose_update", entity="lesson", id="$l", attributes=other),
        plan=first.plan,
        check=False,
    )

    assert first.plan.operations[0].verdict == "unchecked"


def test_with_no_reading_an_item_stays_and_is_unchecked(talk, course, site):
    def fail(messages):
        raise DriverError("Overloaded.")

    dictated = {
        "prompt": "Who is the warden?",
        "correct_answers": ["Ada"],
        "quote": "Ada is warden",
    }
    for result in (
        talk(burn_question(course, "35 minutes"), check=False),
        talk(burn_question(course, "35 minutes"), readers={"report_answers": fail}),
        talk(burn_question(course, test_id=site.test.pk)),
        talk(call("propose_question", test_id=course.test.pk, **dictated), text="Ada is warden."),
    ):
        assert result.plan.operations[0].verdict == "unchecked"


def test_a_stored_question_is_changed_in_one_call_and_again_in_its_place(talk, course, scope):
    old = course.test.questions.get(prompt__contains="Cool a burn")
    changes = (burn_question(course, f"{n} minutes", replaces=old.pk) for n in (35, 20))

    PlanApplier(scope).apply(talk(*changes).plan)

    old.refresh_from_db()
    assert (old.prompt, course.test.questions.count()) == ("How long is a burn cooled?", 2)
    assert [option.text for option in old.options.filter(is_correct=True)] == ["20 minutes"]


def test_a_question_that_learners_have_answered_keeps_its_meaning(talk, course, scope, teacher):
    old = course.test.questions.get(prompt__contains="Cool a burn")
    attempt = school.Attempt.objects.create(test=course.test, learner=teacher)
    school.Answer.objects.create(attempt=attempt, question=old)

    PlanApplier(scope).apply(talk(burn_question(course, replaces=old.pk)).plan)

    assert school.Question.objects.get(pk=old.pk).prompt == old.prompt
    assert course.test.questions.filter(prompt="How long is a burn cooled?").exists()


def test_a_lesson_is_split_word_for_word_and_each_part_has_its_basis(talk, course, scope):
    lathe = course.lessons["The lathe"]

    plan = talk(
        call("propose_to_split", id=lathe.pk, at="Report a damaged", title="After use")
    ).plan
    PlanApplier(scope).apply(plan)

    first, rest, _ = lathe.module.lessons.order_by("order")
    assert titles(lathe.module) == ["The lathe", "After use", "The drill press"]
    assert f"{first.body}\n\n{rest.body}" == lathe.body
    assert not any(op.verdict for op in plan.operations)
    for lesson in (first, rest):
        (basis,) = StoredCitation.objects.for_rows(school.Lesson, [lesson.pk])
        assert basis.passage == lesson.body


def test_a_split_is_read_again_only_where_a_model_wrote_the_words(talk, course):
    body = f"{BURN}\n\nCall an ambulance."
    new = call(
        "propose_lesson", module_id=course.first_aid.module_id, title="B", body=body, ref="l"
    )
    lathe = course.lessons["The lathe"].pk

    stored = talk(call("propose_to_split", id=lathe, at="Report a damaged", title="After"))
    written = talk(new, call("propose_to_split", id="$l", at="Call an", title="Help"))

    assert stored.usage.calls == 2
    assert "The first part keeps its own id." in answers(stored)[0]
    assert [op.verdict for op in written.plan.operations] == ["agreed"] * 3


def test_both_parts_of_a_translated_lesson_keep_its_basis(talk, course):
    school.Lesson.objects.filter(pk=course.first_aid.pk).update(body="Enfríe.\n\nLlame ya.")

    plan = talk(call("propose_to_split", id=course.first_aid.pk, at="Llame", title="Ayuda")).plan

    assert [BURN in op.citations[0].passage for op in plan.operations] == [True, True]


def anywhere(scope):
    return nullcontext()


def test_tenants_whose_rows_have_the_same_ids_share_no_source_and_no_basis(teacher, configure):
    configure(TENANT_CONTEXT=f"{__name__}.anywhere")
    north, south = (Scope.person(teacher, tenant=name) for name in ("north", "south"))
    draft = TeachersAid(north, ScriptedDriver(diligent, reads=False)).draft([markdown()])
    id = PlanApplier(north).apply(draft.plan)["course1"]
    lesson = school.Lesson.objects.first()

    def run(scope, name, **arguments):
        plan = ChangePlan()
        tools = {tool.name: tool for tool in TeachersAid(scope).tools(plan)}
        return tools[name].run(arguments), plan

    assert BURN in run(north, "source_read", course_id=id)[0]
    assert BURN not in run(south, "source_read", course_id=id)[0]
    _, plan = run(south, "propose_update", entity="lesson", id=lesson.pk, attributes={"body": "A"})
    assert plan.operations[0].citations == []
    PlanApplier(south).apply(run(south, "propose_delete", entity="lesson", id=lesson.pk)[1])
    assert StoredCitation.objects.for_row(lesson).exists()


@pytest.mark.parametrize(
    ("body", "words", "rest"),
    [
        ("One.\n\n## Two\n\nThree *is* here.", "three is here", "## Two\n\nThree *is* here."),
        ("```\nif:\n\nGo\n```\n\nGo on.", "Go", "Go on."),
        ("<div><p>One</p><h2>Two</h2><hr></div>", "Two", "<div><h2>Two</h2><hr></div>"),
        ("One.\n\nGo.\n\nGo on.", "Go", None),
        ("One.\n\nTwo.", "One", None),
        ("One.\n\nTwo.", "Three", None),
    ],
)
def test_a_body_is_cut_only_between_blocks_and_only_where_it_is_clear(body, words, rest):
    if rest is None:
        with pytest.raises(Refusal):
            cut(body, words)
    else:
        assert cut(body, words)[1] == rest


@pytest.mark.parametrize(
    ("lesson", "across", "position", "order"),
    [
        ("The lathe", False, 2, ["The drill press", "The lathe"]),
        ("The lathe", False, None, ["The drill press", "The lathe"]),
        ("The drill press", False, 1, ["The drill press", "The lathe"]),
        ("Fire", True, 2, ["The lathe", "Fire", "The drill press"]),
        ("Fire", True, None, ["The lathe", "The drill press", "Fire"]),
    ],
)
def test_a_lesson_moves_and_its_siblings_make_room(
    talk, course, scope, lesson, across, position, order
):
    machines = course.lessons["The lathe"].module
    where = {"into_id": machines.pk if across else None, "position": position}

    move = call("propose_to_move", entity="lesson", id=course.lessons[lesson].pk, **where)
    PlanApplier(scope).apply(talk(move).plan)

    assert titles(machines) == order


def test_a_test_moves_from_its_module_to_the_course(talk, course, scope):
    move = call(
        "propose_to_move", entity="test", id=course.test.pk, into_entity="course", into_id=course.id
    )

    PlanApplier(scope).apply(talk(move).plan)

    course.test.refresh_from_db()
    assert (course.test.module_id, course.test.course_id) == (None, course.id)


def test_work_on_a_whole_course_is_handed_over_and_not_started(talk, course):
    result = talk(call("adapt_course", course_id=course.id, instruction="In Spanish.", copy=True))

    (job,) = result.adaptations
    assert (job.course, job.instruction, job.copy) == (course.id, "In Spanish.", True)
    assert (result.has_proposals, result.usage.calls) == (False, 2)
    assert "Not started yet: adapting “Workshop handbook” in a copy" in result.reply


def test_the_model_is_told_its_step_limit(scope, configure):
    configure(MAX_STEPS=5)
    TeachersAid(scope, driver := ScriptedDriver([say("Hello.")])).respond_to("Hello.")
    assert "at most 5 replies" in driver.requests[0].messages[0].content


def test_a_subagents_verdicts_are_honest_and_the_source_taints_it(course, teacher):
    acting, wrong = Scope.acting_for(teacher), burn_question(course, "35 minutes")
    with Subagent().bind("one", acting) as direct:
        tools = {tool.name: tool for tool in direct.tools()}
        tools["propose_question"].run(wrong.tool_calls[0].arguments)
        assert not direct.tainted
        tools["source_read"].run({"course_id": course.id})
    with Subagent(ScriptedDriver(model(in_turn(wrong, say("Done."))))).bind("two", acting) as ours:
        ours.delegate("Add a question.")

    assert (direct.proposal.plan.operations[0].verdict, direct.tainted) == ("unchecked", True)
    assert direct.proposal.plan.operations[0].citations[0].quote == BURN
    assert ours.proposal.plan.left_out[0].operations[0].verdict == "disputed"


def test_the_source_is_only_for_those_who_may_view_lessons(course, make_user):
    aid = TeachersAid(Scope.person(make_user("ada", "school.view_course")), check_permissions=True)
    [tool] = [each for each in aid.tools(ChangePlan()) if each.name == "source_read"]
    assert "may not view" in tool.run({"course_id": course.id})
