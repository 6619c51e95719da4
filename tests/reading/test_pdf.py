import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from teachers_aid.reading.pdf.bidi import Shape, cells_in_order
from tests.reading.samples import outline, pdf, picture, read, refusal, scanned, texts, write

BOLD = "Helvetica-Bold"
FIRST = "Every member of staff must know the nearest exit and the way to the"
SECOND = "assembly point, which is beside the main gate."
PARAGRAPH = [(680, FIRST), (666, SECOND)]


def test_lines_are_joined_into_paragraphs_located_by_page():
    document = read("a.pdf", pdf([*PARAGRAPH, (640, "Walk.")], [(700, "Never run.")]))

    assert [(passage.text, passage.location.page) for passage in document.passages()] == [
        (f"{FIRST} {SECOND}", 1),
        ("Walk.", 1),
        ("Never run.", 2),
    ]


def test_a_sentence_cut_by_a_page_break_is_whole():
    document = read("a.pdf", pdf([(200, FIRST)], [(700, f"{SECOND} Wait there.")]))

    assert texts(document) == [f"{FIRST} {SECOND}", "Wait there."]


def test_a_word_broken_at_a_line_end_is_mended_and_a_compound_is_not():
    lines = [
        "A self-closing door protects the corridor during an evacu-",
        "ation, and so each of the doors on the stairs must be self-",
        "closing.",
    ]

    [text] = texts(read("a.pdf", pdf([(700 - 14 * row, line) for row, line in enumerate(lines)])))

    assert "an evacuation, and" in text
    assert text.endswith("be self-closing.")


def test_headings_come_from_the_outline_and_stand_once():
    def page(canvas):
        write(canvas, [(720, "1 Fire"), *PARAGRAPH, (600, "Drills"), (570, "Once a term.")])
        for title, level in (("Fire", 0), ("Drills", 1)):
            canvas.bookmarkPage(title)
            canvas.addOutlineEntry(title, title, level)

    document = read("a.pdf", pdf(page))

    assert document.text == f"# 1 Fire\n\n{FIRST} {SECOND}\n\n## Drills\n\nOnce a term."


def test_a_bookmark_that_is_not_printed_still_heads_its_page():
    def page(title):
        def draw(canvas):
            write(canvas, [(700, f"About {title.lower()}.")])
            canvas.bookmarkPage(title)
            canvas.addOutlineEntry(title, title)

        return draw

    document = read("a.pdf", pdf(page("Fire"), page("Flood")))

    assert document.text == "# Fire\n\nAbout fire.\n\n# Flood\n\nAbout flood."


def test_without_an_outline_headings_come_from_the_type():
    page = [(720, "Fire", 18, BOLD), *PARAGRAPH, (630, "Drills", 11, BOLD), (610, "Once a term.")]

    assert outline(read("a.pdf", pdf(page))) == [(1, "Fire"), (2, "Drills")]


def test_running_headers_stand_once_as_margin_and_page_numbers_go():
    pages = [
        [(810, "Staff handbook", 9), (700, f"Rule {word}."), (30, f"Page {number} of 3", 9)]
        for number, word in enumerate(["one", "two", "three"], 1)
    ]

    document = read("a.pdf", pdf(*pages))

    assert texts(document, "paragraph") == ["Rule one.", "Rule two.", "Rule three."]
    assert texts(document, "margin") == ["Staff handbook"]


def test_numbered_lines_at_the_edges_of_pages_are_content():
    pages = [
        [(800, f"Question {number}"), (700, "Add them up."), (60, total)]
        for number, total in ((1, "42"), (2, "17"), (3, "99"))
    ]

    found = texts(read("a.pdf", pdf(*pages)), "paragraph")

    assert found[::3] == ["Question 1", "Question 2", "Question 3"]
    assert found[2::3] == ["42", "17", "99"]


def test_lists_keep_their_labels_and_nesting():
    page = [(700, "1. Leave"), (686, "a) by the stairs", 11, "Helvetica", 80), (672, "2. Wait")]

    assert read("a.pdf", pdf(page)).text == "1. Leave\n   - a) by the stairs\n2. Wait"


def test_aligned_cells_are_a_table():
    table = [["Day", "Room"], ["Monday", "12"], ["Friday", "Main hall"]]
    page = [
        (700 - 16 * row, text, 11, "Helvetica", 60 + 200 * column)
        for row, cells in enumerate(table)
        for column, text in enumerate(cells)
    ]

    assert texts(read("a.pdf", pdf(page)), "table_row") == [
        "| Monday | 12 |",
        "| Friday | Main hall |",
    ]


