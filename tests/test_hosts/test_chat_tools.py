"""Reading, splitting, moving and changing a question whole, on each shape of site."""

from teachers_aid import TeachersAid
from teachers_aid.catalog import get_catalog
from teachers_aid.course import CourseMapping
from teachers_aid.testing import ScriptedDriver, call, say
from tests.second_reader import in_turn, model
from tests.test_hosts.option_shapes import OPTION_HOSTS
from tests.test_hosts.shapes import COLLEGE, HOSTS, QUIZZES, SYLLABUS
from tests.test_hosts.site import SHORT, both_databases, on, only

pytestmark = both_databases
WITH_ORDERED_LESSONS = {
    name: host for name, host in HOSTS.items() if name not in ("quizzes", "primer")
}
WITH_QUESTIONS = {
    name: host for name, host in HOSTS.items() if "question" in host.settings["ENTITIES"]
}


def whole(site):
    return site.read(
        "catalog_read", entity=CourseMapping.of(get_catalog()).root.name, id=site.root.pk
    )


def inside(part, kind):
    for name in ("modules", "lessons", "tests", "questions"):
        for each in part.get(name, ()):
            yield from [(part, each)] if name == kind else inside(each, kind)


@on(WITH_ORDERED_LESSONS)
def test_a_lesson_is_split_and_moved(site):
    site.drafted(questions=0)
    entity = CourseMapping.of(get_catalog()).lessons.content.name
    (_, lathe), *_ = inside(whole(site), "lessons")

    site.record("propose_to_split", id=lathe["id"], at="Report a damaged guard", title="After use")
    site.review()

    (_, first), (title, rest), (after, _), *_ = site.host.lessons()
    assert (title, after) == ("After use", "The drill press")
    assert ("Tie back" in first, "Report" in first, "Report" in rest) == (True, False, True)

    site.record("propose_to_move", entity=entity, id=lathe["id"], position=2)
    site.review()

    assert [title for title, _ in site.host.lessons()][:2] == ["After use", "The lathe"]


@on(WITH_QUESTIONS | OPTION_HOSTS)
def test_a_question_is_read_and_changed_whole(site):
    site.drafted(SHORT, questions=1)
    layout = CourseMapping.of(get_catalog()).questions
    ((_, old),) = inside(whole(site), "questions")
    tool = next(
        t for t in site.aid.tools(site.plan) if "correct_answers" in t.parameters["required"]
    )

    site.record(
        tool.name,
        prompt="How soon is a damaged guard reported?",
        correct_answers=["Within 2 hours"],
        wrong_answers=["Within 3 hours", "Within 4 hours", "Within 5 hours"],
        replaces=old["id"],
        **{f"{layout.holder.name}_id": site.rows(layout.holder.name).get().pk},
    )
    assert "within 2 hours" in site.plan.operations[0].citations[0].quote
    site.review()

    ((prompt, options),) = site.host.questions()
    assert "How soon" in prompt
    assert ["2 hours" in text for text, is_right in options if is_right] == [True]


@only(SYLLABUS)
def test_what_names_a_disputed_question_is_left_out_with_it(site):
    site.drafted(questions=1)
    first, second = site.rows("test").values_list("pk", flat=True)
    asked = {"prompt": "How soon is a damaged guard reported?", "correct_answers": ["Next week"]}
    wrong = call(
        "propose_question", test_id=first, ref="q", wrong_answers=["within 2 hours"], **asked
    )
    again = call("propose_attach", entity="test", id=second, relation="questions", target="$q")
    driver = ScriptedDriver(model(in_turn(wrong, again, say("Done."))))

    plan = TeachersAid(site.scope, driver).respond_to("Ask it in both.").plan

    assert (plan.operations, len(plan.left_out)) == ([], 2)


@only(COLLEGE)
def test_siblings_make_room_when_a_proposed_lesson_is_given_their_place(site):
    site.drafted(SHORT, questions=0)
    roles = get_catalog().get("lesson").roles
    [taken] = site.rows("lesson").values_list(roles["order"], flat=True)
    new = {roles["title"]: "Burns", roles["body"]: "Cool it.", "course_id": site.root.pk}

    site.record("propose_create", entity="lesson", attributes=new, ref="l")
    site.record("propose_update", entity="lesson", id="$l", attributes={roles["order"]: taken})
    site.review()

    placed = dict(site.rows("lesson").values_list(roles["title"], roles["order"]))
    assert placed == {"Burns": taken, "The lathe": taken + 1}


@only(QUIZZES)
def test_a_pass_mark_is_asked_for_in_per_cent(site):
    [tool] = [each for each in site.aid.tools(site.plan) if each.name == "propose_test"]
    assert "Per cent" in tool.parameters["properties"]["pass_mark"]["description"]
