import csv
from io import StringIO

from hypothesis import given, settings
from hypothesis import strategies as st

from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading.questions import read_questions

seeded = settings(derandomize=True, deadline=None, max_examples=120, database=None)

# Options that look like keys, hold separators, or differ only in case.
AWKWARD = ["1", "2", "3", "10", "A", "B", "C", "Co", "CO", "x, y", "x", "y", "=A1", "None", "é;ü"]
KEY_STYLES = {
    "letter": lambda options, keys: ", ".join("ABCD"[key] for key in keys),
    "position": lambda options, keys: ",".join(str(key + 1) for key in keys),
    "text": lambda options, keys: options[keys[0]],
}


@st.composite
def questions(draw, max_keys=1):
    options = draw(st.lists(st.sampled_from(AWKWARD), min_size=2, max_size=4, unique=True))
    most = min(max_keys, len(options) - 1)
    keys = draw(st.sets(st.integers(0, len(options) - 1), min_size=1, max_size=most))
    return options, sorted(keys)


def csv_file(rows, separator=","):
    out = StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return Attachment.from_bytes(out.getvalue().encode("utf-8-sig"), "quiz.csv")


@seeded
@given(st.data(), st.sampled_from(sorted(KEY_STYLES)), st.sampled_from(",;\t"))
def test_a_key_is_read_rightly_or_reported_but_never_guessed(data, style, separator):
    quiz = data.draw(st.lists(questions(1 if style == "text" else 3), min_size=1, max_size=6))
    rows = [["My quiz"], [], ["Question", "A", "B", "C", "D", "Answer"]]
    for options, keys in quiz:
        padding = [""] * (4 - len(options))
        rows.append(["Which?", *options, *padding, KEY_STYLES[style](options, keys)])

    try:
        sheet = read_questions(csv_file(rows, separator))
    except ReadError as error:
        refusal = str(error)
    else:
        refusal = None
        assert len(sheet) + len(sheet.problems) == len(quiz)
        for question in sheet:
            options, keys = quiz[question.location.row - 4]
            assert question.options == options
            assert question.correct == [options[key] for key in keys]
    assert refusal is None or "ambiguous" in refusal


@seeded
@given(
    st.lists(questions(3), min_size=1, max_size=6),
    st.sampled_from([("yes", "no"), ("x", ""), ("TRUE", "FALSE"), ("1", "0"), ("✓", "✗")]),
    st.booleans(),
)
def test_one_row_for_each_option_gives_the_questions_back(quiz, marks, repeat_prompt):
    rows = [["Question", "Option", "Correct"]]
    for number, (options, keys) in enumerate(quiz):
        for place, option in enumerate(options):
            prompt = f"Which, part {number}?" if repeat_prompt or not place else ""
            rows.append([prompt, option, marks[place not in keys]])

    sheet = read_questions(csv_file(rows))

    assert sheet.problems == []
    assert [(question.options, question.correct) for question in sheet] == [
        (options, [options[key] for key in keys]) for options, keys in quiz
    ]


HEADINGS = ["Option", "A", "B", "Option 2", "Answer", "Correct", "Wrong", "Type", "No", ""]
CELLS = st.sampled_from([*AWKWARD, *HEADINGS, "", "", "*", "*x", "0", "²", "٣", "TRUE", "TF", "FB"])


@seeded
@given(
    st.lists(st.sampled_from(HEADINGS), min_size=1, max_size=5),
    st.lists(st.lists(CELLS | st.text(max_size=5), max_size=7), max_size=6),
)
def test_any_table_gives_answerable_questions_or_a_clear_error(headings, rows):
    try:
        sheet = read_questions(csv_file([["Question", *headings], *rows]))
    except ReadError:
        return
    for question in sheet:
        assert question.prompt
        assert question.correct
        assert all(question.options)
        assert sorted(question.options) == sorted(question.correct + question.wrong)
