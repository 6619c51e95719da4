from dataclasses import replace

import pytest

from teachers_aid import PlanApplier, TeachersAid
from teachers_aid.course import Question
from teachers_aid.reading import ReadFile, read_file
from tests.pictures.support import image, link
from tests.support import markdown

RED, BLUE = image("red"), image("blue")


@pytest.fixture
def load(scope, site, media):
    site.question.delete()

    def load(option):
        file = read_file(markdown("Question,A,B,Answer\nWhich sign?,Stop,Go,A\n", "quiz.csv"))
        file.sheet.images = {RED.key: RED, BLUE.key: BLUE}
        answers = {"options": ["Stop", option], "wrong": [option]}
        file.sheet[0] = replace(file.sheet[0], prompt=f"Which sign? {link(RED)}", **answers)
        result = TeachersAid(scope).import_questions(
            ReadFile.restore(file, file.reading()), site.test.pk
        )
        if result.plan.operations:
            PlanApplier(scope).apply(result.plan)
        return result.plan

    return load


@pytest.mark.parametrize("markup", ["markdown", "html"])
def test_an_imported_question_shows_its_pictures(load, site, media, configure, markup):
    configure(question={"markup": {"prompt": markup}}, question_option={"markup": {"text": markup}})

    load(link(BLUE))

    question = site.test.questions.get()
    assert media.colours(question.prompt) == ["red"]
    assert media.colours(question.options.get(is_correct=False).text) == ["blue"]
    assert load(link(BLUE)).operations == []


def test_answers_that_are_different_pictures_are_not_taken_for_the_same():
    options = ((link(RED, ""), True), (link(BLUE, ""), False))

    assert Question("Which sign means stop?", "multiple_choice", options).findings() == []


def test_where_questions_are_plain_text_the_reviewer_is_told(load, site):
    plan = load("Go")

    assert site.test.questions.get().prompt == "Which sign?"
    assert "picture_left_behind" in [flag.code for flag in plan.operations[0].flags]
    assert load("Go").operations == []


def test_an_answer_that_is_only_a_picture_is_then_reported(load):
    assert "only a picture" in load(link(BLUE)).needs_action[0]
