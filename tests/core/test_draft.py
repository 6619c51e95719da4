import threading

import pytest

from teachers_aid import ChangePlan, ChatResponse, PlanApplier, Proposals, TeachersAid
from teachers_aid.chat import Usage
from teachers_aid.errors import DriverError, PlanError, TeachersAidError
from teachers_aid.models import SectionResult, StoredCitation
from teachers_aid.reading import AttachmentPipeline
from teachers_aid.testing import ScriptedDriver, call, calls, say
from tests.hosts.school import models as school
from tests.support import (
    HANDBOOK,
    MATERIAL,
    diligent,
    host_rows,
    markdown,
    needs_material,
    section_text,
)

LESSONS = ["The lathe", "The drill press", "Fire", "First aid"]
ONE_SECTION = markdown(HANDBOOK.split("### The drill press")[0])
FAIR = {
    "prompt": "How soon is a damaged guard reported?",
    "correct_answers": ["Within 2 hours"],
    "wrong_answers": ["Within 2 days", "Within 2 weeks"],
}
FLAWED = FAIR | {
    "correct_answers": ["Report it to the technician within 2 hours"],
    "wrong_answers": ["Never", "Later"],
}
SHEET = markdown(
    "Question,A,B,C,Answer\n"
    "How long is a burn cooled under running water?,5 minutes,20 minutes,1 hour,B\n"
    "What is the capital of Peru?,Lima,Quito,La Paz,A\n",
    "quiz.csv",
)


def made(result, entity):
    return [op for op in result.plan.operations if (op.action, op.entity) == ("create", entity)]


def titles(result, entity="lesson"):
    return [op.attributes["title"] for op in made(result, entity)]


def codes(operation):
    return [flag.code for flag in operation.flags]


def draft(scope, script, file=None, **options):
    driver = ScriptedDriver(script, reads=False)
    return TeachersAid(scope, driver).draft([file or markdown()], **options), driver


def test_a_handbook_becomes_an_unpublished_course(scope):
    before = host_rows()
    result, driver = draft(scope, diligent)
    assert host_rows() == before
    assert len(driver.requests) == result.usage.calls == 4

    proposals = Proposals(scope)
    proposal = proposals.create(result.plan, coverage=result.coverage)
    proposals.approve(proposal.id, proposal.digest)
    proposals.apply(proposal.id)

    course = school.Course.objects.get()
    assert (course.title, course.is_published) == ("Workshop handbook", False)
    assert [module.title for module in course.modules.all()] == ["Machines", "Emergencies"]
    assert [lesson.title for m in course.modules.all() for lesson in m.lessons.all()] == LESSONS
    assert [test.questions.count() for test in school.Test.objects.all()] == [4, 4]
    assert school.Lesson.objects.first().body.startswith("In short:")
    [citation] = StoredCitation.objects.for_row(school.Question.objects.first())
    assert citation.source == "handbook.md"
    assert citation.location.endswith("The lathe")
    assert not SectionResult.objects.exists()


def test_verbatim_lessons_without_questions_need_no_driver(scope):
    result = TeachersAid(scope).draft([markdown()], lessons="verbatim", questions=0)

    assert titles(result) == LESSONS
    assert "Tie back long hair" in made(result, "lesson")[0].attributes["body"]
    assert result.reply.endswith("2 modules, 4 lessons. Coverage: 4 of 4 sections used.")


def test_a_turn_offers_only_two_tools_and_no_parent(scope):
    _, driver = draft(scope, diligent, brief="For apprentices")

    sent = driver.requests[0]
    assert [tool.name for tool in sent.tools] == ["propose_lesson", "propose_question"]
    assert not [name for t in sent.tools for name in t.parameters["properties"] if "_id" in name]
    assert "For apprentices" in sent.messages[-1].content


def test_every_quote_stands_in_the_source_at_its_location(scope):
    result, _ = draft(scope, diligent)

    passages = list(AttachmentPipeline().read(markdown()).passages())
    for operation in made(result, "lesson") + made(result, "question"):
        assert operation.citations
        for cited in operation.citations:
            assert any(
                cited.quote in p.text and str(p.location) == cited.location for p in passages
            )


def test_a_question_with_no_place_in_the_source_is_marked(scope):
    invented = {
        "prompt": "Which planet has the most moons?",
        "correct_answers": ["Saturn"],
        "wrong_answers": ["Venus", "Mars"],
        "quote": "Saturn has more moons than any other planet.",
    }
    script = [call("propose_question", **invented)]
    result, _ = draft(scope, script, ONE_SECTION, lessons="verbatim", questions=1)

    [question] = made(result, "question")
    assert (question.citations, codes(question)) == ([], ["uncited"])


