import pytest

from teachers_aid import Attachment, AttachmentPipeline
from teachers_aid.catalog import get_catalog
from teachers_aid.reading import read_questions
from teachers_aid.storable import storable, storable_json, without_overrides
from teachers_aid.validation.values import clean_value

OVERRIDES = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
RIGHT_TO_LEFT = "שלום\u200f (3)\u200e می\u200cخواهم \u061c٣ 👩\u200d🏫"


def test_overrides_go_and_the_marks_of_right_to_left_text_stay():
    assert storable(f"a{OVERRIDES}b {RIGHT_TO_LEFT}") == f"ab {RIGHT_TO_LEFT}"


@pytest.mark.parametrize("spelled", ["&#x202E;", "&#8238;", "&#x00202e"])
def test_an_override_spelled_as_an_entity_goes_from_markup(spelled):
    assert without_overrides(f"{spelled} 12 &#8211;", entities=True) == " 12 &#8211;"


def test_a_proposed_value_is_stored_without_overrides():
    lesson = get_catalog().entities["lesson"]

    assert clean_value(lesson, "title", "\u202e12 mg \u200f") == "12 mg \u200f"


def test_what_is_compared_later_loses_only_what_no_database_holds():
    assert storable_json({"a": ["1\u202e\x002"]}, exact=True) == {"a": ["1\u202e2"]}
    assert storable_json({"a": ["1\u202e\x002"]}) == {"a": ["12"]}


def test_no_override_leaves_a_file_or_its_name():
    page = Attachment.from_bytes(b"<h1>Dose&#x202e;</h1><p>&#8238;12 mg</p>", "a\u202e.html")
    rows = "Question,A,B,Answer\nDose?,\u202e12 mg,21 mg,A\n"

    document = AttachmentPipeline().read(page)
    (question,) = read_questions(Attachment.from_bytes(rows.encode(), "quiz.csv"))

    assert (document.name, document.text) == ("a.html", "# Dose\n\n12 mg")
    assert list(question.correct) == ["12 mg"]


@pytest.mark.parametrize("stated", ["text/\0plain", "x" * 300 + "/y", "text/\ud800", "nonsense"])
def test_a_content_type_that_is_none_gives_way_to_the_name(stated):
    assert Attachment.from_bytes(b"x", "notes.md", stated).mime_type == "text/markdown"
