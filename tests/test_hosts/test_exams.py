"""How many questions a draft asks, its final exam, and the feedback on wrong options."""

import pytest

from teachers_aid import TeachersAid
from teachers_aid.catalog import ScopedRows, get_catalog
from teachers_aid.course import CourseReader, QuestionLayout
from teachers_aid.errors import TeachersAidError
from teachers_aid.testing import call
from tests.designer import DESIGN, ask, designer, sent_to
from tests.support import HANDBOOK, markdown
from tests.test_hosts.option_shapes import OPTION_HOSTS
from tests.test_hosts.shapes import HOSTS, SCHOOL
from tests.test_hosts.site import both_databases, on, only

pytestmark = both_databases


def draft(site, driver=None, **options):
    aid = TeachersAid(site.scope, driver or designer())
    return aid.draft([markdown()], **{"questions": 1, "design": False, "workers": 1, **options})


def stored_tests(site):
    with site.scope.tenant_context():
        course = CourseReader(ScopedRows(get_catalog(), site.scope)).course(site.root.pk)
    return {test.title: test for test in course.all_tests()}


@on({"school": SCHOOL, **HOSTS, **OPTION_HOSTS})
def test_every_host_gets_its_exam_pass_mark_and_feedback_or_is_told(site):
    result = draft(site, exam=5, pass_mark=80, check=False)
    site.review(result.plan)

    tests, layout = stored_tests(site), QuestionLayout.of(get_catalog())
    questions = [question for test in tests.values() for question in test.questions]
    exam = tests.get("Final exam")
    assert not result.coverage.failed
    assert len({question.prompt for question in questions}) == len(questions)
    if exam:
        assert (len(exam.questions), len(questions)) == (5, 9)
    else:
        assert ("There is no final exam." in result.reply, len(questions)) == (
            True,
            4 * bool(layout),
        )
    marked = [test for test in tests.values() if test.pass_mark == 80]
    if "The pass mark of 80% was not set" in result.reply:
        assert not marked
    else:
        assert marked == ([exam] if exam else list(tests.values()))
    keeps = layout and layout.keeps_feedback
    for question in questions:
        assert question.feedback == {text: f"Not {text}." for text in question.wrong if keeps}


@only(SCHOOL)
def test_an_exam_spans_the_course_costs_no_call_and_follows_the_next_edition(site):
    driver = designer()
    result = draft(site, driver, exam=4)
    site.review(result.plan)

    asked = [op for op in result.plan.operations if op.entity == "question"][-4:]
    assert len(driver.requests) == 12
    assert [op.citations[0].location.split(" > ")[-1] for op in asked] == [
        *("The lathe", "The drill press", "Fire", "First aid")
    ]
    assert all(op.verdict == "agreed" and op.citations[0].passage for op in asked)

    def about_the_kit(messages, tool):
        return ask(messages, tool) if "shelf" not in messages[1].content else [kit]

    kit = call(
        "propose_question",
        prompt="Where does the green kit sit?",
        correct_answers=["above the door"],
        wrong_answers=["under the bench", "inside the shed"],
    )
    assert "above the sink" in stored_tests(site)["Final exam"].questions[3].correct
    text = HANDBOOK.replace("above the sink", "above the door")
    aid = TeachersAid(site.scope, designer(ask=about_the_kit))
    site.review(aid.revise(markdown(text), site.root.pk).plan)

    exam = stored_tests(site)["Final exam"]
    assert [question.correct for question in exam.questions][3:] == [["above the door"]]


@only(SCHOOL)
def test_an_exam_question_that_is_missing_is_asked_of_another_lesson(site):
    def one_on_fire(messages, tool):
        return ask(messages, tool)[: 1 if "north door" in messages[1].content else None]

    driver = designer(ask=one_on_fire)
    result = draft(site, driver, exam=4)

    assert "The final exam has 4 questions." in result.notices
    assert len(sent_to(driver, "propose_question")) == 1
    assert (result.coverage.untested, result.can_resume) == ([], False)


@only(SCHOOL)
def test_an_exam_that_the_text_cannot_fill_says_so(site):
    result = draft(site, exam=40, lessons="verbatim", questions=0)

    assert "The final exam has 19 of the 40 questions asked for" in result.reply
    assert [op.attributes["title"] for op in result.plan.operations if op.entity == "test"] == [
        "Final exam"
    ]


@only(SCHOOL)
def test_coverage_names_the_lessons_that_have_no_question(site):
    result = draft(site, max_questions=3)

    assert [lesson.title for lesson in result.coverage.untested] == ["Fire"]
    assert "1 lesson with no question" in result.reply


@only(SCHOOL)
@pytest.mark.parametrize(
    "rule",
    [
        "Visitors must wear a badge in every hall. ",
        "Las visitas deben llevar una tarjeta. ",
        "访客必须在大厅内佩戴胸卡。",
        "Vieraan on poistuttava 5 minuutissa. ",
    ],
)
def test_auto_follows_the_rules_of_a_lesson_in_any_language(site, rule):
    story = "The hall was built by the founder of the firm. " * 25
    text = f"# A\n\n## Few\n\n{rule * 4}\n\n# B\n\n## Many\n\n{rule * 25}\n\n## Story\n\n{story}"

    job = TeachersAid(site.scope).plan_draft([markdown(text)])

    assert [task.questions for task in job.tasks] == [2, 6, 4]


@only(SCHOOL)
def test_citations_are_not_rules_and_background_stays_out_of_the_exam(site):
    laws = "".join(f"- The Records Management Act of 19{n}\n" for n in range(80, 90))
    [task] = site.aid.plan_draft([markdown(f"# Rules\n\n## Laws\n\n{laws}")]).tasks
    assert task.questions == 2

    first, second = DESIGN["modules"]
    minor = second | {"lessons": [second["lessons"][0] | {"minor": True}]}
    driver = designer(DESIGN | {"modules": [first, minor]})
    job = TeachersAid(site.scope, driver).plan_draft([markdown()], exam=2)
    job.design()

    assert [(task.questions, task.exam) for task in job.tasks] == [(4, 2), (1, 0)]


@only(SCHOOL)
@pytest.mark.parametrize(
    "choice", [{"exam": -1}, {"exam": 201}, {"pass_mark": 0.8}, {"questions": "many"}]
)
def test_a_choice_out_of_range_is_refused_by_name(site, choice):
    with pytest.raises(TeachersAidError, match=f"^{next(iter(choice))}: "):
        draft(site, **choice)