def test_a_rewrite_that_changes_a_figure_is_flagged(scope):
    def careless(messages, tools):
        return call("propose_lesson", body=section_text(messages).replace("2 hours", "3 hours"))

    result, _ = draft(scope, careless, ONE_SECTION, questions=0)

    assert "added_number" in codes(made(result, "lesson")[0])


@pytest.mark.parametrize(
    ("second", "flags"),
    [
        (call("propose_question", **FAIR), []),
        (call("propose_question", **FLAWED), ["longest_is_key"]),
        (
            call("propose_question", **FLAWED | {"wrong_answers": ["No", "Soon"]}),
            ["longest_is_key"],
        ),
        (say("I cannot do better."), ["longest_is_key"]),
    ],
)
def test_a_flawed_question_gets_one_request_to_rewrite(scope, second, flags):
    script = [call("propose_question", **FLAWED), second, say("unreached")]
    result, driver = draft(scope, script, ONE_SECTION, lessons="verbatim", questions=1)

    assert len(driver.requests) == 2
    assert [codes(question) for question in made(result, "question")] == [flags]


def test_a_rewrite_takes_the_flawed_questions_place_before_the_section_is_full(scope):
    rewritten = FAIR | {"prompt": "When must a damaged guard be reported?"}
    script = [call("propose_question", **FLAWED), call("propose_question", **rewritten), say("No.")]
    result, _ = draft(scope, script, ONE_SECTION, lessons="verbatim", questions=2)

    assert [op.attributes["prompt"] for op in made(result, "question")] == [rewritten["prompt"]]


def test_a_broken_question_is_refused_and_can_be_mended(scope):
    broken = FAIR | {"wrong_answers": ["within 2 hours", "Never"]}
    script = [call("propose_question", **broken), call("propose_question", **FAIR)]
    result, driver = draft(scope, script, ONE_SECTION, lessons="verbatim", questions=1)

    assert driver.requests[1].messages[-1].content.startswith("Refused:")
    assert len(made(result, "question_option")) == 3


def test_a_question_that_another_section_asked_is_dropped(scope):
    result, _ = draft(
        scope, lambda *sent: call("propose_question", **FAIR), lessons="verbatim", questions=1
    )

    assert len(made(result, "question")) == 1


def test_max_questions_is_spread_over_the_course(scope):
    result, driver = draft(scope, diligent, lessons="verbatim", max_questions=2)

    assert len(made(result, "question")) == len(driver.requests) == 2
    assert len(made(result, "test")) == 2


def test_sections_run_side_by_side_and_keep_their_order(scope):
    together = threading.Barrier(4, timeout=10)

    def waiting(messages, tools):
        together.wait()
        return diligent(messages, tools)

    result, _ = draft(scope, waiting, workers=4)
    alone, _ = draft(scope, diligent, workers=1)

    assert result.plan.to_dict()["operations"] == alone.plan.to_dict()["operations"]


def test_a_failed_section_fails_alone_and_only_it_is_run_again(scope):
    result, _ = draft(scope, [diligent, DriverError("It timed out."), diligent, diligent])

    [failed] = result.coverage.failed
    assert (failed.heading, failed.reason) == (LESSONS[1], "The model call failed: It timed out.")
    assert "“The drill press” failed" in result.reply
    assert [codes(lesson) for lesson in made(result, "lesson")] == [[], ["not_rewritten"], [], []]

    again, driver = draft(scope, diligent)
    assert len(driver.requests) == again.usage.calls == 1
    assert not again.coverage.failed


def test_an_interrupted_run_resumes_without_paying_again(scope):
    with pytest.raises(KeyboardInterrupt):
        draft(scope, [diligent, diligent, KeyboardInterrupt()])

    result, driver = draft(scope, diligent)

    assert len(driver.requests) == 2
    assert len(made(result, "question")) == 8


def test_a_fatal_error_stops_the_run(scope):
    result, driver = draft(scope, [DriverError("The key was refused.", fatal=True), diligent])

    assert len(driver.requests) == 1
    assert "The key was refused." in result.error


def test_a_token_budget_stops_the_run_cleanly(scope):
    def costly(messages, tools):
        return ChatResponse(tool_calls=diligent(messages, tools).tool_calls, usage=Usage(900, 100))

    result, _ = draft(scope, costly, token_budget=2_600)

    assert result.usage.total_tokens == 2_000
    assert titles(result) == LESSONS[:2]
    assert [section.heading for section in result.coverage.skipped] == LESSONS[2:]
    assert "token budget" in result.reply
    PlanApplier(scope).apply(result.plan)


