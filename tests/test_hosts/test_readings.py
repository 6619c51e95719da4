"""Schemas as sites write them, and what `inspect` takes each model for."""

import pytest
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.test.utils import isolate_apps

from teachers_aid.catalog.inspect.readings import best_reading
from teachers_aid.catalog.inspect.suggestion import question_types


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
        ("option{}", "123", text(help_text="'a', 'b' or 'c'"), ["a", "b", "c"], True),
        ("option{}", "123", text(1, default="a"), ["a", "b", "c"], True),
        ("option{}", "12", text(default="option1"), "column", True),
        ("option_{}", "ab", text(default="Option A"), ["Option A", "Option B"], True),
        ("option{}", "12", text(default="0"), "index", False),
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


def answers_in(model, **fields):
    quiz = model("Quiz", title=text())
    return best_reading([quiz, model("Question", quiz=link(quiz), text=text(), **fields)]).answers


def answers_in_rows(model, on_question=None, **fields):
    quiz = model("Quiz", title=text())
    question = model("Question", quiz=link(quiz), text=text(), **on_question or {})
    option = model("Option", question=link(question), text=text(), **fields)
    return best_reading([quiz, question, option]).answers


def number(*labels, start=0, **options):
    return models.IntegerField(choices=list(enumerate(labels, start)) or None, **options)


@pytest.mark.parametrize(
    ("key", "key_is", "is_sure"),
    [
        (number("Not set", "Option 1", "Option 2", "Option 3"), "number", True),
        (number("Option 1", "Option 2", "Option 3"), "index", True),
        (number("None", "A", "B", "C"), "number", True),
        (number("C", "B", "A", start=1), [3, 2, 1], True),
        (number("-", "First", "Second", "Third"), "number", False),
        (text(choices=[(c, c) for c in "CAB"]), "letter", True),
        (text(choices=[(f"op{n}", f"Option {n}") for n in "123"]), ["op1", "op2", "op3"], True),
    ],
)
def test_a_keys_choices_in_any_order_and_with_one_to_spare(model, key, key_is, is_sure):
    answers = answers_in(model, answer=key.clone(), **{f"option{n}": text() for n in "123"})

    assert answers.keys["options"]["key_is"] == key_is
    assert answers.doubt.startswith("TODO") != is_sure


@pytest.mark.parametrize(
    ("fields", "options"),
    [
        (
            "wrong1 wrong2 correct_answer",
            {"columns": ["wrong1", "wrong2"], "key": "correct_answer", "key_is": "apart"},
        ),
        ("answer distractors[]", {"field": "distractors", "key": "answer", "key_is": "apart"}),
        ("right wrong", {"columns": ["wrong"], "key": "right", "key_is": "apart"}),
        ("answer wrong_answers", None),
        ("answer accepted_answers[]", None),
        ("answer hint1 hint2", {"key": "answer"}),
        ("solution a b answer", {"columns": ["a", "b"], "key": "answer", "key_is": "text"}),
        (
            "a b b_is_correct? a_is_correct?",
            {"columns": ["a", "b"], "key": ["a_is_correct", "b_is_correct"]},
        ),
        (
            "op1 op2 correct2? correct1?",
            {"columns": ["op1", "op2"], "key": ["correct1", "correct2"]},
        ),
        ("a b a_incorrect? b_incorrect?", None),
        ("a b is_corrected? is_correct?", None),
    ],
)
def test_what_a_questions_own_fields_are_taken_for(model, fields, options):
    kinds = {"]": models.JSONField, "?": models.BooleanField}
    made = {name.rstrip("[]?"): kinds.get(name[-1], text)() for name in fields.split()}

    answers = answers_in(model, **made)

    assert (answers and answers.keys["options"]) == options


@pytest.mark.parametrize(
    ("name", "field", "values"),
    [
        ("isCorrect", models.BooleanField(), None),
        ("es_correcta", models.BooleanField(), None),
        ("is_correct", number(), None),
        ("is_incorrect", models.BooleanField(), [False, True]),
        ("not_correct", models.BooleanField(), [False, True]),
        ("is_distractor", models.BooleanField(), [False, True]),
        ("is_wrong", number(), [0, 1]),
        ("correct", number("Correct", "Incorrect"), [0, 1]),
        ("correct", number("Yes", "No", start=1), [1, 2]),
        ("correct", text(default="False"), ["True", "False"]),
        ("wrong", text(choices=[("Y", "Yes"), ("N", "No")]), ["N", "Y"]),
        ("wrong", text(choices=[("c", "Correct"), ("i", "Incorrect")]), ["c", "i"]),
    ],
)
def test_a_flag_is_read_the_right_way_round(model, name, field, values):
    keys = answers_in_rows(model, **{name: field.clone()}).keys

    assert (keys["roles"], keys.get("key_values")) == ({"is_correct": name}, values)


@pytest.mark.parametrize(
    ("name", "field"),
    [
        *(
            (name, models.BooleanField())
            for name in ("is_answered", "is_corrected", "partially_correct", "right_aligned")
        ),
        *(
            (name, number())
            for name in ("penalty_points", "negative_marks", "times_correct", "key")
        ),
        ("points", number(help_text="Deducted when it is picked")),
        ("correct", text()),
    ],
)
def test_a_field_that_says_something_else_is_no_key(model, name, field):
    assert answers_in_rows(model, **{name: field.clone()}) is None


def test_the_plainest_flag_is_taken(model):
    flags = {name: models.BooleanField() for name in ("is_valid", "is_correct")}

    assert answers_in_rows(model, **flags).keys == {"roles": {"is_correct": "is_correct"}}


def test_a_key_beside_rows_of_options_is_no_typed_answer(model):
    assert answers_in_rows(model, {"answer": text()}) is None


def test_a_score_out_of_a_hundred(model):
    quiz = model("Quiz", title=text())
    question = model("Question", quiz=link(quiz), text=text())
    score = models.IntegerField(validators=[MaxValueValidator(100)])
    answer = model("Answer", question=link(question), text=text(), fraction=score)

    keys = best_reading([quiz, question, answer]).answers.keys

    assert keys == {"roles": {"is_correct": "fraction"}, "right_score": 100}


@pytest.mark.parametrize(
    "labels", [("Single select", "Multi select"), ("Select one", "Select many")]
)
def test_several_keys_never_get_the_type_for_one(labels):
    types = question_types(number(*labels))

    assert (types["multiple_choice"], types["multiple_select"]) == (0, 1)


def test_an_object_of_options_with_small_letters(model):
    key = models.JSONField(default=list, help_text='Such as ["a", "c"]')

    options = answers_in(model, options=models.JSONField(default=dict), answer=key).keys["options"]

    assert (options["labelled"], options["key_is"][:3]) == (True, ["a", "b", "c"])
