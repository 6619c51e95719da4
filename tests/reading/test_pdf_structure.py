"""A PDF's cover, its typed headings, and a deck that was saved as one."""

from types import SimpleNamespace

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from teachers_aid.outline import make_outline
from teachers_aid.reading.pdf.footnotes import join_marks
from teachers_aid.reading.pdf.lines import Line
from tests.outline.documents import shape
from tests.reading.samples import outline, pdf, read, texts, write

BOLD = "Helvetica-Bold"
LINE = "Visitors sign the book at the desk and wear a badge for the whole of their stay."


def test_a_cover_gives_the_title_and_a_contents_page_no_headings():
    cover = [(600, "Visitors on", 30), (560, "the Site", 30), (500, "Version 2", 16, BOLD)]
    names = ("Arrival", "Badges", "Leaving")
    contents = [(700 - 30 * n, f"{name} {n + 3}", 11, BOLD) for n, name in enumerate(names)]
    pages = ([(700, name), (670, LINE)] for name in names)

    document = read("a.pdf", pdf(cover, [(740, "Contents", 24, BOLD), *contents], *pages))

    assert document.title == "Visitors on the Site"
    assert [heading for _, heading in outline(document)] == ["Contents", *names]


def test_an_underlined_line_is_a_heading_and_a_bold_label_stays_bold():
    def page(canvas):
        write(canvas, [(700, "Arrival"), (670, LINE), (640, "Note:", 11, BOLD), (610, LINE)])
        canvas.line(60, 698.5, 92, 698.5)

    document = read("a.pdf", pdf(page))

    assert (outline(document), texts(document)) == ([(1, "Arrival")], [LINE, "**Note:**", LINE])


def test_a_footnote_follows_the_paragraph_that_has_its_mark():
    page = [(700, f"{LINE}¹"), (660, "Doors", 16, BOLD), (630, LINE)]

    document = read("a.pdf", pdf([*page, (200, "1 Parents are visitors too.", 8)]))

    assert texts(document) == [f"{LINE}¹", "¹ Parents are visitors too.", LINE]


def test_a_mark_that_is_drawn_after_its_line_joins_its_word():
    lines = [Line(LINE, 60, 460, 700, 11, False), Line("1", 100, 103, 704, 6, False)]
    page = SimpleNamespace(lines=lines)

    join_marks(page)

    assert [line.text for line in page.lines] == [LINE.replace("Visitors", "Visitors¹")]


def test_a_deck_is_read_as_slides():
    def slide(number, title, *lines):
        body = [(380 - 60 * at, line, 18) for at, line in enumerate(lines)]
        return [(480 if lines else 260, title, 30, BOLD), *body, (20, f"Acme | {number}", 9)]

    more = LINE.replace("Visitors", "Contractors")
    slides = [("Induction",), ("Safety",), ("Doors", LINE), ("Doors", LINE, more), ("Thank you!",)]
    pages = (slide(number, *each) for number, each in enumerate(slides, 1))

    document = read("a.pdf", pdf(*pages, pagesize=(960, 540)))

    course = make_outline([document])
    assert (document.kind, document.sections[2].location.slide) == ("slides", 3)
    assert (course.title, shape(course)) == ("Induction", {"Safety": ["Doors"]})
    assert course.body(course.lessons[0]) == f"{LINE}\n\n{more}"


def test_bold_output_of_a_program_is_no_heading():
    text = [(700 - 13 * n, f"{LINE[:-1]} and") for n in range(3)]
    page = [
        (730, "Arrival", 11, BOLD),
        *text,
        (640, "DEFAULT OFF", 11, "Courier-Bold"),
        (610, LINE),
    ]

    assert "DEFAULT OFF" not in str(outline(read("a.pdf", pdf(page))))


def test_a_font_that_a_printer_driver_left_nameless_still_shows_a_heading():
    pdfmetrics.registerFont(TTFont("plain", "Vera.ttf"))
    pdfmetrics.registerFont(TTFont("heavy", "VeraBd.ttf"))
    data = pdf([(730, "Arrival", 11, "heavy"), (700, LINE, 11, "plain")])
    for number, name in enumerate((b"BitstreamVeraSans-Roman", b"BitstreamVeraSans-Bold")):
        data = data.replace(name, f"F{number}".encode().ljust(len(name)))

    assert outline(read("a.pdf", data)) == [(1, "Arrival")]
