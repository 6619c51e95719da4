from io import BytesIO

import pptx
import pytest
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Color, Font, PatternFill
from openpyxl.worksheet.table import Table
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.util import Inches, Pt

from teachers_aid.reading import read_file
from teachers_aid.reading.visibility import NOTICE
from tests.reading.ooxml_files import cell, p, row, run, style, table, word
from tests.reading.samples import (
    attachment,
    edited,
    open_document,
    pdf,
    picture,
    png,
    read,
    saved,
    scanned,
    workbook,
    write,
)

WHITE = '<w:color w:val="FFFFFF"/>'
DARK = '<w:shd w:val="clear" w:fill="202040"/>'


def check(document, is_seen):
    assert "Open words" in document.text
    assert ("Quiet" in document.text, NOTICE in document.notices) == (is_seen, not is_seen)


WORD = {
    "white": (p(run("Quiet", WHITE)), False),
    "nearly white": (p(run("Quiet", '<w:color w:val="FDFDFD"/>')), False),
    "white by style": (p("Quiet", style="Pale"), False),
    "tiny": (p(run("Quiet", '<w:sz w:val="2"/>')), False),
    "blacked out": (p(run("Quiet", '<w:highlight w:val="black"/>')), False),
    "white in a plain table": (table(row(cell(p(run("Quiet", WHITE))), "b")), False),
    "on a dark paragraph": (p(run("Quiet", WHITE), DARK), True),
    "on a dark style": (p(run("Quiet", WHITE), style="Band"), True),
    "on a dark cell": (table(row(cell(p(run("Quiet", WHITE)), DARK), "b")), True),
    "beside a shape": (
        p(run("Quiet", WHITE) + "<w:r><w:drawing><wp:anchor/></w:drawing></w:r>"),
        True,
    ),
    "small print": (p(run("Quiet", '<w:sz w:val="10"/><w:color w:val="CCCCCC"/>')), True),
}


@pytest.mark.parametrize(("left", "is_seen"), [(-900_000, False), (9_000_000, False), (-9, True)])
def test_a_text_box_off_a_word_page(left, is_seen):
    place = f'<wp:positionH relativeFrom="page"><wp:posOffset>{left}</wp:posOffset></wp:positionH>'
    box = f'{place}<wp:extent cx="500000"/><w:txbxContent>{p("Quiet")}</w:txbxContent>'
    drawing = f"<w:r><w:drawing><wp:anchor>{box}</wp:anchor></w:drawing></w:r>"

    check(
        word(p(run("Open words.") + drawing) + '<w:sectPr><w:pgSz w:w="11906"/></w:sectPr>'),
        is_seen,
    )


@pytest.mark.parametrize("case", WORD)
def test_in_word(case):
    body, is_seen = WORD[case]
    styles = style("Pale", text=WHITE) + style("Band", paragraph=DARK)

    check(word(p("Open words.") + body, styles=styles), is_seen)


def paint(holder, colour="202040"):
    holder.fill.solid()
    holder.fill.fore_color.rgb = RGBColor.from_string(colour)


AREA = (Inches(1), Inches(3), Inches(4), Inches(2))
GROUNDS = {
    "nothing": (lambda slide: None, False),
    "a white shape": (lambda slide: paint(slide.shapes.add_shape(1, *AREA), "FFFFFF"), False),
    "a shape elsewhere": (lambda slide: paint(slide.shapes.add_shape(1, 0, 0, 99, 99)), False),
    "a dark shape": (lambda slide: paint(slide.shapes.add_shape(1, *AREA)), True),
    "a shape in the theme's colour": (lambda slide: slide.shapes.add_shape(1, *AREA), True),
    "a dark slide": (lambda slide: paint(slide.background), True),
    "a dark master": (lambda slide: paint(slide.slide_layout.slide_master.background), True),
    "a picture": (lambda slide: slide.shapes.add_picture(BytesIO(png()), *AREA), True),
}


def slide_with(prepare=lambda slide: None, left=2, change=lambda font: None):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Open words"
    prepare(slide)
    frame = slide.shapes.add_textbox(Inches(left), Inches(3.5), Inches(2), Inches(1)).text_frame
    frame.text = "Quiet"
    change(frame.paragraphs[0].runs[0].font)
    return read("a.pptx", saved(deck))


@pytest.mark.parametrize("ground", GROUNDS)
def test_white_on_a_slide(ground):
    prepare, is_seen = GROUNDS[ground]

    def whiten(font):
        font.color.theme_color = MSO_THEME_COLOR.BACKGROUND_1

    check(slide_with(prepare, change=whiten), is_seen)


def test_tiny_or_off_the_slide():
    check(slide_with(change=lambda font: setattr(font, "size", Pt(1))), False)
    check(slide_with(left=11), False)
    check(slide_with(left=-3), False)
    check(slide_with(left=9), True)


