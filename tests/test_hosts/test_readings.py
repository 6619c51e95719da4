"""Schemas as sites write them, and what `inspect` takes each model for."""

import pytest
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.test.utils import isolate_apps

from teachers_aid.catalog.inspect.readings import best_reading


@pytest.fixture
def model():
    def model(name, /, **fields):
        meta = type("Meta", (), {"app_label": "school"})
        return type(name, (models.Model,), {"__module__": __name__, "Meta": meta, **fields})

    with isolate_apps("tests.hosts.school"):
        yield model


def text(length=200, **options):
    return models.CharField(max_length=length, **options)


def link(target, **options):
    return models.ForeignKey(target, models.CASCADE, **options)


def names(*candidates):
    readings = [best_reading(order).models for order in (candidates, candidates[::-1])]
    assert readings[0] == readings[1]
    return {name: found.__name__ for name, found in readings[0].items()}


def test_a_setting_about_answers_makes_no_option_and_a_nullable_link_hides_none(model):
    area = model("Area", name=text())
    flag = {"show_correct_answers": models.BooleanField()}
    course = model("Course", title=text(), area=link(area), **flag)
    question = model("Question", course=link(course), text=text())
    right = models.BooleanField(null=True)
    choice = model("Choice", question=link(question, null=True), text=text(), correct=right)

    assert names(area, course, question, choice) == {
        "course": "Course",
        "question": "Question",
        "question_option": "Choice",
    }


def test_of_two_namesakes_the_one_that_fits_the_rest_is_taken(model):
    course = model("Course", title=text())
    unit = model("Unit", course=link(course), title=text())
    topic = model("Topic", unit=link(unit), title=text(), body=models.TextField())
    page = model("Page", title=text(), body=models.TextField())
    forum = model("Question", text=text())
    exam = model("Exam", unit=link(unit), title=text())
    item = model("ExamItem", exam=link(exam), stem=text(), a=text(), b=text(), key=text(1))

    assert names(page, forum, course, unit, topic, exam, item) == {
        "course": "Course",
        "module": "Unit",
        "lesson": "Topic",
        "test": "Exam",
        "question": "ExamItem",
    }


@pytest.mark.parametrize(
    ("pattern", "suffixes", "key", "key_is", "is_sure"),
    [
        ("option{}", "1234", text(choices=[(f"option{n}", n) for n in "1234"]), "column", True),
        ("option_{}", "abcd", text(1, choices=[(c, c) for c in "ABCD"]), "letter", True),
        (
            "choice{}",
            "123",
            models.IntegerField(choices=[(n, n) for n in (1, 2, 3)]),
            "number",
            True,
        ),
        ("op{}", "12", text(choices=[("x", "1st"), ("y", "2nd")]), ["x", "y"], True),
        (
            "option{}",
            "1234",
            models.IntegerField(validators=[MinValueValidator(1)]),
            "number",
            True,
        ),
        ("option{}", "1234", text(help_text="A, B, C or D"), "letter", True),
        ("option{}", "1234", models.PositiveIntegerField(), "number", False),
        ("option{}", "abcd", text(1), "letter", False),
        ("choice_{}", ["one", "two", "three"], text(), "text", False),
    ],
)
def test_columns_and_their_key(model, pattern, suffixes, key, key_is, is_sure):
    columns = [pattern.format(suffix) for suffix in suffixes]
    quiz = model("Quiz", title=text())
    fields = {name: text() for name in columns}
    question = model("Question", quiz=link(quiz), text=text(), answer=key.clone(), **fields)

    answers = best_reading([quiz, question]).answers

    assert answers.keys["options"] == {"columns": columns, "key": "answer", "key_is": key_is}
    assert answers.doubt.startswith("TODO") != is_sure


def test_wrong_answers_in_columns_are_not_taken_for_the_options(model):
    quiz = model("Quiz", title=text())
    wrong = {f"wrong{n}": text() for n in "123"}
    question = model("Question", quiz=link(quiz), text=text(), correct_answer=text(), **wrong)

    assert best_reading([quiz, question]).answers is None


def test_a_score_out_of_a_hundred(model):
    quiz = model("Quiz", title=text())
    question = model("Question", quiz=link(quiz), text=text())
    score = models.IntegerField(validators=[MaxValueValidator(100)])
    answer = model("Answer", question=link(question), text=text(), fraction=score)

    keys = best_reading([quiz, question, answer]).answers.keys

    assert keys == {"roles": {"is_correct": "fraction"}, "right_score": 100}
