"""A question whose own passage stands is still out of date if what governs that has changed."""

import pytest

from teachers_aid import PlanApplier, Proposals, TeachersAid
from teachers_aid.chat import tasks
from teachers_aid.proposals.review import Review
from tests.hosts.school import models as school
from tests.support import markdown

pytestmark = pytest.mark.django_db

FILLER = "Everybody learns this part in the first week, and goes through it with a supervisor. " * 3
GRADES = "| Grade | {} |\n|--|--|\n| Apprentice | 25 |\n| Foreman | 30 |"
NOTICE = "Holiday requests need ten days of notice."
ITEMS = "- Cameras of any kind\n- Laptops"
# The text before and after, the question, and the words that it rests on.
CHANGES = {
    "lead": (
        "You may bring these:\n\n- Cameras of any kind\n- Laptops",
        "You must never bring these:\n\n- Cameras of any kind\n- Laptops",
        "Are cameras welcome?",
        "Cameras of any kind",
    ),
    "list": (
        "Bring:\n\n- Laptops\n- Cameras of any kind\n\nLeave at home:\n\n- Knives",
        "Bring:\n\n- Laptops\n\nLeave at home:\n\n- Cameras of any kind\n- Knives",
        "Are cameras welcome?",
        "Cameras of any kind",
    ),
    **{
        kind: (before, after, "Are cameras welcome?", "Cameras of any kind")
        for kind, (before, after) in {
            "heading": (f"### Allowed\n\n{ITEMS}", f"### Forbidden\n\n{ITEMS}"),
            "denied heading": (
                "### Do bring\n\nCameras of any kind",
                "### Do not bring\n\nCameras of any kind",
            ),
            "other heading": (
                "### Allowed\n\n- Laptops\n- Cameras of any kind\n\n### Banned\n\n- Knives",
                "### Allowed\n\n- Laptops\n\n### Banned\n\n- Cameras of any kind\n- Knives",
            ),
            "other outer item": (
                "- Allowed\n  - Laptops\n  - Cameras of any kind\n- Banned\n  - Knives",
                "- Allowed\n  - Laptops\n- Banned\n  - Cameras of any kind\n  - Knives",
            ),
            "outer lead": (
                "Bring:\n\n- Devices:\n  - Cameras of any kind",
                "Leave at home:\n\n- Devices:\n  - Cameras of any kind",
            ),
            "lead with no colon": (f"These are fine.\n\n{ITEMS}", f"These are banned.\n\n{ITEMS}"),
        }.items()
    },
    "header": (
        GRADES.format("Days a year"),
        GRADES.format("Hours a month"),
        "What does an apprentice get?",
        "Apprentice | 25",
    ),
    "order": (
        "1. Open the valve slowly.\n2. Start the pump motor.",
        "1. Start the pump motor.\n2. Open the valve slowly.",
        "When is the valve opened?",
        "Open the valve slowly.",
    ),
    "exception": (
        NOTICE,
        f"{NOTICE}\n\nIn summer, holiday requests need a month of notice.",
        "What notice do holiday requests need?",
        NOTICE,
    ),
}
UNRELATED = (f"{NOTICE}\n\nLockers are blue.", f"{NOTICE}\n\nLockers are red.")


class Model:
    """Asks one question, and takes `key` for its answer."""

    def __init__(self, prompt, quote, reads=True):
        self.prompt, self.quote, self.key, self.tasks = prompt, quote, "As before", []
        self.declines = (tasks.DesignCourse, *[tasks.ReadQuestions] * (not reads))

    def native_mime_types(self):
        return ()

    def send(self, messages, tools=()):
        raise AssertionError("every task is performed")

    def perform(self, task):
        self.tasks.append(type(task))
        if isinstance(task, tasks.WriteSection):
            wrong = tuple({"As before", "Otherwise"} - {self.key})
            return tasks.Written(
                "", (tasks.NewQuestion(self.prompt, (self.key,), wrong, self.quote),)
            )
        places = (question.options.index(self.key) for question in task.questions)
        return tasks.QuestionsRead(tuple(tasks.QuestionRead((n,), "", self.quote) for n in places))


def handbook(text):
    return markdown(f"# Rules\n\n## Site\n\n{FILLER}\n\n{text}")


def start(scope, text, model, is_typed=False):
    aid = TeachersAid(scope, model)
    plan = aid.draft([handbook(text)], lessons="verbatim", questions=int(not is_typed)).plan
    PlanApplier(scope).apply(plan)
    course = school.Course.objects.get()
    if is_typed:
        test = school.Test.objects.create(module=course.modules.get(), title="Exam")
        question = test.questions.create(prompt=model.prompt, order=1)
        for order, text in enumerate(("As before", "Otherwise"), 1):
            question.options.create(text=text, is_correct=order == 1, order=order)
    return lambda text: aid.revise(handbook(text), course=course.pk)


@pytest.mark.parametrize("is_typed", [False, True])
@pytest.mark.parametrize("kind", CHANGES)
def test_a_reading_finds_the_key_that_no_longer_holds(scope, kind, is_typed):
    before, after, *question = CHANGES[kind]
    revise = start(scope, before, model := Model(*question), is_typed)
    model.key = "Otherwise"

    PlanApplier(scope).apply(revise(after).plan)

    assert school.Question.objects.get().options.get(is_correct=True).text == "Otherwise"