def quiet(canvas, grey=1, size=11, x=60, mode=0):
    canvas.setFillGray(grey)
    text = canvas.beginText(x, 500)
    text.setFont("Helvetica", size)
    text.setTextRenderMode(mode)
    text.textLine("Quiet")
    canvas.drawText(text)


def band(canvas):
    canvas.setFillGray(0)
    canvas.rect(50, 490, 200, 30, stroke=0, fill=1)


def clipped(canvas, *area):
    path = canvas.beginPath()
    path.rect(*area)
    canvas.clipPath(path, stroke=0)
    quiet(canvas, 0)


PDF = {
    "clipped away": (lambda c: clipped(c, 0, 0, 5, 5), False),
    "partly clipped": (lambda c: clipped(c, 0, 400, 75, 200), True),
    "white": (quiet, False),
    "tiny": (lambda c: quiet(c, 0, size=1), False),
    "off the page": (lambda c: quiet(c, 0, x=700), False),
    "not drawn": (lambda c: quiet(c, 0, mode=3), False),
    "black on black": (lambda c: (band(c), quiet(c, 0)), False),
    "under a black bar": (lambda c: (quiet(c, 0.5), band(c)), False),
    "white on black": (lambda c: (band(c), quiet(c)), True),
    "on a picture": (lambda c: (c.drawInlineImage(picture(), 50, 480, 99, 99), quiet(c)), True),
    "a scan's layer": (lambda c: (scanned(c), quiet(c, 0, mode=3)), True),
}


@pytest.mark.parametrize("case", PDF)
def test_in_a_pdf(case):
    draw, is_seen = PDF[case]

    check(read("a.pdf", pdf(lambda c: (write(c, [(600, "Open words.")]), draw(c)))), is_seen)


@pytest.mark.parametrize(
    ("html", "is_seen"),
    [
        ('<p style="color: #FFF">Quiet</p>', False),
        ('<p><font color="white">Quiet</font></p>', False),
        ('<p style="font-size:0">Quiet</p>', False),
        ('<p style="color: rgba(0,0,0,0)">Quiet</p>', False),
        ('<p style="color: hsl(0 0% 100%)">Quiet</p>', False),
        ('<p style="color:white">Quiet <a href="https://a.example">link</a></p>', False),
        ('<p style="height:0; overflow:hidden">Quiet</p>', False),
        ("<p hidden>Quiet</p>", False),
        ('<p style="color:white"><font color="red">Quiet</font></p>', True),
        ('<table bgcolor="navy"><tr><td><font color="white">Quiet</font></table>', True),
        (
            '<div><img src="a.png" style="position:absolute"><p style="color:white">Quiet</div>',
            True,
        ),
        ('<p style="opacity: 0">Quiet</p>', False),
        ('<p style="position:absolute; left:-9999px">Quiet</p>', False),
        ('<div style="background:#000"><p style="color:white">Quiet</p></div>', True),
        ('<link rel="stylesheet" href="a.css"><p style="color:white">Quiet</p>', True),
        ('<div style="font-size:0"><p style="font-size:14px">Quiet</p></div>', True),
    ],
)
def test_in_a_web_page(html, is_seen):
    check(read("a.html", f"<p>Open words.</p>{html}"), is_seen)


@pytest.mark.parametrize(
    ("properties", "is_seen"),
    [
        ('style:color="#ffffff"', False),
        ('style:font-size="1pt"', False),
        ('style:color="#ffffff" style:background-color="#000080"', True),
    ],
)
def test_in_an_open_document(properties, is_seen):
    styles = f'<style:style style:name="q"><style:text-properties {properties}/></style:style>'
    body = '<text:p>Open words. <text:span text:style-name="q">Quiet</text:span></text:p>'

    check(read("a.odt", open_document("text", body, styles)), is_seen)


@pytest.mark.parametrize(
    ("look", "is_seen"), [(r"\cf1", False), (r"\fs2", False), (r"\cf1\highlight2", True)]
)
def test_in_rich_text(look, is_seen):
    colours = r"{\colortbl;\red255\green255\blue255;\red0\green0\blue0;}"

    check(read("a.rtf", rf"{{\rtf1{colours} Open words. {{{look} Quiet}}\par}}"), is_seen)