def test_a_power_does_not_run_into_its_base():
    def page(canvas):
        text = canvas.beginText(60, 700)
        for words, size, rise in (("A litre is 10", 12, 0), ("3", 8, 4), (" millilitres.", 12, 0)):
            text.setFont("Helvetica", size)
            text.setRise(rise)
            text.textOut(words)
        canvas.drawText(text)

    assert read("a.pdf", pdf(page)).text == "A litre is 10³ millilitres."


def test_a_power_that_is_a_letter_does_not_run_into_its_base():
    def page(canvas):
        pieces = (
            (60, 700, 11, "At most"),
            (100.4, 700, 11, "2"),
            (106.5, 704.5, 7, "h"),
            (114, 700, 11, "- 1 nodes fit."),
        )
        for x, y, size, words in pieces:
            canvas.setFont("Helvetica", size)
            canvas.drawString(x, y, words)

    assert read("a.pdf", pdf(page)).text == "At most 2^h - 1 nodes fit."


def test_a_picture_has_its_place_in_the_text():
    def page(canvas):
        write(canvas, [(700, "Above."), (400, "Below.")])
        canvas.drawInlineImage(picture(), 60, 500, 100, 100)

    assert texts(read("a.pdf", pdf(page)).without_images()) == ["Above.", "[Picture]", "Below."]


def test_pages_without_text_are_reported():
    document = read("a.pdf", pdf(PARAGRAPH, scanned, scanned))

    assert "no text could be read on pages 2–3" in document.notices[0]


def test_a_scanners_stamp_does_not_hide_that_a_file_is_a_scan():
    def page(canvas):
        scanned(canvas)
        write(canvas, [(20, "Scanned with an app", 9)])

    assert "is a scan" in refusal("a.pdf", pdf(page))


def test_a_file_with_an_empty_password_opens():
    data = pdf(PARAGRAPH, encrypt=StandardEncryption("", "owner", canCopy=0))

    assert read("a.pdf", data).text == f"{FIRST} {SECOND}"


def test_files_can_be_read_from_several_threads():
    files = [pdf([(700, f"File {number}.")]) for number in range(24)]

    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda data: read("a.pdf", data).text, files))

    assert found == [f"File {number}." for number in range(24)]


def test_a_tagged_picture_keeps_its_description():
    content = (
        "BT /F 11 Tf 60 700 Td (Map) Tj ET /Figure <</MCID 0>> BDC "
        "q 99 0 0 99 60 500 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q EMC"
    )
    objects = [
        "<</Type/Catalog /Pages 2 0 R /MarkInfo <</Marked true>> /StructTreeRoot 5 0 R>>",
        "<</Type/Pages /Kids [3 0 R] /Count 1>>",
        "<</Type/Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /StructParents 0>>",
        f"<</Length {len(content)}>> stream\n{content}\nendstream",
        "<</Type/StructTreeRoot /K 6 0 R /ParentTree <</Nums [0 [6 0 R]]>> >>",
        "<</Type/StructElem /S/Figure /P 5 0 R /Pg 3 0 R /K 0 /Alt (The east stairs)>>",
    ]
    body = "".join(f"{number} 0 obj {item} endobj\n" for number, item in enumerate(objects, 1))

    document = read("a.pdf", f"%PDF-1.7\n{body}trailer <</Root 1 0 R>>\n%%EOF")

    assert texts(document.without_images()) == ["Map", "[Picture: The east stairs]"]


def test_a_link_stands_on_its_words_unless_its_address_is_printed_or_runs():
    def page(canvas):
        write(canvas, [(700, "Read the plan."), (660, "See https://example.org/map today.")])
        canvas.linkURL("https://example.org/plan", (87, 697, 127, 711))
        canvas.linkURL("https://example.org/map", (80, 657, 200, 671))
        canvas.linkURL("javascript:go()", (60, 657, 78, 671))

    document = read("a.pdf", pdf(page))

    assert texts(document) == [
        "Read [the plan](https://example.org/plan).",
        "See https://example.org/map today.",
    ]


