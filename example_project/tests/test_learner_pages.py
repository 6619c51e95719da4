import pytest
from django.apps import apps
from django.urls import reverse
from school.models import Attempt, Course, Curriculum


@pytest.fixture
def lesson(course):
    return course.modules.create(title="Basics").lessons.create(title="Grip", body="**Claw** it.")


@pytest.fixture
def quiz(lesson):
    quiz = lesson.tests.create(title="Quiz", pass_mark=60)
    for type, right, wrong in (
        ("multiple_choice", ["Claw"], ["Flat"]),
        ("multiple_select", ["Board", "Cloth"], ["Plate"]),
        ("short_answer", ["Julienne"], []),
    ):
        question = quiz.questions.create(prompt=f"A {type}?", type=type)
        for text in (*right, *wrong):
            question.options.create(text=text, is_correct=text in right)
    return quiz


def hand_in(client, quiz, *answers):
    data = {
        f"q{question.pk}": answer
        if question.type == "short_answer"
        else [option.pk for option in question.options.filter(text__in=answer)]
        for question, answer in zip(quiz.questions.all(), answers, strict=False)
    }
    return client.post(quiz.get_absolute_url(), data, follow=True)


def enrol(client, course):
    return client.post(reverse("school:enrol", args=[course.slug]))


def test_learners_see_published_courses_only(client, learner, course, lesson, quiz):
    Curriculum.objects.create(title="Chef", is_published=True).courses.add(course)
    tests = [quiz, course.tests.create(title="Final"), lesson.module.tests.create(title="Unit")]
    urls = [row.get_absolute_url() for row in (course, lesson, *tests)]
    assert {client.get(url).status_code for url in urls} == {200}
    assert client.get("/").text.count("Knife skills") == 2

    Course.objects.update(is_published=False)

    assert {client.get(url).status_code for url in urls} == {404}
    assert enrol(client, course).status_code == 404
    assert "Knife skills" not in client.get("/").text


def test_a_lesson_is_rendered_without_anything_that_runs_or_loads(client, lesson):
    lesson.body += " m<sup>2</sup> <script>run()</script> ![x](https://example.org/x.png)"
    lesson.body += ' <a href="javascript:run()" onclick="run()">link</a>'
    lesson.save()

    page = client.get(lesson.get_absolute_url()).text

    assert "<strong>Claw</strong> it. m<sup>2</sup>" in page
    assert "run()" not in page
    assert "<img" not in page


@pytest.mark.parametrize(
    ("answers", "verdict"),
    [
        ((["Claw"], ["Board", "Cloth"], " julienne "), "100% and passed"),
        ((["Claw"], ["Board"], "Julienne"), "66% and passed"),
        ((["Flat"], ["Board", "Cloth", "Plate"], "Dice"), "0% and did not pass"),
    ],
)
def test_an_enrolled_learner_is_marked(client, learner, course, quiz, answers, verdict):
    enrol(client, course)

    assert f"You scored {verdict}" in hand_in(client, quiz, *answers).text
    assert Attempt.objects.get().answers.count() == 3


def test_an_attempt_needs_an_enrolment_and_every_answer(client, learner, course, quiz):
    assert "Enrol in the course" in hand_in(client, quiz, ["Claw"], ["Board"], "Dice").text
    enrol(client, course)
    assert "This field is required" in hand_in(client, quiz, ["Claw"]).text

    assert not Attempt.objects.exists()


def test_an_attempt_is_private_and_outlives_its_questions(
    client, admin_client, learner, course, quiz
):
    enrol(client, course)
    hand_in(client, quiz, ["Claw"], ["Board"], "Dice")
    url = Attempt.objects.get().get_absolute_url()

    quiz.questions.update(test=None)

    assert "Right: Claw" in client.get(url).text
    assert admin_client.get(url).status_code == 404


def test_every_admin_page_opens(admin_client, quiz):
    for model in apps.get_app_config("school").get_models():
        name = model._meta.model_name
        if name not in ("curriculumcourse", "option", "answer"):
            for page in ("changelist", "add"):
                assert admin_client.get(reverse(f"admin:school_{name}_{page}")).status_code == 200