@pytest.mark.parametrize(
    ("sheet", "is_seen"),
    [
        (".key {display: none}", False),
        ("div.box > p {visibility: hidden}", False),
        ("#a {font: 1px serif}", False),
        (".box {color: snow}", False),
        (".key {color: white} h1 {background: navy}", False),
        (".box {background: #123} .key {color: #112233}", False),
        (".key {color: white !important} #a {color: black}", False),
        ("@import 'https://fonts.example/serif'; .key {color: white}", False),
        ("@media screen {.key {display: none}}", False),
        ("p:nonsense( {", True),
        (".key {color: white} #a {color: black}", True),
        (".box {visibility: hidden} .key {visibility: visible}", True),
        ("html {font-size: 1px} p, h2 {font-size: 16rem}", True),
        (".key {color: white} body {background: navy}", True),
        (".key {color: white} .box {background: url(a.png) white}", True),
        (".key {color: white} .box {background: var(--ground)}", True),
        (".key {color: white} .box::before {background: black}", True),
        (".key {color: white; text-shadow: 0 0 2px black}", True),
        ("@import 'theme.css'; .key {color: white}", True),
        ("@media print {.key {display: none}}", True),
        (".key {color: white} @media (min-width: 9em) {.box {background: navy}}", True),
        (".key {display: none} .key.open {display: block}", True),
        (".key {opacity: 0; animation: appear 1s forwards}", True),
        ("body {display: none}", True),
    ],
)
def test_by_a_web_pages_own_style_sheet(sheet, is_seen):
    body = '<h2>Open words.</h2><div class="box"><p class="key" id="a">Quiet</p></div>'

    check(read("a.html", f"<style>{sheet}</style>{body}"), is_seen)


def test_a_panel_that_a_script_opens_stays():
    page = """<style>.panel {display: none}</style><p onclick="show('two')">Open words.</p>"""

    check(read("a.html", f'{page}<p class="panel" id="two">Quiet</p>'), True)


@pytest.mark.parametrize(
    "notes",
    [
        "::: notes\nQuiet\n:::",
        "- A point\n::: {.notes}\n- Quiet\n:::",
        ":::: speaker-notes ::::\n## Aside\n\n::: tip\nFirst\n:::\n\nQuiet\n::::",
        "A point\n???\nQuiet\n---",
        '<style>aside {display: none}</style>\n\n<aside class="notes">Quiet</aside>',
    ],
)
def test_speaker_notes_in_markdown(notes):
    document = read("a.md", f"# Valves\n\n{notes}\n\nOpen words.\n")
    shown = document.without_speaker_notes()

    assert "Quiet" in document.text
    assert ("Quiet" in shown.text, shown.notes_left_out) == (False, 1)
    assert shown.text.endswith("\n\nOpen words.")


@pytest.mark.parametrize(
    "text", ["::: note\nQuiet\n:::", "```\n::: notes\nQuiet\n:::\n```", "???\nQuiet"]
)
def test_what_only_resembles_speaker_notes(text):
    assert "Quiet" in read("a.md", text).without_speaker_notes().text


@pytest.mark.parametrize(
    ("body", "is_seen"),
    [
        (r"{\cf1 Quiet} {\cf1\highlight2 lit}", False),
        (r"{\cf2\chcbpat2 Quiet}", False),
        (r"{\v Quiet}", False),
        (r"\pard\cbpat2 Band\par\pard\cf1 Quiet", False),
        (r"\pard\cbpat2\plain\cf1 Quiet", True),
        (r"\pard\shading9000\cf1 Quiet", True),
        (r"\trowd\clcbpat2\cellx900\intbl\cf1 Quiet\cell\row\pard", True),
        (r"\trowd\clcbpat2\cellx900\intbl a\cell\row\intbl\cf1 Quiet\cell\row\pard", True),
        (
            r"\trowd\clcbpat2\cellx900\intbl a\cell\row\trowd\cellx900\cf1 Quiet\cell\row\pard",
            False,
        ),
        (r"{\shp}\cf1 Quiet", True),
        (r"{\stylesheet{\s1\cf1 Pale;}}{\xe{\v Index}}Quiet", True),
    ],
)
def test_on_rich_texts_grounds(body, is_seen):
    colours = r"{\colortbl;\red255\green255\blue255;\red0\green0\blue0;}"

    check(read("a.rtf", rf"{{\rtf1{colours} Open words.\par {body}\par}}"), is_seen)


ODF_STYLES = (
    '<style:style style:name="pale"><style:text-properties style:color="#ffffff"/></style:style>'
    '<style:style style:name="big"><style:text-properties style:font-size="20pt"/></style:style>'
)
PALE = '<text:p text:style-name="pale"><text:span text:style-name="big">Quiet</text:span></text:p>'


@pytest.mark.parametrize(("anchor", "is_seen"), [("as-char", False), ("page", True)])
def test_a_white_paragraph_beside_a_picture_in_an_open_document(anchor, is_seen):
    frame = f'<draw:frame text:anchor-type="{anchor}"><draw:image/></draw:frame>'
    body = f"<text:p>Open words.{frame}</text:p>{PALE}"

    check(read("a.odt", open_document("text", body, ODF_STYLES)), is_seen)


def box(content, place=""):
    return f"<draw:frame {place}><draw:text-box>{content}</draw:text-box></draw:frame>"