def test_a_filled_in_form_reads_with_each_value_in_its_place():
    def page(canvas):
        write(canvas, [(700, "Name:"), (700, "Code:", 11, "Helvetica", 300), (650, "I agree:")])
        box, form = {"height": 16, "width": 100}, canvas.acroForm
        form.textfield(name="a", value="Ada", x=110, y=696, **box)
        form.textfield(name="b", value="secret", x=340, y=696, fieldFlags="password", **box)
        form.textfield(name="c", value="secret", x=340, y=600, annotationFlags="hidden", **box)
        form.checkbox(name="d", checked=True, x=110, y=646, size=14)
        form.choice(name="e", value="7", options=[("Year 7", "7")], x=60, y=560, **box)
        canvas.textAnnotation("secret", (400, 400, 420, 420))

    document = read("a.pdf", pdf(page))

    assert texts(document) == ["Name: Ada Code:", "I agree: ☒", "Year 7"]
    assert document.notices == ("a.pdf: comments were left out.",)


@pytest.mark.parametrize("drop", [0, 5])
def test_columns_drawn_across_the_page_are_read_downwards(drop):
    left = ["When the bell rings, every class", "stands up and leaves its bags on"]
    left += ["the floor, then walks in a single", "line to the door that is nearest."]
    right = ["The warden of each floor looks in", "every room and shuts all the doors"]
    right += ["before he follows the last class", "down the stairs and out to the yard."]
    lines = [
        (700 - 14 * row - drop * side, text, 11, "Helvetica", 60 + 200 * side)
        for row, pair in enumerate(zip(left, right, strict=True))
        for side, text in enumerate(pair)
    ]

    assert " ".join(texts(read("a.pdf", pdf(lines)))) == " ".join(left + right)


def test_a_table_of_long_cells_is_not_taken_for_columns():
    rows = [(f"The warden of floor number {n}", f"Checks the rooms of wing {n}") for n in "1234"]
    lines = [
        (700 - 14 * number, text, 11, "Helvetica", 60 + 250 * side)
        for number, row in enumerate(rows)
        for side, text in enumerate(row)
    ]

    assert texts(read("a.pdf", pdf(lines)), "table_row")[0] == f"| {' | '.join(rows[1])} |"


def test_raised_and_lowered_letters_stay_marked():
    def page(canvas):
        text = canvas.beginText(60, 700)
        for words, rise in (("So a", 0), ("k", -2), (" is e", 0), ("2x", 3), (" here.", 0)):
            text.setFont("Helvetica", 7 if rise else 11)
            text.setRise(rise)
            text.textOut(words)
        canvas.drawText(text)

    assert read("a.pdf", pdf(page)).text == "So a_k is e^(2x) here."


@pytest.mark.parametrize(
    ("shown", "leftward", "meant"),
    [
        ("דג Visual Basic 6 בא", True, "אב Visual Basic 6 גד"),
        (".(10:30 דג) בא", True, "אב (גד 10:30)."),
        (".)10:30 דג( בא", True, "אב (גד 10:30)."),
        ("%45 בא", True, "אב 45%"),
        ("Say דג בא to them.", False, "Say אב גד to them."),
    ],
)
def test_mixed_directions_are_put_into_reading_order(shown, leftward, meant):
    shapes = [Shape(letter, 5 * place, 5 * place + 5) for place, letter in enumerate(shown)]

    assert cells_in_order(shapes[::-1], 10, leftward) == [meant]


def test_text_that_flows_round_a_picture_is_read_across():
    halves = ["When the bell rings, every class", "Stands up and leaves its bags on"]
    halves += ["the floor, then walks in a single", "line to the door that is nearest"] * 3

    def page(canvas):
        canvas.drawInlineImage(picture(), 222, 655, 30, 55)
        for number, text in enumerate(halves):
            write(
                canvas, [(700 - 14 * (number // 2), text, 11, "Helvetica", 60 + number % 2 * 200)]
            )

    words = re.findall(
        "[A-Za-z]+", read("a.pdf", pdf(page)).without_images().text.replace("[Picture]", "")
    )

    assert words == re.findall("[A-Za-z]+", " ".join(halves))


def test_a_space_without_a_width_does_not_split_a_right_to_left_word():
    shapes = [Shape("א", 15, 20), Shape("ב", 10, 15), Shape(" ", 15, 15), Shape("ג", 2, 7)]

    assert cells_in_order(shapes, 10, True) == ["אב ג"]


@pytest.mark.usefixtures("in_this_process")
def test_too_many_links_are_refused(monkeypatch):
    def page(canvas):
        write(canvas, PARAGRAPH)
        canvas.linkURL("https://example.org/", (60, 676, 90, 690))

    monkeypatch.setattr("teachers_aid.reading.pdf.pages.MAX_ANNOTATIONS", 2)

    assert "2 links and fields" in refusal("a.pdf", pdf(page, page, page))
