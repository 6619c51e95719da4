import csv
import json
from io import BytesIO, StringIO
from pathlib import Path

import openpyxl
import pytest

from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading.questions import find_questions, read_questions

SHEETS = Path(__file__).parents[3] / "shared" / "material" / "question-sheets"
needs_real_sheets = pytest.mark.skipif(not SHEETS.is_dir(), reason="no shared material")

PLANET = ("Which planet is red?", "multiple_choice", ["Mars"], ["Venus", "Saturn"])
MOONS = ("Which have moons?", "multiple_select", ["Mars", "Saturn"], ["Venus"])


def csv_file(*lines):
    """A file from lines whose cells are split by `|`."""
    out = StringIO()
    csv.writer(out).writerows(line.split("|") for line in lines)
    return Attachment.from_bytes(out.getvalue().encode(), "quiz.csv")


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line.split("|"))
    return book


def saved(book):
    out = BytesIO()
    book.save(out)
    return Attachment.from_bytes(out.getvalue(), "quiz.xlsx")


def summary(sheet):
    return [(item.prompt, item.type, item.correct, item.wrong) for item in sheet]


def read_cleanly(*lines):
    sheet = read_questions(csv_file(*lines))
    assert sheet.problems == []
    return summary(sheet)


@needs_real_sheets
def test_the_real_layouts_are_read_exactly():
    expected = json.loads((SHEETS / "expected.json").read_text(encoding="utf-8"))
    for name, questions in expected.items():
        sheet = read_questions(SHEETS / name)
        assert sheet.problems == [], name
        assert summary(sheet) == [
            (item["prompt"], item["type"], item["correct"], item["wrong"]) for item in questions
        ], name
    with pytest.raises(ReadError, match="ambiguous"):
        read_questions(SHEETS / "ambiguous.csv")


@pytest.mark.parametrize(
    "header",
    [
        "Question|A|B|C|Answer",
        "QUESTION|OPTION A|OPTION B|OPTION C|CORRECT ANSWER",
        "question_text|option_a|option_b|option_c|correct_option",
        "questionText|optionA|optionB|optionC|correctAnswer",
        "Prompt|Choice 1|Choice 2|Choice 3|Key",
        "Stem|a)|b)|c)|Answer key",
        "Q|1|2|3|Ans",
        "Q|A1|A2|A3|Correct",
        "Item|Response A|Response B|Response C|Right answer",
        "Question *|Option (A)|Option (B)|Option (C)|Which is correct?",
        "Question|Option - A|Option - B|Option - C|Correct letter(s)",
        "Question (keep it short)|Answer #1|Answer #2|Answer #3|Solution",
        "Question|First option|Second option|Third option|Correct answer: A, B or C",
        "Question|Option|Option|Option|Answer",
        "Question|Options|||Answer",
        "Question to ask|Answer 1 up to 75 letters|Answer 2 if any|Answer 3 if any|Correct",
        "Frage|Antwort A|Antwort B|Antwort C|Lösung",
        "Pregunta|Opción 1|Opción 2|Opción 3|Respuesta correcta",
        "Question|Réponse A|Réponse B|Réponse C|Bonne réponse",
    ],
)
def test_headers_may_be_worded_in_many_ways(header):
    assert read_cleanly(header, "Which planet is red?|Venus|Mars|Saturn|B") == [PLANET]


@pytest.mark.parametrize(
    "key", ["B", "b", "(b)", "B.", "2", "2.0", "Option B", "answer2", "Mars", " mars ", "B) Mars"]
)
def test_one_key_may_be_a_letter_a_position_or_the_text(key):
    rows = ["Question|A|B|C|Answer", f"Which planet is red?|Venus|Mars|Saturn|{key}"]
    assert read_cleanly(*rows) == [PLANET]


@pytest.mark.parametrize(
    "key", ["B,C", "c, b", "B and C", "BC", "B/C", "2;3", "2 3", "Mars, Saturn", "Saturn\nMars"]
)
def test_several_keys_share_a_cell(key):
    rows = ["Question|A|B|C|Answer", f"Which have moons?|Venus|Mars|Saturn|{key}"]
    assert read_cleanly(*rows) == [MOONS]