@pytest.mark.parametrize(
    ("second", "is_seen"),
    [
        (box(PALE), False),
        ("<draw:rect/>" + box(PALE), True),
        (box("<text:p>Quiet</text:p>", 'draw:x="30cm" draw:width="5cm"'), False),
        (box("<text:p>Quiet</text:p>", 'draw:x="-6cm" draw:width="5cm"'), False),
        (box("<text:p>Quiet</text:p>", 'draw:x="27cm" draw:width="5cm"'), True),
    ],
)
def test_on_an_open_documents_slide(second, is_seen):
    first = "<draw:rect/>" + box("<text:p>Open words.</text:p>")
    pages = f"<draw:page>{first}</draw:page><draw:page>{second}</draw:page>"
    size = '<style:page-layout-properties style:page-width="28cm"/>'
    layout = f"<style:page-layout>{size}</style:page-layout><office:master-styles>"
    deck = open_document("presentation", pages, ODF_STYLES)

    check(
        read("a.odp", edited(deck, "styles.xml", b"<office:master-styles>", layout.encode())),
        is_seen,
    )


WHITE_FONT, NAVY = Font(color="FFFFFF"), PatternFill("solid", fgColor="000080")


def in_parts(*parts):
    return CellRichText(*(TextBlock(InlineFont(color=colour), text) for text, colour in parts))


CELLS = {
    "white": ({"font": WHITE_FONT}, False),
    "the theme's white": ({"font": Font(color=Color(theme=0))}, False),
    "tiny": ({"font": Font(size=1)}, False),
    "as its fill": ({"font": Font(color="000080"), "fill": NAVY}, False),
    "by its format": ({"number_format": ";;;"}, False),
    "in part": ({"value": in_parts(("Shut ", "000000"), ("Quiet", "FFFFFF"))}, False),
    "with a colour of its own": (
        {"font": WHITE_FONT, "value": in_parts(("Quiet", "FF0000"))},
        True,
    ),
    "on a dark fill": ({"font": WHITE_FONT, "fill": NAVY}, True),
    "with numbers hidden": ({"number_format": ";;;@"}, True),
}


def rules(**look):
    book = workbook(["Area", "Rule"], ["Open words.", "Quiet"])
    for name, value in look.items():
        setattr(book.active["B2"], name, value)
    return book


@pytest.mark.parametrize("case", CELLS)
def test_in_a_workbook(case):
    look, is_seen = CELLS[case]

    check(read("a.xlsx", saved(rules(**look))), is_seen)


def test_a_white_cell_that_a_table_or_a_rule_may_shade_stays():
    tabled, ruled = rules(font=WHITE_FONT), rules(font=WHITE_FONT)
    tabled.active.add_table(Table(displayName="Rules", ref="A1:B2"))
    ruled.active.conditional_formatting.add("B1:B9", FormulaRule(formula=["TRUE"], fill=NAVY))

    check(read("a.xlsx", saved(tabled)), True)
    check(read("a.xlsx", saved(ruled)), True)


def test_a_merged_white_cell_is_in_none_of_its_rows():
    book = rules(font=WHITE_FONT)
    book.active["A3"] = "Yard"
    book.active.merge_cells("B2:B3")

    check(read("a.xlsx", saved(book)), False)


def test_a_sheet_of_questions_keeps_its_white_key():
    book = workbook(["Question", "A", "B", "Answer"], ["Which is red?", "Venus", "Mars", "B"])
    book.active["D2"].font = WHITE_FONT

    file = read_file(attachment("a.xlsx", saved(book)))

    assert [question.correct for question in file.sheet] == [["Mars"]]
    assert not file.document.notices


@pytest.mark.parametrize(
    ("look", "code", "is_seen"),
    [
        ("font: colour white", None, False),
        ("", ";;;", False),
        ("font: colour white; pattern: pattern solid, fore_colour dark_blue", None, True),
    ],
)
def test_in_an_old_workbook(look, code, is_seen):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Rules")
    sheet.write(0, 0, "Open words.")
    sheet.write(0, 1, "Quiet", xlwt.easyxf(look, code))

    check(read("a.xls", saved(book)), is_seen)


@pytest.mark.parametrize(("shade", "is_seen"), [("transparent", False), ("#000080", True)])
def test_in_an_open_documents_sheet(shade, is_seen):
    look = f'<style:text-properties style:color="#ffffff" style:background-color="{shade}"/>'
    cells = (
        "<table:table-cell><text:p>Open words.</text:p></table:table-cell>"
        '<table:table-cell table:style-name="q"><text:p>Quiet</text:p></table:table-cell>'
    )
    body = f'<table:table table:name="A"><table:table-row>{cells}</table:table-row></table:table>'
    styles = f'<style:style style:name="q">{look}</style:style>'

    check(read("a.ods", open_document("spreadsheet", body, styles)), is_seen)
