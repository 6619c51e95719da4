import re

import pytest
from django.apps import apps
from django.urls import reverse
from django.utils.html import strip_tags
from school.models import Attempt, Course, Curriculum, Option
from school.templatetags.school_markdown import markdown, plain

from teachers_aid import Attachment, PlanApplier, Scope, TeachersAid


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


def opened(client, quiz):
    """The hidden fields of the test's form."""
    return client.get(quiz.get_absolute_url()).context["form"].initial


def hand_in(client, quiz, *answers, **hidden):
    data = {
        f"q{question.pk}": answer
        if question.type == "short_answer"
        else [option.pk for option in question.options.filter(text__in=answer)]
        for question, answer in zip(quiz.questions.all(), answers, strict=False)
    }
    return client.post(quiz.get_absolute_url(), data | hidden, follow=True)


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
        ((["Claw"], ["Board"], "Julienne"), "67% and passed"),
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

    assert "Right: Claw" in strip_tags(client.get(url).text)
    assert admin_client.get(url).status_code == 404


def test_handing_in_twice_stores_one_attempt_and_each_sitting_is_listed(
    client, admin_client, learner, course, quiz
):
    enrol(client, course)
    hidden = opened(client, quiz)
    pages = [hand_in(client, quiz, ["Claw"], ["Board"], "Dice", **hidden) for _ in range(2)]
    assert pages[0].redirect_chain == pages[1].redirect_chain
    assert Attempt.objects.get().answers.count() == 3

    hand_in(client, quiz, ["Claw"], ["Board"], "Julienne", **opened(client, quiz))
    for url in (reverse("school:results"), quiz.get_absolute_url()):
        page = client.get(url).text
        assert page.index("67%, passed") < page.index("33%, not passed")
        assert "33%" not in admin_client.get(url).text


@pytest.mark.parametrize("change", ["option", "prompt", "new question", "no question"])
def test_a_test_that_changed_while_it_was_open_says_so(client, learner, course, quiz, change):
    enrol(client, course)
    hidden, first = opened(client, quiz), quiz.questions.first()
    answers = {f"q{first.pk}": first.options.first().pk}
    if change == "option":
        Option.objects.filter(text="Claw").update(text="Pinch")
    elif change == "prompt":
        quiz.questions.filter(pk=first.pk).update(prompt="Which is unsafe?")
    elif change == "new question":
        quiz.questions.create(prompt="Why?", type="short_answer")
    else:
        quiz.questions.update(test=None)

    page = hand_in(client, quiz, ["Claw"], ["Board"], "Dice", **hidden, **answers)

    assert "This test changed while you had it open" in page.text
    assert not Attempt.objects.exists()
    assert ('value="Dice"' in page.text) == (change != "no question")
    assert (f"q{first.pk}" in page.context["form"].data) == (change not in ("option", "prompt"))


def test_a_sheets_feedback_is_shown_for_the_chosen_option_only(client, learner, course):
    quiz = course.tests.create(title="Test: Grips")
    sheet = (
        "Question,Option A,Feedback A,Option B,Feedback B,Correct answer\n"
        "Which grip?,Claw,It guards the fingertips.,Flat,Your fingers lie under the blade.,A\n"
    )
    scope, file = Scope.system(), Attachment.from_bytes(sheet.encode(), "grips.csv")
    PlanApplier(scope).apply(
        TeachersAid(scope).import_questions(file, quiz.pk).plan, allow_live=True
    )
    enrol(client, course)
    assert "Test: Test" not in strip_tags(client.get(course.get_absolute_url()).text)
    assert "finger" not in client.get(quiz.get_absolute_url()).text

    page = hand_in(client, quiz, ["Flat"]).text

    [feedback] = re.findall(r'<p class="feedback">(.*?)</p>', page)
    assert strip_tags(feedback) == "Your fingers lie under the blade."
    assert "The pass mark is 70%" in page


@pytest.mark.parametrize("show", [markdown, plain])
def test_formulas_are_mathml_and_prices_are_not(show):
    assert "<mfrac><mrow><mi>a</mi>" in show(r"So $\frac{a}{b}$ holds.")
    assert '<math display="block">' in show(r"\[ x^2 < y \]")
    assert "$5 and $10" in show("It costs $5 and $10.")
    assert r"<code>$\left( x^$</code>" in show(r"$\left( x^$")
    hostile = show(r"$\text{<img src=x onerror=run()>} \href{javascript:run()}{x}$")
    assert not re.search(r"<[^>]*(onerror|href|src)=", hostile)


def test_only_the_sites_own_pictures_are_shown_and_served(client, media):
    (media / "a.png").write_bytes(b"picture")
    shown = markdown(
        '![Ours](/media/a.png) ![Theirs](//example.org/media/b.png) <img src="/c.png">'
    )

    assert re.findall(r'src="(.*?)"', shown) == ["/media/a.png"]
    assert "Theirs" in shown
    assert client.get("/media/a.png").getvalue() == b"picture"


def test_every_admin_page_opens(admin_client, quiz):
    for model in apps.get_app_config("school").get_models():
        name = model._meta.model_name
        if name not in ("curriculumcourse", "option", "answer"):
            for page in ("changelist", "add"):
                assert admin_client.get(reverse(f"admin:school_{name}_{page}")).status_code == 200