RED, MOON = PLANET[0], MOONS[0]
LAYOUTS = {
    "stars": ["Question|A|B|C", f"{RED}|Venus|*Mars|Saturn", f"{MOON}|Venus|*Mars|* Saturn"],
    "ticks": ["Question|A|B|C", f"{RED}|Venus|Mars ✓|Saturn", f"{MOON}|Venus|Mars ✓|Saturn ✔"],
    "words": [
        "Question|A|B|C",
        f"{RED}|Venus|Mars (correct)|Saturn",
        f"{MOON}|Venus|Mars (Correct)|Saturn (correct)",
    ],
    "a mark beside each option": [
        "Question|Option 1|Correct?|Option 2|Correct?|Option 3|Correct?",
        f"{RED}|Venus||Mars|x|Saturn|",
        f"{MOON}|Venus|FALSE|Mars|TRUE|Saturn|TRUE",
    ],
    "marks after the options": [
        "Question|A|B|C|A correct|B correct|C correct",
        f"{RED}|Venus|Mars|Saturn|0|1|0",
        f"{MOON}|Venus|Mars|Saturn|0|1|1",
    ],
    "correct and incorrect": [
        "Question|Correct answer 1|Correct answer 2|Incorrect answer 1|Incorrect answer 2",
        f"{RED}|Mars||Venus|Saturn",
        f"{MOON}|Mars|Saturn|Venus|",
    ],
    "two key columns": [
        "Question|A|B|C|Correct 1|Correct 2",
        f"{RED}|Venus|Mars|Saturn|B|",
        f"{MOON}|Venus|Mars|Saturn|B|C",
    ],
    "letter and text": [
        "Question|A|B|C|Correct option|Correct answer",
        f"{RED}|Venus|Mars|Saturn|B|Mars",
        f"{MOON}|Venus|Mars|Saturn|B, C|Mars, Saturn",
    ],
    "options in one cell": [
        "Question|Options|Answer",
        f"{RED}|Venus; Mars; Saturn|Mars",
        f"{MOON}|Venus\nMars\nSaturn|2, 3",
    ],
    "repeated prompt": [
        "ID|Question|Answer|Is correct",
        *(f"{n}|{RED}|{row}" for n, row in enumerate(["Venus|N", "Mars|Y", "Saturn|N"])),
        *(f"{n}|{MOON}|{row}" for n, row in enumerate(["Venus|N", "Mars|Y", "Saturn|Y"], 3)),
    ],
    "prompt retyped or left out, and numbered options": [
        "No|Question|Option|Correct",
        *(f"1|{RED}|Venus|", "2|which planet\u00a0is red?|Mars|x", "3||Saturn|"),
        *(f"1|{MOON}|Venus|", f"2|{MOON}|Mars|x", f"3|{MOON}|Saturn|x"),
    ],
    "prompt on the first row": [
        "Question|Option|Correct",
        *(f"{RED}|Venus|", "|Mars|x", "|Saturn|", "", f"{MOON}|Venus|", "|Mars|x", "|Saturn|X"),
    ],
    "prompt on a row of its own": [
        "No.|Question|Option|Option text|Correct",
        *(f"1|{RED}", "||a|Venus|x", "||b|Mars|✔️", "||c|Saturn|x"),
        *(f"2|{MOON}", "||a|Venus|x", "||b|Mars|✓", "||c|Saturn|✓"),
    ],
    "rows with a letter key": [
        "Question|Options|Answer",
        *(f"{RED}|Venus|B", "|Mars|", "|Saturn|", f"{MOON}|Venus|B, C", "|Mars|", "|Saturn|"),
    ],
    "rows with stars": [
        "Question|Answers",
        *(f"{RED}|Venus", "|*Mars", "|Saturn", f"{MOON}|Venus", "|*Mars", "|*Saturn"),
    ],
    "scattered rows": [
        "Question|Option|Correct",
        *(f"{RED}|Venus|no", f"{MOON}|Venus|no", f"{RED}|Mars|yes", f"{MOON}|Mars|yes"),
        *(f"{RED}|Saturn|no", f"{MOON}|Saturn|yes"),
    ],
    "header on two rows": [
        "Question|Options|||Answer",
        "|A|B|C|",
        f"{RED}|Venus|Mars|Saturn|B",
        f"{MOON}|Venus|Mars|Saturn|B,C",
    ],
    "titles, instructions and a repeated header": [
        "Questions|Answer key",
        "",
        "#|Question|A|B|C|Answer|Seconds",
        "|Type your question here|Required|Required|Optional|Enter a letter|",
        f"1|{RED}|Venus|Mars|Saturn|B|20",
        "#|Question|A|B|C|Answer|Seconds",
        f"2|{MOON}|Venus|Mars|Saturn|B,C|20",
        "3||||||20",
    ],
    "a second table with other columns": [
        "Question|A|B|C|Answer",
        f"{RED}|Venus|Mars|Saturn|B",
        "Key|Question|A|B|C",
        f"2,3|{MOON}|Venus|Mars|Saturn",
    ],
    "numbers under the heading Question": [
        "Question|Question text|A|B|C|Answer",
        f"Question 1|{RED}|Venus|Mars|Saturn|B",
        f"Question 2|{MOON}|Venus|Mars|Saturn|B,C",
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_questions(layout):
    assert read_cleanly(*LAYOUTS[layout]) == [PLANET, MOONS]


@pytest.mark.parametrize(
    "header",
    [
        "Question|Answer|Distractor 1|Distractor 2",
        "Question|Right answer|Option 2|Option 3",
        "Question|Answer 1 (correct)|Answer 2|Answer 3",
        "Question|Correct answer|Other option 1|Other option 2",
    ],
)
def test_a_key_in_a_column_of_its_own_gives_the_options_no_order(header):
    sheet = read_questions(csv_file(header, f"{RED}|Mars|Venus|Saturn", "Which vitamin?|A|B|C"))

    assert summary(sheet) == [PLANET, ("Which vitamin?", "multiple_choice", ["A"], ["B", "C"])]
    assert not sheet[0].has_order


@pytest.mark.parametrize("header", ["Question|Answer|Wrong answers", "Question|Answer|Options"])
def test_options_that_share_a_cell_are_never_split_at_a_comma(header):
    own = "Mars; " if "Options" in header else ""
    sheet = read_questions(csv_file(header, f"{RED}|Mars|{own}Venus; Saturn", "Which?|x|x, y, z"))

    assert summary(sheet) == [PLANET]
    assert "with commas" in sheet.problems[0]


def test_options_that_no_key_names_are_the_wrong_answers():
    rows = ["Question|Correct answer|Option 1|Option 2", *[f"{RED}|Mars|Venus|Saturn"] * 3]
    assert read_cleanly(*rows) == [PLANET] * 3


def test_a_question_keeps_its_order_explanation_and_place():
    book = workbook(
        Help=["How to use this file", "Fill in one row for each question."],
        Space=["Space quiz", "Question|A|B|C|Answer|Why", f"{RED}|Venus|Mars|Saturn|B|Rust."],
        More=["Question|A|B|C|Answer", f"{MOON}|Venus|Mars|Saturn|2,3", "Which?|x|y|z|D"],
    )

    sheet = read_questions(saved(book))

    assert summary(sheet) == [PLANET, MOONS]
    assert (sheet[0].options, sheet[0].explanation) == (["Venus", "Mars", "Saturn"], "Rust.")
    assert str(sheet[0].location) == "sheet Space, row 3"
    assert (sheet.name, sheet.other_sheets) == ("quiz.xlsx", ["Help"])
    assert sheet.problems == [
        'Row 3 of sheet "More" ("Which?") has the key "D", which matches none of its options.'
    ]


def test_a_hidden_row_is_reported():
    book = workbook(Quiz=["Question|Answer", "Capital of Peru?|Lima", "Capital of Mali?|Bamako"])
    book["Quiz"].row_dimensions[3].hidden = True

    sheet = read_questions(saved(book))

    assert len(sheet) == 1
    assert "hidden rows were left out (3)" in sheet.problems[0]


def test_a_question_that_looks_like_a_header_is_kept():
    rows = ["Question|A|B|C|Answer", "Q?|Option A|Option B|Option C|Answer B", "Q|a|b|c|A"]
    assert [correct for _, _, correct, _ in read_cleanly(*rows)] == [["Option B"], ["a"]]


def test_options_are_ordered_by_their_headings():
    (question,) = read_questions(csv_file("Answer|B|A|Question", f"A|Venus|Mars|{RED}"))
    assert (question.options, question.correct) == (["Mars", "Venus"], ["Mars"])


def test_keys_count_empty_options_and_follow_the_headings():
    assert read_cleanly("Question|B|A|C|D|Answer", f"{RED}|Venus|Mars||Saturn|A") == [PLANET]
    assert read_cleanly("Question|A|B|C|D|Answer", f"{RED}|Venus||Mars|Saturn|3") == [PLANET]


def test_text_keys_respect_case_commas_and_stars():
    assert read_cleanly(
        "Question|A|B|C|Answer",
        "Cobalt?|CO|Co|Cb|Co",
        "Pairs?|salt, pepper|oil|vinegar|salt, pepper, oil",
        "Many arguments?|*args|args|&args|*args",
    ) == [
        ("Cobalt?", "multiple_choice", ["Co"], ["CO", "Cb"]),
        ("Pairs?", "multiple_select", ["salt, pepper", "oil"], ["vinegar"]),
        ("Many arguments?", "multiple_choice", ["*args"], ["args", "&args"]),
    ]


def test_a_star_on_the_other_side_is_part_of_the_option():
    rows = ["Question|A|B|C", f"{RED}|Venus|*Mars|Saturn", "One column?|*SELECT a|SELECT *|"]
    assert read_cleanly(*rows)[1] == ("One column?", "multiple_choice", ["SELECT a"], ["SELECT *"])


def test_types_come_from_the_type_column_or_else_from_the_answers():
    assert read_cleanly(
        "Type|Question|A|B|Answer",
        "|Ice floats.|||TRUE",
        "T/F|Ice sinks.|||f",
        "|Ice is hot.|TRUE|FALSE|B",
        "Short answer|Opposite of false?|||true",
        "Fill in the blank|Frozen water is ___.|ice|Ice cubes|",
        "Checkboxes|Which float?|Ice|Iron|A",
        "Physics|Boiling point?|||100",
    ) == [
        ("Ice floats.", "true_false", ["True"], ["False"]),
        ("Ice sinks.", "true_false", ["False"], ["True"]),
        ("Ice is hot.", "true_false", ["False"], ["True"]),
        ("Opposite of false?", "short_answer", ["true"], []),
        ("Frozen water is ___.", "short_answer", ["ice", "Ice cubes"], []),
        ("Which float?", "multiple_select", ["Ice"], ["Iron"]),
        ("Boiling point?", "short_answer", ["100"], []),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("|Which?|x|y|z|", "no correct answer"),
        ("|Which?|x|y|z|E", "matches none"),
        ("|Which?|x|y||C", "matches none"),
        ("|Which?|x|y|z|2.3", "matches none"),
        ("|Which?|one|two|six|A) two", "matches none"),
        ("|Which?||||B", "no options"),
        ("|How many?|2|4|6|3", "none of its options"),
        ("|How many?|2|3|1|2", "ambiguous"),
        ("||x|y|z|A", "no question"),
        ("|Part two", "no answers"),
        ("|Which?|x|y|z|A|C", "without a heading"),
        ("Poll|Which?|x|y|z|", "cannot be imported"),
        ("Single choice|Which?|x|y|z|A,B", "do not fit"),
        ("Multiple choice|Which?||||Lima", "do not fit"),
    ],
)
def test_an_unreadable_row_is_reported_by_number_and_the_rest_are_read(row, cause):
    good = f"|{RED}|Venus|Mars|Saturn|B"
    sheet = read_questions(csv_file("Type|Question|A|B|C|Answer", good, "", row, good))

    assert summary(sheet) == [PLANET, PLANET]
    (problem,) = sheet.problems
    assert problem.startswith("Row 4 ")
    assert cause in problem


def test_a_mistyped_prompt_does_not_cost_a_numbered_question_an_option():
    rows = ["1|Which is red?|Venus|no", f"1|{RED}|Mars|yes", f"1|{RED}|Saturn|no"]
    rows += [f"2|{MOON}|Venus|no", f"2|{MOON}|Mars|yes", f"2|{MOON}|Saturn|yes"]

    sheet = read_questions(csv_file("No|Question|Option|Correct", *rows))

    assert summary(sheet) == [MOONS]
    assert "word it differently" in sheet.problems[0]


def test_an_unknown_mark_is_not_taken_for_wrong():
    rows = [f"{RED}|Venus|maybe", "|Mars|yes", "|Saturn|no"]
    (problem,) = read_questions(csv_file("Question|Option|Correct", *rows)).problems
    assert '"maybe"' in problem


LEGS = "How many legs has a bird?|2|4|1|"


@pytest.mark.parametrize("reader", [read_questions, find_questions])
@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([f"{LEGS}2", "Ice floats.|True|False||True"], "position .* or an option's own text"),
        (["Which vitamin?|C|A|B|A"], "letter .* or an option's own text"),
        ([f"{RED}|Mars|Venus|Saturn|0", f"{RED}|Venus|Mars|Saturn|1"], "from 0 or from 1"),
    ],
)
def test_an_ambiguous_key_column_is_refused_with_the_cause(reader, rows, cause):
    with pytest.raises(ReadError, match=f'"Answer" in quiz.csv is ambiguous.*{cause}'):
        reader(csv_file("Question|A|B|C|Answer", *rows))


