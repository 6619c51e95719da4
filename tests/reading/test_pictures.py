import json
from base64 import b64encode
from io import BytesIO

import docx
import pptx
import pytest
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.util import Inches
from reportlab.lib.utils import ImageReader

from teachers_aid.reading import AttachmentPipeline, Document
from teachers_aid.reading.pictures.conversion import convert
from teachers_aid.reading.pictures.descriptions import real_description
from teachers_aid.reading.pictures.source import Framing
from tests.reading.samples import attachment, edited, pdf, read, saved, texts, write

RED, BLUE = (255, 0, 0), (0, 0, 255)


def flag(size=(200, 100), kind="PNG", **options):
    """Red on the left and blue on the right."""
    image = Image.new("RGB", size, RED)
    image.paste(BLUE, (size[0] // 2, 0, *size))
    image.save(stream := BytesIO(), kind, **options)
    return stream.getvalue()


def opened(picture):
    return Image.open(BytesIO(picture.image.data))


def colours(picture):
    return {colour for _, colour in opened(picture).convert("RGB").getcolors()}


def embedded(data, kind="png"):
    return f"data:image/{kind};base64,{b64encode(data).decode()}"


def handbook(data, caption="The shut-off valve"):
    document = docx.Document()
    document.add_heading("Valves", 1)
    document.add_paragraph("Before.")
    document.add_picture(BytesIO(data), width=Inches(3))
    document.add_paragraph(caption, style="Caption")
    document.sections[0].header.paragraphs[0].add_run().add_picture(BytesIO(flag((90, 90))))
    return saved(document)


def test_a_word_picture_stands_in_its_place_with_its_caption_and_the_header_logo_stays_behind():
    document = read("a.docx", handbook(flag()))

    (picture,) = document.pictures
    link = f"![The shut-off valve](picture:{picture.image.key})"
    assert texts(document) == ["Before.", link, "**The shut-off valve**"]
    assert (picture.caption, str(picture.location)) == ("The shut-off valve", "Valves")
    assert colours(picture) == {RED, BLUE}


def test_a_small_picture_over_every_chapter_is_a_logo():
    document = docx.Document()
    for _ in range(3):
        document.add_picture(BytesIO(flag()), width=Inches(1))
        document.add_paragraph("A chapter.")

    assert read("a.docx", saved(document)).pictures == ()


def test_what_word_crops_away_is_not_in_the_bytes():
    crop = b'<a:srcRect r="50000"/><a:stretch>'
    data = edited(handbook(flag()), "word/document.xml", b"<a:stretch>", crop)

    (picture,) = read("a.docx", data).pictures

    assert (opened(picture).size, colours(picture)) == ((100, 100), {RED})


def test_metadata_and_trailing_bytes_are_stripped_and_pixels_limited():
    exif = Image.Exif()
    exif[0x010F] = "SecretCamera"
    photo = flag((4000, 2000), "JPEG", exif=exif, comment="SecretNote") + b"<script>Secret"

    (picture,) = read("a.docx", handbook(photo)).pictures

    assert b"Secret" not in picture.image.data
    assert (picture.image.mime_type, opened(picture).size) == ("image/jpeg", (1600, 800))


def deck(*builders):
    slides = pptx.Presentation()
    for number, build in enumerate(builders):
        slide = slides.slides.add_slide(slides.slide_layouts[6])
        build(slide.shapes)
        slide.shapes.add_textbox(0, Inches(6), Inches(4), Inches(1)).text = f"Words {number}"
    return read("a.pptx", saved(slides))


def add(shapes, *inches, data=None):
    return shapes.add_picture(BytesIO(data or flag()), *map(Inches, inches))


def test_logos_bullets_and_backgrounds_stay_behind():
    def plain(shapes):
        add(shapes, 0, 0, 10, 7.5, data=flag((99, 77)))
        add(shapes, 9, 0.1, 0.8, 0.8, data=flag((50, 50)))

    def illustrated(shapes):
        plain(shapes)
        add(shapes, 1, 4, 0.2, 0.2, data=flag((9, 9)))
        add(shapes, 3, 2, 4, 2)

    document = deck(plain, illustrated, plain)

    assert [(p.location.slide, p.image.width) for p in document.pictures] == [(2, 200)]
    assert "[Picture" not in document.text


def test_a_slide_hides_what_it_crops_covers_or_leaves_off_its_edge():
    def cropped(shapes):
        add(shapes, 3, 2, 4, 2).crop_right = 0.5

    def covered(shapes):
        add(shapes, 3, 2, 4, 2)
        bar = shapes.add_shape(1, *map(Inches, (5, 2, 2, 2)))
        bar.fill.solid()
        bar.fill.fore_color.rgb = RGBColor(*RED)

    document = deck(cropped, covered, lambda shapes: add(shapes, 8, 2, 4, 2))

    assert [colours(picture) for picture in document.pictures] == [{RED}] * 3


def test_a_turned_picture_is_turned():
    (picture,) = deck(lambda shapes: setattr(add(shapes, 3, 2, 4, 2), "rotation", 90)).pictures

    assert opened(picture).size == (100, 200)
    assert opened(picture).convert("RGB").getpixel((50, 10)) == RED


def test_a_pdf_picture_is_cut_by_its_clipping_path_and_has_its_caption():
    def page(canvas):
        canvas.drawImage(ImageReader(BytesIO(flag((60, 60)))), 500, 790, 40, 40)
        write(canvas, [(700, "Before."), (480, f"Figure {canvas.getPageNumber()}: The valve")])
        path = canvas.beginPath()
        path.rect(60, 500, 90, 100)
        canvas.clipPath(path, stroke=0)
        canvas.drawImage(ImageReader(BytesIO(flag())), 60, 500, 200, 100)

    first, second = read("a.pdf", pdf(page, page)).pictures

    assert (first.description, second.caption) == ("Figure 1: The valve", "Figure 2: The valve")
    assert (opened(first).size, colours(first)) == ((90, 100), {RED})


def test_markdown_and_html_give_the_pictures_that_they_embed():
    page = f'<figure><img src="{embedded(flag())}"><figcaption>The flag</figcaption></figure>'
    markdown = (
        f"![A | *flag* [2]]({embedded(flag(kind='GIF'), 'gif')})\n\n![Far](https://a.example/b.png)"
    )

    (figure,) = read("a.html", page).pictures
    document = read("a.md", markdown)

    assert (figure.description, colours(figure)) == ("The flag", {RED, BLUE})
    (image,) = document.images.values()
    assert texts(document) == [f"![A \\| flag (2)](picture:{image.key})", "[Picture: Far]"]
    assert image.mime_type == "image/png"


@pytest.mark.parametrize(
    ("data", "kind", "reason"),
    [
        (b"<svg onload='alert(1)'/>", "svg+xml", "cannot be converted"),
        (flag()[:80], "png", "damaged"),
        (None, "png", "too many pixels"),
    ],
    ids=["svg", "cut off", "vast"],
)
def test_what_cannot_be_converted_stays_a_listed_placeholder(data, kind, reason):
    if data is None:
        Image.new("1", (8000, 8000)).save(stream := BytesIO(), "PNG")
        data = stream.getvalue()

    document = read("a.md", f"![The plan]({embedded(data, kind)})")

    assert (document.text, document.images) == ("[Picture: The plan]", {})
    assert reason in document.pictures[0].reason


@pytest.mark.parametrize(
    ("stated", "real"),
    [
        ("/Users/ada/Dropbox/My files/valve 1.jpg", ""),
        ("Macintosh HD:Users:ada:Desktop:valve", ""),
        ("https://example.org/a?b", ""),
        ("IMG_0042.JPG", ""),
        ("Picture 3", ""),
        (r"The valve C:\Users\ada\valve.png as fitted", "The valve as fitted"),
        ("A red valve\n\nDescription automatically generated", "A red valve"),
        ("Flow in l/min, and/or pressure", "Flow in l/min, and/or pressure"),
    ],
)
def test_a_description_is_never_a_path(stated, real):
    assert real_description(stated) == real


def test_pictures_survive_json_with_their_bytes_stored_once():
    document = read("a.md", f"![One]({embedded(flag())})\n\n![Two]({embedded(flag())})")

    stored = json.loads(json.dumps(document.to_dict()))

    assert Document.from_dict(stored) == document
    assert (len(document.pictures), len(stored["images"])) == (2, 1)


def test_a_document_that_was_stored_without_images_opens():
    at = {"headings": [], "page": 1, "slide": None, "sheet": None, "row": None}
    passage = {"text": "[Picture: Map]", "location": at, "kind": "picture"}
    section = {"heading": "", "level": 0, "location": at, "passages": [passage]}
    stored = {"name": "a.pdf", "sections": [section], "kind": "text", "title": "", "notices": []}

    document = Document.from_dict(stored | {"pictures": [{"description": "Map", "location": at}]})

    assert (document.text, document.pictures[0].markdown) == ("[Picture: Map]",) * 2


def test_a_chat_gets_a_pictures_link_and_none_of_its_bytes():
    prepared = AttachmentPipeline().prepare(attachment("a.md", f"![Map]({embedded(flag())})"))

    assert prepared.text == f"![Map](picture:{prepared.document.pictures[0].image.key})"


def test_a_figure_leaves_the_paragraph_that_flows_around_it_and_joins_its_caption():
    document = docx.Document()
    paragraph = document.add_paragraph()
    paragraph.add_run().add_picture(BytesIO(flag()), width=Inches(3))
    paragraph.add_run("Words flow around it.")
    for text in ("More words.", "Figure 1 The valve", "Last words."):
        document.add_paragraph(text)

    found = read("a.docx", saved(document))

    [picture] = found.pictures
    assert picture.description == "Figure 1 The valve"
    assert texts(found)[:4] == [
        "Words flow around it.",
        "More words.",
        picture.markdown,
        picture.caption,
    ]


def test_figures_side_by_side_each_get_their_own_caption():
    document = docx.Document()
    for width in (200, 210):
        document.add_picture(BytesIO(flag((width, 100))))
    document.add_paragraph("Figure 1: Open Figure 2: Shut, unlike Figure 1")

    found = read("a.docx", saved(document))

    assert (
        [each.caption for each in found.pictures]
        == texts(found)[1::2]
        == ["Figure 1: Open", "Figure 2: Shut, unlike Figure 1"]
    )


def test_a_symbol_stays_small_and_in_its_sentence():
    document = docx.Document()
    document.add_paragraph("Press ").add_run().add_picture(
        BytesIO(flag((900, 900))), width=Inches(0.25)
    )

    found = read("a.docx", saved(document))

    assert (found.pictures[0].image.width, len(texts(found))) == (36, 1)


def test_a_photo_that_we_wrote_keeps_its_key_when_it_is_read_again():
    noise = Image.effect_noise((300, 200), 60).convert("RGB")
    noise.save(stream := BytesIO(), "JPEG", comment="Taken at home")

    first = convert(stream.getvalue(), Framing())

    assert b"Taken at home" not in first.data
    assert convert(first.data, Framing()) == first
    assert convert(first.data, Framing(mirrored=True)) != first