@pytest.mark.parametrize("kind", CHANGES)
def test_with_no_reading_it_is_listed(scope, kind):
    before, after, *question = CHANGES[kind]

    [listed] = start(scope, before, Model(*question, reads=False))(after).needs_action

    assert f"“{question[0]}”" in listed
    assert "may be out of date" in listed


@pytest.mark.parametrize("reads", [True, False])
def test_a_change_beside_it_that_leaves_it_true_touches_nothing_and_is_read_once(scope, reads):
    model = Model(*CHANGES["exception"][2:], reads=reads)
    revise = start(scope, UNRELATED[0], model)
    model.tasks.clear()

    result = revise(UNRELATED[1])
    PlanApplier(scope).apply(result.plan)
    revise(UNRELATED[1])

    assert ([op.entity for op in result.plan.operations], result.needs_action) == (["lesson"], [])
    assert model.tasks == [tasks.ReadQuestions] * reads


@pytest.mark.parametrize("kind", ["lead", "list", "order", "heading", "other outer item"])
def test_a_lesson_that_a_person_made_of_it_is_listed(scope, kind):
    before, after, *_ = CHANGES[kind]
    aid = TeachersAid(scope)
    PlanApplier(scope).apply(aid.draft([handbook(before)], lessons="verbatim", questions=0).plan)
    module = school.Module.objects.get()
    module.lessons.create(title="In short", body=before, order=8)
    module.lessons.create(title="Lunch", body="The canteen opens at noon.", order=9)

    [listed] = aid.revise(handbook(after), course=module.course_id).needs_action

    assert "“In short”" in listed


@pytest.mark.parametrize(
    "after",
    [
        f"### 1.1 Allowed\n\nAsk first.\n\nYou may bring:\n\n{ITEMS}",
        f"### 2.4 Allowed\n\nAsk first. You may bring:\n\n{ITEMS}",
        f"### 1.1 ALLOWED\n\nAsk first. You may bring:\n\n{ITEMS.replace('-', '1.')}",
    ],
)
def test_another_layout_casts_no_doubt(scope, after):
    model = Model(*CHANGES["lead"][2:])
    revise = start(scope, f"### 1.1 Allowed\n\nAsk first. You may bring:\n\n{ITEMS}", model)
    model.tasks.clear()

    assert (revise(after).needs_action, model.tasks) == ([], [])


class Reteller(Model):
    """Puts a section's heading into its lesson."""

    def perform(self, task):
        if isinstance(task, tasks.WriteSection):
            return tasks.Written(f"{task.title} here:\n\n{task.text}")
        self.tasks.append(task)
        return tasks.LessonRead()


@pytest.mark.parametrize("reads", [True, False])
def test_a_rewritten_lesson_is_doubted_when_the_heading_over_its_list_changes(scope, reads):
    def edition(heading):
        lunch = "The canteen opens at noon, and serves soup and bread until two. " * 4
        return markdown(f"# Rules\n\n## {heading}\n\n{ITEMS}\n\n{FILLER}\n\n## Lunch\n\n{lunch}")

    aid = TeachersAid(scope, model := Reteller("", ""))
    model.declines += (tasks.ReadLesson,) * (not reads)
    PlanApplier(scope).apply(aid.draft([edition("Allowed")], questions=0).plan)
    model.tasks.clear()

    result = aid.revise(edition("Banned"), course=school.Course.objects.get().pk)

    assert ["# Banned" in str(task) for task in model.tasks] == [True] * reads
    assert ["may be out of date" in each for each in result.needs_action] == [True] * (not reads)


@pytest.mark.parametrize("kind", ["heading", "list", "order", "exception"])
def test_a_typed_question_that_is_put_off_comes_back(scope, kind):
    before, after, *question = CHANGES[kind]
    revise = start(scope, before, model := Model(*question), is_typed=True)
    model.key = "Otherwise"
    plan = revise(after).plan
    plan.leave_out([op.key for op in plan.operations if op.entity == "question"])
    PlanApplier(scope).apply(plan)
    assert school.Option.objects.get(is_correct=True).text == "As before"

    PlanApplier(scope).apply(revise(after).plan)

    assert school.Option.objects.get(is_correct=True).text == "Otherwise"
    assert revise(after).reply.startswith("Nothing in the course has to change.")


class Objector(Reteller):
    def perform(self, task):
        if isinstance(task, tasks.ReadLesson) and "You may bring" in task.lesson:
            found = tasks.DifferenceRead("changed", "It is reversed.", "never", "may bring")
            return tasks.LessonRead((found,))
        return super().perform(task)


@pytest.mark.parametrize(("answer", "comes_back"), [("drop", True), ("keep_mine", False)])
def test_a_persons_lesson_comes_back_unless_they_keep_it(scope, answer, comes_back):
    before, after, *_ = CHANGES["lead"]
    revise, proposals = start(scope, before, Objector("Why?", ""), True), Proposals(scope)
    school.Test.objects.all().delete()
    own = school.Module.objects.get().lessons.create(title="In short", body=before, order=8)
    proposal = proposals.create(revise(after).plan)
    [key] = [op.key for op in proposal.plan.operations if op.outdated == own.pk]

    proposal = getattr(Review(scope, proposal.pk), answer)(key, proposal.version).proposal
    proposals.approve(proposal.pk, proposals.find(proposal.pk).digest)
    proposals.apply(proposal.pk)

    assert [op.outdated for op in revise(after).plan.operations] == [own.pk] * comes_back
