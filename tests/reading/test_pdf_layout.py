from io import BytesIO

import pytest
from reportlab.lib import colors
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from tests.reading.samples import pdf, raw_pdf, read, texts, write

STYLE = getSampleStyleSheet()["Normal"]
ROWS = [
    ["Hazard", "What to do about it", "Who"],
    ["Spilt acid on the bench", "Cover it with sand and then call for help at once.", "Anyone"],
    ["Fire", "Leave by the north door and gather beside the bicycle shed.", "The whole class"],
    ["Broken glass", "Sweep it up with the brush from the red cabinet.", "Staff"],
]
ALL = ((0, 0), (-1, -1))
LOOKS = {
    "grid": [("GRID", *ALL, 0.5, colors.black)],
    "rules": [("LINEABOVE", *ALL, 0.5, colors.black), ("LINEBELOW", *ALL, 0.5, colors.black)],
    "three rules": [
        ("LINEABOVE", (0, 0), (-1, 1), 0.5, colors.black),
        ("LINEBELOW", (0, -1), (-1, -1), 0.5, colors.black),
    ],
    "shading": [("BACKGROUND", (x, y), (x, y), colors.pink) for x in range(3) for y in range(4)],
    "nothing": [],
}


def with_table(rows, look):
    cells = [[Paragraph(text, STYLE) for text in row] for row in rows]
    table = Table(cells, [80, 150, 70], style=[("VALIGN", *ALL, "TOP"), *look], repeatRows=1)
    before, after = (Paragraph(text * 9, STYLE) for text in ("Read this first. ", "That is all. "))
    SimpleDocTemplate(stream := BytesIO()).build([before, table, after])
    return read("a.pdf", stream.getvalue())


@pytest.mark.parametrize("look", LOOKS)
def test_a_table_whose_cells_wrap_stays_a_table(look):
    before, header, *rows, after = texts(with_table(ROWS, LOOKS[look]))

    assert header == "| Hazard | What to do about it | Who |\n| --- | --- | --- |"
    assert rows == [f"| {' | '.join(row)} |" for row in ROWS[1:]]
    assert (before[:10], after[:8]) == ("Read this ", "That is ")


def test_a_table_goes_on_over_a_page_break_with_one_header():
    rows = [[f"Step {letter}{letter}", *ROWS[1][1:]] for letter in "abcdefghijklmnopqrstuvwxyz"]

    document = with_table([ROWS[0], *rows], LOOKS["grid"])

    assert len(texts(document, "table_header")) == 1
    assert texts(document, "table_row") == [f"| {' | '.join(row)} |" for row in rows]
    assert {passage.location.page for passage in document.passages()} == {1, 2}


def test_a_listing_keeps_its_lines_and_indents():
    code = [(0, "# add up"), (0, "for m in marks:"), (4, "t += m")]
    lines = [(680 - 12 * n, text, 10, "Courier", 60 + 6 * at) for n, (at, text) in enumerate(code)]

    document = read("a.pdf", pdf([(700, "This adds the marks up."), *lines]))

    assert texts(document, "code") == ["```\n# add up\nfor m in marks:\n    t += m\n```"]


def test_a_range_and_a_prefix_keep_their_hyphens_at_a_line_end():
    lines = ["One bottle that was signed out lasts for 10-", "15 lessons, and then you must re-"]
    page = [(700 - 13 * n, text) for n, text in enumerate([*lines, "sign the form."])]

    assert "for 10-15 lessons, and then you must re-sign the" in read("a.pdf", pdf(page)).text


def mapped(text, name, differences, unicode):
    """A page in a font that gives the code of "!" this glyph's name and this character."""
    table = "1 begincodespacerange <00> <FF> endcodespacerange "
    table += f"1 beginbfchar <21> <{unicode}> endbfchar"
    return raw_pdf(
        f"BT /F 11 Tf 60 700 Td ({text}) Tj ET",
        f"<</Type/Font /Subtype/Type1 /BaseFont/{name} /ToUnicode 6 0 R "
        f"/Encoding <</Differences [33 /{differences}]>> >>",
        f"<</Length {len(table)}>> stream\n{table}\nendstream",
    )


def test_a_ligature_that_is_mapped_wrongly_goes_by_its_name():
    assert read("a.pdf", mapped("Our e!orts", "Times-Roman", "ff", "21B5")).text == "Our efforts"


def test_a_radical_gives_way_to_the_character_that_it_looks_like():
    assert read("a.pdf", mapped("Gate ! 4", "Helvetica", "A", "2F55")).text == "Gate 火 4"


