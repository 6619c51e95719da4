import pytest

from teachers_aid import PlanApplier, Proposals, TeachersAid
from teachers_aid.course.arranging import arrange
from teachers_aid.errors import DriverError, PlanError, TeachersAidError
from teachers_aid.models import StoredCitation
from teachers_aid.testing import ScriptedDriver
from tests.hosts.school import models as school
from tests.support import HANDBOOK, MATERIAL, diligent, host_rows, markdown, needs_material

SOONER = HANDBOOK.replace("within 2 hours", "within 30 minutes")
SAW = """\
### The band saw

Set the blade guide just above the timber before cutting. Push short pieces through with a stick
and keep both thumbs tucked in. Never back out of a curved cut while the blade is moving.

Release the blade tension at the end of the working day. Hang the push stick on its hook.

"""
DRILL = HANDBOOK[HANDBOOK.index("### The drill press") : HANDBOOK.index("## Emergencies")]


@pytest.fixture
def course_of(scope):
    def course_of(file=None, drop=lambda operation: False, **options):
        result = TeachersAid(scope, ScriptedDriver(diligent)).draft([file or markdown()], **options)
        result.plan.operations[:] = [op for op in result.plan.operations if not drop(op)]
        PlanApplier(scope).apply(result.plan)
        school.Course.objects.update(is_published=True)
        return school.Course.objects.get()

    return course_of


@pytest.fixture
def revise(scope):
    def revise(course, text, script=diligent, apply=True, **options):
        driver = ScriptedDriver(script)
        file = markdown(text) if isinstance(text, str) else text
        result = TeachersAid(scope, driver).revise(file, course=course.pk, **options)
        if apply and result.has_proposals:
            PlanApplier(scope).apply(result.plan, allow_live=True)
        result.calls = len(driver.requests)
        return result

    return revise


def items(result):
    return [(op.action, op.entity) for op in result.plan.operations if not op.part_of]


def lessons(course):
    return [[lesson.title for lesson in module.lessons.all()] for module in course.modules.all()]


def answer_everything(learner):
    for test in school.Test.objects.all():
        attempt = test.attempts.create(learner=learner)
        for question in test.questions.all():
            attempt.answers.create(question=question, option=question.options.first())


def test_the_same_text_reflowed_changes_nothing_and_calls_no_model(course_of, revise):
    result = revise(course_of(), HANDBOOK.replace("you have\ntightened", "you\nhave tightened"))

    assert (result.has_proposals, result.calls) == (False, 0)


def test_one_changed_sentence_touches_its_lesson_and_its_question(course_of, revise):
    course = course_of()
    question = school.Question.objects.get(prompt__contains="damaged guard")

    result = revise(course, SOONER)

    assert [action for action, _ in items(result)] == ["update", "update"]
    assert "30 minutes" in school.Lesson.objects.get(title="The lathe").body
    assert question.options.get(is_correct=True).text == "within 30 minutes"
    assert school.Question.objects.count() == 8
    assert "30 minutes" in StoredCitation.objects.for_row(question).get().quote
    assert not revise(course, SOONER).has_proposals


def test_an_answered_question_stays_and_its_replacement_stands_beside_it(
    course_of, revise, teacher
):
    course = course_of()
    answer_everything(teacher)
    before = host_rows()

    result = revise(course, SOONER)

    after = host_rows()
    assert items(result) == [("update", "lesson"), ("create", "question")]
    for table in ("school.Answer", "school.Attempt", "school.Question", "school.Option"):
        assert after[table][: len(before[table])] == before[table]
    [action] = result.plan.needs_action
    assert "damaged guard" in action
    assert f"Needs your action: {action}" in result.reply


def test_a_verbatim_lesson_and_a_changed_link_need_no_model(course_of, revise):
    course = course_of(lessons="verbatim", questions=0)

    result = revise(course, SOONER.replace("example.org/drill", "example.org/press"))

    assert (items(result), result.calls) == ([("update", "lesson")] * 2, 0)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "| Who | Yes | No |\n|-|-|-|\n| Guest | X | |",
            "| Who | Yes | No |\n|-|-|-|\n| Guest | | X |",
        ),
        ("```\nif hot:\n  stop\n  wait\n```", "```\nif hot:\n  stop\nwait\n```"),
        ("It turns 10<sup>2</sup> times.", "It turns 102 times."),
    ],
)
def test_layout_that_carries_meaning_is_a_change(course_of, revise, old, new):
    course = course_of(markdown(f"{HANDBOOK}\n{old}"), lessons="verbatim", questions=0)

    assert items(revise(course, f"{HANDBOOK}\n{new}")) == [("update", "lesson")]


def test_a_changed_link_keeps_a_teachers_edit(course_of, revise):
    course = course_of()
    lesson = school.Lesson.objects.get(title="The drill press")
    school.Lesson.objects.filter(pk=lesson.pk).update(body=f"{lesson.body} Ask me.")

    result = revise(course, HANDBOOK.replace("example.org/drill", "example.org/press"))

    assert result.calls == 0
    body = school.Lesson.objects.get(pk=lesson.pk).body
    assert body == f"{lesson.body} Ask me.".replace("org/drill", "org/press")


def test_a_row_that_a_teacher_edited_is_flagged(course_of, revise):
    course = course_of(questions=0)
    school.Lesson.objects.filter(title="The lathe").update(body="My own words.")

    [update] = revise(course, SOONER, apply=False).plan.operations

    assert "edited_since" in [flag.code for flag in update.flags]
    assert update.before["body"] == "My own words."