def test_an_estimate_spends_nothing(scope):
    driver = ScriptedDriver()
    driver.estimate_cost = lambda sent, written: (sent + written) / 1000

    estimate = TeachersAid(scope, driver).plan_draft([markdown()]).estimate()

    assert estimate.calls == 4
    assert estimate.cost == (estimate.input_tokens + estimate.output_tokens) / 1000 > 0
    assert driver.requests == []


def test_a_job_can_be_advanced_one_call_at_a_time_by_new_objects(scope):
    def one_call(messages, tools):
        return calls(ChatResponse(tool_calls=diligent(messages, tools).tool_calls[-1:]))

    driver, rounds = ScriptedDriver(one_call, reads=False), 0
    aid = TeachersAid(scope, driver)
    while not (job := aid.plan_draft([markdown()], lessons="verbatim", name="run")).finished:
        job.advance(seconds=0)
        rounds += 1

    assert rounds == len(driver.requests) == 8
    assert len(made(job.result(), "question")) == 8


def test_an_edited_outline_is_drafted_into_an_existing_course(scope, site):
    aid = TeachersAid(scope)
    outline = aid.outline([markdown()])
    outline.rename("l1", "Turning")
    outline.remove("l2")
    outline.merge("l4", into="l3")

    result = aid.draft([markdown()], "", "verbatim", 0, outline=outline, into=site.course.pk)
    PlanApplier(scope).apply(ChangePlan.from_dict(result.plan.to_dict()))

    modules = site.course.modules.all()
    assert [module.title for module in modules] == ["Fire", "Machines", "Emergencies"]
    assert [lesson.title for m in modules[1:] for lesson in m.lessons.all()] == ["Turning", "Fire"]
    assert [section.heading for section in result.coverage.skipped] == ["The drill press"]


def test_a_sheet_joins_the_matching_test_or_a_final_one(scope):
    result = TeachersAid(scope).draft([markdown(), SHEET], lessons="verbatim", questions=0)
    PlanApplier(scope).apply(result.plan)

    burn, peru = school.Question.objects.order_by("pk")
    assert burn.test.module.title == "Emergencies"
    assert [option.text for option in burn.options.all()] == ["5 minutes", "20 minutes", "1 hour"]
    assert (peru.test.title, peru.test.course.title) == ("Final test", "Workshop handbook")


def test_tests_are_titled_in_the_hosts_own_word(scope, configure):
    configure(VOCABULARY={"test": "quiz"})

    result = TeachersAid(scope).draft([markdown(), SHEET], lessons="verbatim", questions=0)

    assert titles(result, "test") == ["Quiz: Emergencies", "Final quiz"]


def test_a_sheet_alone_makes_a_course_with_a_test(scope):
    PlanApplier(scope).apply(TeachersAid(scope).draft([SHEET]).plan)

    assert school.Test.objects.get().questions.count() == 2


def test_a_section_that_the_site_refuses_fails_alone(scope):
    file = markdown(HANDBOOK.replace("Wear goggles", "[Go](javascript:go()) Wear goggles"))

    result = TeachersAid(scope).draft([file], lessons="verbatim", questions=0)

    assert titles(result) == ["The lathe", "Fire", "First aid"]
    assert "markup that could run" in result.coverage.failed[0].reason


def test_a_field_that_nothing_can_fill_stops_the_draft_before_any_call(scope, configure):
    configure(lesson={"roles": {"title": None}})
    driver = ScriptedDriver(diligent)

    with pytest.raises(PlanError, match=r"needs title.*defaults"):
        TeachersAid(scope, driver).draft([markdown()])
    assert driver.requests == []


def test_a_wrong_choice_is_named(scope):
    with pytest.raises(TeachersAidError, match=r"lessons: .*'rewritten' or 'verbatim'"):
        TeachersAid(scope).draft([markdown()], lessons="exact")


@needs_material
def test_no_rule_of_a_long_standard_is_lost(scope, configure):
    configure(UPLOADS={"MAX_TEXT_CHARS": 1_000})
    file = MATERIAL / "nist-800-63-2017.docx"
    text = AttachmentPipeline().read(file).text

    result, driver = draft(scope, diligent, file)
    verbatim = TeachersAid(scope).draft([file], lessons="verbatim", questions=0)

    first_calls = [sent for sent in driver.requests if len(sent.messages) == 2]
    rules = text.count("SHALL")
    assert sum(sent.messages[1].content.count("SHALL") for sent in first_calls) >= rules > 400
    assert sum(op.attributes["body"].count("SHALL") for op in made(verbatim, "lesson")) >= rules
    PlanApplier(scope).apply(result.plan)
