"""Done wrong, each of these either imports with another key or stops the whole file."""

from base64 import b64decode
from dataclasses import replace

import pytest
from lxml import etree

from teachers_aid.course import Course
from tests.exchange.support import IMAGE, PICTURE, Written, ask, bank, one_of_each, quiz, shown

GRADES = {
    *(100, 90, 83.33333, 80, 75, 70, 66.66667, 60, 50, 40, 33.33333, 30, 25, 20, 16.66667),
    *(14.28571, 12.5, 11.11111, 10, 5, 0),
}


def questions(*asked):
    root = etree.fromstring(Written("moodle-xml", bank(*asked)).data)
    return root.xpath("question[@type != 'category']")


def answers(question):
    return [(each.findtext("text"), each.get("fraction")) for each in question.iter("answer")]


@pytest.mark.parametrize("keys", range(1, 21))
def test_any_number_of_keys_has_shares_that_moodle_allows(keys):
    options = [f"+Key {number}" for number in range(keys)]
    (question,) = questions(ask("Which?", *options, "Wrong", type="multiple_select"))
    *shares, wrong = (float(fraction) for _, fraction in answers(question))

    assert set(shares) <= GRADES - {0}
    assert sum(shares) == pytest.approx(100, abs=0.001)
    assert sum(shares) + wrong < 0.001, "Ticking everything must earn nothing."
    assert question.findtext("single") == "false"


def test_more_keys_than_moodle_can_share_are_listed():
    many = ask("Which of many?", *(f"+{n}" for n in range(21)), type="multiple_select")
    written = Written("moodle-xml", bank(many, *one_of_each()))

    assert b"Which of many" not in written.data
    assert "over 20 keys are left out: “Which of many?”" in written.omitted


def test_true_and_false_are_named_and_not_left_to_their_position():
    (question,) = questions(ask("Ice is hot.", "+False", "True", type="true_false"))

    assert question.get("type") == "truefalse"
    assert answers(question) == [("false", "100"), ("true", "0")]


def test_true_and_false_in_other_words_keep_those_words():
    (question,) = questions(ask("El hielo quema.", "Verdadero", "+Falso", type="true_false"))

    assert (question.get("type"), question.findtext("single")) == ("multichoice", "true")
    assert answers(question) == [("Verdadero", "0"), ("Falso", "100")]


def test_text_is_escaped_twice_and_loses_its_control_characters():
    (question,) = questions(ask("Is a<b \x08&amp; ]]>?", "+<b>", "<script>"))

    assert shown(question.findtext("questiontext/text")) == "Is a<b &amp; ]]>?"
    assert [shown(text) for text, _ in answers(question)] == ["<b>", "<script>"]
    assert "<b" not in question.findtext("name/text")


def test_a_picture_is_a_file_beside_the_text_that_shows_it():
    (question,) = questions(ask(f"What is this? {PICTURE}", f"+{PICTURE}", "A door"))

    for field in (question.find("questiontext"), question.find("answer")):
        (file,) = field.findall("file")
        assert f'src="@@PLUGINFILE@@/{file.get("name")}"' in field.findtext("text")
        assert b64decode(file.text) == IMAGE.data


def test_feedback_is_in_its_answer_and_the_explanation_is_general():
    question = questions(*one_of_each())[0]

    told = [each.findtext("feedback/text") for each in question.iter("answer")]
    assert told == ["That is indoors.", "Yes, by the gate.", ""]
    assert question.findtext("generalfeedback/text") == "It is clear of the building."


def test_a_star_in_a_typed_answer_is_no_wildcard():
    (question,) = questions(ask("Select all?", "+SELECT * <x>", type="short_answer"))

    assert answers(question) == [(r"SELECT \* <x>", "100")]


def test_a_shared_question_goes_once_and_a_slash_makes_no_category():
    shared, own = one_of_each()[:2]
    tests = quiz(shared, title="Input/output"), quiz(shared, own, title="Exam")
    root = etree.fromstring(Written("moodle-xml", Course("IT", tests=tests)).data)

    paths = root.xpath("//category/text/text()")
    assert paths == ["$course$/top/IT/Input//output", "$course$/top/IT/Exam"]
    ids = root.xpath("//idnumber/text()")
    assert len(ids) == len(set(ids)) == 2
    assert max(map(len, ids)) <= 100


def test_tests_of_one_title_stay_apart_each_with_its_description():
    titled = zip(one_of_each(), ("Quiz", "quiz", "IT", "IT"), strict=True)
    tests = [replace(quiz(each, title=title), summary="Is a<b?") for each, title in titled]
    root = etree.fromstring(Written("moodle-xml", Course("IT", tests=tuple(tests))).data)

    paths = [each.removeprefix("$course$/top/") for each in root.xpath("//category/text/text()")]
    assert paths == ["IT/Quiz", "IT/quiz (2)", "IT", "IT/IT (2)"]
    assert list(map(shown, root.xpath("//info/text/text()"))) == ["Is a<b?"] * 4


def test_a_name_has_nothing_that_moodle_would_strip_as_a_tag():
    (question,) = questions(ask("Is x<5 or y<=2?", "+Yes", "No"))

    assert question.findtext("name/text") == "1 Is x< 5 or y< =2?"
