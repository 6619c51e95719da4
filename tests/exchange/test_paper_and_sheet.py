import re
from dataclasses import replace
from io import BytesIO

import docx
import openpyxl

from teachers_aid.course import Course
from teachers_aid.plan import Citation
from tests.exchange.support import PICTURE, Written, ask, bank, one_of_each, quiz


def sheets_of(written):
    """The paper's paragraphs, for each part that starts a sheet of its own."""
    sections = docx.Document(BytesIO(written.data)).sections
    assert {section.start_type.name for section in sections[1:]} <= {"ODD_PAGE"}
    return [[each.text for each in part.iter_inner_content() if each.text] for part in sections]


def keys_by_prompt(exam, key):
    asked = re.findall(r"(?m)^\d+\.\t(.*)((?:\n[A-Z]\.\t.*)+)", "\n".join(exam))
    letters = re.findall(r"(?m)^\d+\.\t(.*)", "\n".join(key))
    return {
        prompt: sorted(dict(re.findall(r"(\w)\.\t(.*)", options))[k] for k in keys.split(", "))
        for (prompt, options), keys in zip(asked, letters, strict=True)
    }


def test_the_key_and_the_sources_are_on_sheets_of_their_own():
    questions = one_of_each()
    cited = {str(questions[0].id): [Citation("handbook.docx", "page 3", "Meet in the car park.")]}
    exam, key, sources = sheets_of(Written("paper", bank(*questions), citations=cited))

    assert exam[2:6] == [
        "1.\tWhere do we meet?",
        "A.\tThe canteen",
        "B.\tThe car park",
        "C.\tThe roof",
    ]
    assert not re.search("Oxygen|clear of|indoors|handbook", " ".join(exam))
    assert [line for line in key if line[0].isdigit()] == [
        "1.\tB",
        "2.\tA, C",
        "3.\tB",
        "4.\tOxygen | O2",
    ]
    assert "Explanation: It is clear of the building." in key
    assert sources == ["Sources", "For question 1: handbook.docx, page 3: “Meet in the car park.”"]


def test_each_version_has_another_order_and_its_own_right_key():
    questions = [ask(f"Q{n}?", f"+Key {n}", "Red", "Blue", "Green") for n in range(8)]
    parts = sheets_of(Written("paper", bank(*questions), versions=3))
    exams, keys = parts[:3], parts[3:]

    assert [exam[0] for exam in exams] == [f"Fire test (Version {v})" for v in "ABC"]
    read = [keys_by_prompt(exam, key) for exam, key in zip(exams, keys, strict=True)]
    assert read == [{f"Q{n}?": [f"Key {n}"] for n in range(8)}] * 3
    assert len({tuple(each) for each in read}) == len({tuple(key[1:]) for key in keys}) == 3


def test_options_that_point_at_other_options_keep_their_meaning():
    both = ask("Both?", "Red", "Blue", "Green", "+Both A and B")
    above = ask("Above?", "One", "Two", "Three", "+All of the above")

    for exam in sheets_of(Written("paper", bank(both, above), versions=6))[:6]:
        assert "A.\tRed B.\tBlue C.\tGreen D.\tBoth A and B" in " ".join(exam)
        assert "D.\tAll of the above" in exam


def test_a_paper_shows_pictures_and_runs_right_to_left_where_its_text_does():
    course = bank(ask(f"What is this? {PICTURE}", "+A", "B"), ask("ما هذا؟", "+باب", "42"))
    document = docx.Document(BytesIO(Written("paper", course).data))

    (shape,) = document.inline_shapes
    assert shape._inline.docPr.get("descr") == "A green sign"
    turned = [each.text for each in document.paragraphs if each._p.xpath("w:pPr/w:bidi")]
    assert turned == ["2.\tما هذا؟", "A.\tباب", "B.\t42"]


def test_a_paper_keeps_the_layout_of_code_and_gives_its_hint_once():
    code = "Which run?\nif x:\n\t  y = 1"
    said = "Which burn? (select all that apply)"
    asked = (ask(prompt, "+A", "+B", type="multiple_select") for prompt in (code, said))
    exam, _key = sheets_of(Written("paper", bank(*asked)))

    assert exam[2::3] == [f"1.\t{code} (Select all that apply.)", f"2.\t{said}"]


def test_a_sheet_lists_the_descriptions_that_it_has_no_place_for():
    test = replace(quiz(*one_of_each()), summary="Read the passage first.")

    omitted = Written("sheet", Course("Lab", tests=(test,))).omitted
    assert omitted == "The descriptions of tests are left out: “Fire test”."


def test_a_cell_that_looks_like_a_formula_is_text():
    texts = ["=SUM(A1:A2)", "=1+1", "#N/A", "@cmd", "007"]
    written = Written("sheet", bank(ask(texts[0], f"+{texts[1]}", *texts[2:])))
    row = [cell for cell in openpyxl.load_workbook(BytesIO(written.data)).active[2] if cell.value]

    assert [cell.value for cell in row] == [texts[0], "Multiple choice", *texts[1:], "A"]
    assert {(cell.data_type, cell.number_format) for cell in row} == {("s", "@")}


def test_any_titles_make_sheet_names_that_excel_takes():
    titles = ["What? [1/2]", "x" * 40, "X" * 41, "History", "'"]
    tests = tuple(quiz(ask(f"Q {PICTURE}", "+A", "B"), title=title) for title in titles)
    written = Written("sheet", Course("Lab", tests=tests))

    names = openpyxl.load_workbook(BytesIO(written.data)).sheetnames
    assert names == ["What 1 2", "x" * 31, f"{'X' * 24} (2)", "History (2)", "Questions"]
    assert "Pictures are only links" in written.omitted