def test_a_letter_that_cannot_be_read_is_shown_and_marked():
    document = read("a.pdf", mapped("The o!ce is shut", "Helvetica", "A", "E001"))

    assert [(p.text, p.mark) for p in document.passages()] == [("The o\ufffdce is shut", "garbled")]
    assert "could not be read on page 1" in document.notices[0]


def with_sum(before, after):
    fonts = [f"<</Type/Font /Subtype/Type1 /BaseFont/{name}>>" for name in ("Helvetica", "CMEX10")]
    content = (
        "BT /F 11 Tf 60 700 Td (The mean is the sum over the count.) Tj "
        f"0 -40 Td ({before}) Tj /G 11 Tf (X) Tj /F 11 Tf ({after}) Tj "
        "0 -40 Td (That is all there is to it.) Tj ET"
    )
    return read("a.pdf", raw_pdf(content, *fonts))


def test_a_formula_that_stands_alone_becomes_a_picture():
    document = with_sum("m = ", " x / n")

    assert texts(document)[1] == document.pictures[0].markdown
    assert (document.pictures[0].description, len(document.images)) == ("Formula", 1)
    assert "X" not in document.text


def test_a_formula_inside_a_sentence_marks_it():
    document = with_sum("Here we write the total as ", " x, for short.")

    assert [passage.mark for passage in document.passages()] == ["", "garbled", ""]


def test_columns_of_prose_are_not_taken_for_a_table():
    def page(canvas):
        for x in (60, 320):
            write(
                canvas,
                [
                    (700 - 14 * n, f"Line {n} of a column that runs on", 11, "Helvetica", x)
                    for n in range(6)
                ],
            )

    assert not texts(read("a.pdf", pdf(page)), "table_row")


def test_a_row_with_no_header_over_it_goes_on_in_the_columns_of_the_page_before():
    def row(canvas, y, *cells):
        write(
            canvas,
            [(y, text, 11, "Helvetica", x) for x, text in zip((65, 165), cells, strict=True)],
        )
        canvas.line(60, y - 8, 400, y - 8)

    def first(canvas):
        canvas.line(60, 216, 400, 216)
        row(canvas, 200, "Who", "Duty")
        row(canvas, 176, "Cook", "Shuts off the gas.")
        row(canvas, 152, "Warden", "Counts the staff and")

    def second(canvas):
        row(canvas, 720, "", "tells the head.")
        write(canvas, [(660, "That is all that anybody has to do when the bell rings.")])

    assert texts(read("a.pdf", pdf(first, second)))[2:] == [
        "| Warden | Counts the staff and tells the head. |",
        "That is all that anybody has to do when the bell rings.",
    ]


def test_pseudo_code_in_the_type_of_the_text_keeps_its_lines():
    steps = [
        (60, "funct walk(tree)"),
        (70, "if the tree is not empty"),
        (80, "visit(root)"),
        (70, "fi"),
    ]
    lines = [(700 - 13 * n, text, 11, "Helvetica", x) for n, (x, text) in enumerate(steps)]

    (code,) = texts(read("a.pdf", pdf(lines)), "code")

    assert code == "```\nfunct walk(tree)\n  if the tree is not empty\n     visit(root)\n  fi\n```"


@pytest.mark.parametrize(
    "header",
    [["Site rules {} / 4"], ["Page {} of 4, issued to all staff"], ["Acme", "Site rules", "No. 7"]],
)
def test_a_running_header_goes_whatever_its_number_and_however_near_the_text(header):
    def page(number, word):
        lines = [*(text.format(number) for text in header), f"{word} are checked each day."]
        return [(740 - 14 * place, text) for place, text in enumerate(lines)]

    words = ("Doors", "Lifts", "Stairs", "Bells")

    document = read("a.pdf", pdf(*(page(*each) for each in enumerate(words, 1))))

    assert texts(document, "paragraph") == [f"{word} are checked each day." for word in words]


def test_two_columns_of_numbered_items_are_no_table():
    def page(canvas):
        for number in range(1, 9):
            x, y = 60 + 250 * (number > 4), 700 - 40 * ((number - 1) % 4)
            words = f"Check door {number} and its lock each day"
            write(
                canvas, [(y, f"{number}.", 11, "Helvetica", x), (y, words, 11, "Helvetica", x + 22)]
            )

    expected = [f"{number}. Check door {number} and its lock each day" for number in range(1, 9)]

    assert texts(read("a.pdf", pdf(page))) == expected