def test_sections_are_added_removed_and_moved(course_of, revise):
    course = course_of()

    revise(course, HANDBOOK.replace("### The drill press", f"{SAW}### The drill press"))
    assert lessons(course)[0] == ["The lathe", "The band saw", "The drill press"]
    assert school.Question.objects.filter(prompt__contains="blade").count() == 2

    without_drill = HANDBOOK.replace(DRILL, SAW)
    moved = revise(course, without_drill.replace("### The lathe", f"{DRILL}### The lathe"))
    assert lessons(course)[0] == ["The drill press", "The lathe", "The band saw"]
    assert moved.calls == 0

    revise(course, without_drill.replace("### First aid", f"{DRILL}### First aid"))
    assert lessons(course) == [
        ["The lathe", "The band saw"],
        ["Fire", "The drill press", "First aid"],
    ]

    revise(course, without_drill)
    assert lessons(course) == [["The lathe", "The band saw"], ["Fire", "First aid"]]
    assert not school.Question.objects.filter(prompt__contains="workpiece").exists()


def test_a_removed_module_that_holds_a_teachers_own_lesson_stays(course_of, revise):
    course = course_of(markdown(f"{HANDBOOK}\n## Sawing\n\n{SAW}"))
    course.modules.last().lessons.create(title="Mine", order=9)

    result = revise(course, HANDBOOK)

    assert lessons(course)[-1] == ["Mine"]
    assert "holds other content" in result.plan.needs_action[0]


def test_what_a_reviewer_dropped_does_not_come_back(course_of, revise):
    def drop(operation):
        about_guard = operation.ref == "question2" or "$question2" in operation.attributes.values()
        return about_guard or operation.attributes.get("title") == "The lathe"

    result = revise(course_of(drop=drop), SOONER)

    assert (result.has_proposals, result.calls) == (False, 0)


def test_a_question_whose_replacement_failed_is_listed_and_tried_again(course_of, revise):
    course = course_of(lessons="verbatim")

    failed = revise(course, SOONER, [DriverError("It timed out.")])
    again = revise(course, SOONER)

    assert items(failed) == [("update", "lesson")]
    assert "out of date" in failed.plan.needs_action[0]
    assert again.calls >= 1


def test_two_revisions_of_one_version_cannot_both_apply(course_of, revise, scope):
    course = course_of(lessons="verbatim", questions=0)
    second = revise(course, f"{HANDBOOK}\n{SAW}", apply=False)
    revise(course, SOONER)

    with pytest.raises(PlanError, match="has been updated since"):
        PlanApplier(scope).apply(second.plan, allow_live=True)


def test_an_undone_revision_can_be_made_again(course_of, revise, scope):
    course, proposals = course_of(), Proposals(scope)
    before = host_rows()
    proposal = proposals.create(revise(course, SOONER, apply=False).plan)
    for _ in range(2):
        proposals.approve(proposal.id, proposal.digest)
        proposals.apply(proposal.id, allow_live=True)
        proposal = proposal if proposal.undoes else proposals.undo(proposal.id)

    assert host_rows() == before
    assert len(items(revise(course, SOONER))) == 2


def test_a_course_with_several_sources_asks_which_is_replaced(scope, revise):
    files = [markdown(), markdown(f"# Saws\n\n{SAW}", "saws.md")]
    PlanApplier(scope).apply(TeachersAid(scope).draft(files, "", "verbatim", 0).plan)
    course, new = school.Course.objects.get(), markdown(SOONER, "new.md")

    with pytest.raises(TeachersAidError, match=r"several sources.*'handbook.md', 'saws.md'"):
        revise(course, new)
    assert items(revise(course, new, replaces="handbook.md")) == [("update", "lesson")]


def test_a_course_that_was_not_drafted_says_so(site, revise):
    with pytest.raises(TeachersAidError, match="no stored source"):
        revise(site.course, HANDBOOK)


@pytest.mark.parametrize("unique", [True, False])
@pytest.mark.parametrize(
    ("wanted", "placed"), [("cab", "c"), ("bca", "a"), ("axbc", "x"), ("xyabc", "xy"), ("acx", "x")]
)
def test_arranging_gives_the_wanted_order_without_a_collision(wanted, placed, unique):
    now = {"a": 1, "b": 2, "c": 3}
    leaving = set(now) - set(wanted)

    for key, position in arrange(dict(now), wanted, set(placed), leaving, unique=unique).items():
        assert not (unique and position in now.values())
        now[key] = position

    assert "".join(sorted(wanted, key=now.get)) == wanted
    assert len({now[key] for key in wanted}) == len(wanted)


@needs_material
@pytest.mark.parametrize("kind", ["verbatim", "rewritten"])
def test_a_real_policy_is_followed_through_two_revisions(course_of, revise, teacher, kind):
    course = course_of(MATERIAL / "security-incidents-v1.md", lessons=kind)
    answer_everything(teacher)
    before = host_rows()

    assert not revise(course, MATERIAL / "security-incidents-v1.docx", apply=False).has_proposals
    second = revise(course, MATERIAL / "security-incidents-v2.md")
    third = revise(course, MATERIAL / "security-incidents-v3.md")

    def lesson_changes(result):
        touched = [op for op in result.plan.operations if op.entity == "lesson"]
        return [
            (op.action, (op.before or op.attributes)["title"][:19])
            for op in touched
            if set(op.attributes) != {"order"}
        ]

    assert lesson_changes(second) == [("update", "Reporting Phishing")]
    assert [action for action, _ in lesson_changes(third)] == ["update", "create", "delete"]
    assert lesson_changes(third)[1:] == [
        ("create", "Lost or stolen devi"),
        ("delete", "Setting up My Drive"),
    ]
    after = host_rows()
    for table in ("school.Answer", "school.Attempt", "school.Question", "school.Option"):
        assert after[table][: len(before[table])] == before[table]
