from io import BytesIO

import pptx
import pytest
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.util import Inches, Pt

from teachers_aid.reading.visibility import NOTICE
from tests.reading.ooxml_files import cell, p, row, run, style, table, word
from tests.reading.samples import open_document, pdf, picture, png, read, saved, scanned, write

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


PDF = {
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