@pytest.mark.parametrize(
    ("heading", "rows", "key"),
    [
        ("Answer", [f"{LEGS}1", f"{RED}|Venus|Mars|Saturn|2"], "2"),
        ("Answer", [f"{LEGS}2", f"{RED}|Venus|Mars|Saturn|Mars"], "2"),
        ("Correct answer number", [f"{LEGS}1"], "2"),
        ("Correct answer text", [f"{LEGS}2"], "2"),
        ("Answer (0-based)", [f"{LEGS}0"], "2"),
        ("Answer index (from 1)", [f"{LEGS}1"], "2"),
        ("answerIndex", [f"{LEGS}0", f"{RED}|Venus|Mars|Saturn|1"], "2"),
    ],
)
def test_other_rows_or_the_heading_settle_an_ambiguous_key(heading, rows, key):
    assert read_cleanly(f"Question|A|B|C|{heading}", *rows)[0][2] == [key]


@pytest.mark.parametrize(
    "file",
    [
        csv_file("Name|Room|Phone", "Ada|12|555"),
        csv_file("Student|Question 1|Question 2|Correct answers", "Ada|B|C|2"),
        csv_file("Question|Option 1|Option 2", "Favourite lunch?|Soup|Salad"),
        csv_file("Item|Type|Key", "Front door|Mortice|K12"),
        csv_file("Question|A|B|Answer"),
        Attachment.from_bytes(b"# Questions\n\nAnswer them.", "notes.md"),
    ],
)
def test_other_files_are_not_question_sheets(file):
    assert find_questions(file) is None
    with pytest.raises(ReadError, match=f"{file.name} (is not a|has no questions)"):
        read_questions(file)


def test_an_faq_is_material_to_teach_from_unless_it_is_imported_on_purpose():
    faq = csv_file("Question|Answer", "Where do I park?|Behind the gym, in any bay with no name.")

    assert find_questions(faq) is None
    assert len(read_questions(faq)) == 1
    assert len(find_questions(csv_file("Q|A", "Capital of Peru?|Lima"))) == 1


@pytest.mark.parametrize(
    ("header", "answers"),
    [
        (
            "Question Title|Option 1|Option 2|Option 3|Correct Answer",
            "Venus|Mars|Saturn|Mars, Saturn",
        ),
        ("questiontext|optiona|optionb|optionc|correctanswer", "Venus|Mars|Saturn|b et c"),
        ("Pregunta|A|B|C|Respuesta", "Venus|Mars|Saturn|B y C"),
        ("questiontext|A|B|C|Answer 1|Answer 2|correctfeedback", "Venus|Mars|Saturn|B|C|"),
        (
            "Question|Answer 1|Fraction 1|Answer 2|Fraction 2|Answer 3|Fraction 3",
            "Venus|-100|Mars|50|Saturn|50",
        ),
    ],
)
def test_the_exports_of_quiz_products_are_read(header, answers):
    assert summary(read_questions(csv_file(header, f"{MOONS[0]}|{answers}"))) == [MOONS]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["Question|Answer", "Red?|B", "Hot?|A"], "but no options"),
        (["Question|Answer", "Red? a) Venus b) Mars|b"], "inside the question"),
        (["Question|Answer|Grade", "Red?|Venus|0%", "|Mars|100%"], "rows below"),
    ],
)
def test_a_choice_whose_options_are_not_found_is_never_a_short_answer(lines, cause):
    sheet = read_questions(csv_file(*lines))

    assert list(sheet) == []
    assert cause in sheet.problems[0]


def test_a_line_break_in_one_option_does_not_part_a_list_of_semicolons():
    rows = ["Question|Options|Answer", "Red?|Io; Mars\n(the planet)|B", "Hot?|Io; Sun|B"]
    assert read_cleanly(*rows)[0][2:] == (["Mars\n(the planet)"], ["Io"])


def test_short_answers_beside_other_columns_are_read():
    sheet = read_questions(csv_file("Question|Answer|Points|Topic|Unit", "1 + 1?|2|2|Sums|One"))

    assert summary(sheet) == [("1 + 1?", "short_answer", ["2"], [])]
