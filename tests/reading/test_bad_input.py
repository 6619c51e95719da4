import zipfile
import zlib
from io import BytesIO

import docx
import pptx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teachers_aid.errors import ReadError
from teachers_aid.reading import archive
from teachers_aid.reading.pdf import pages
from tests.reading.samples import (
    edited,
    open_document,
    pdf,
    read,
    refusal,
    saved,
    workbook,
    zipped,
)


def word():
    document = docx.Document()
    document.add_paragraph("Hello")
    return saved(document)


def slides():
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Hello"
    return saved(deck)


CELL = "<table:table-cell><text:p>Hello</text:p></table:table-cell>"
BOX = "<draw:frame><draw:text-box><text:p>Hello</text:p></draw:text-box></draw:frame>"
# By name: the file, its main part, and a closing tag in that part.
ARCHIVES = {
    "a.docx": (word(), "word/document.xml", b"</w:body>"),
    "a.pptx": (slides(), "ppt/slides/slide1.xml", b"</p:spTree>"),
    "a.xlsx": (saved(workbook(["Hello"])), "xl/worksheets/sheet1.xml", b"</sheetData>"),
    **{
        name: (open_document(kind, body), "content.xml", b"</office:body>")
        for name, kind, body in (
            ("a.odt", "text", "<text:p>Hello</text:p>"),
            ("a.odp", "presentation", f"<draw:page>{BOX}</draw:page>"),
            (
                "a.ods",
                "spreadsheet",
                f"<table:table><table:table-row>{CELL}</table:table-row></table:table>",
            ),
        )
    },
}
FILES = {name: data for name, (data, _, _) in ARCHIVES.items()} | {
    "a.pdf": pdf([(700, "Hello")]),
    "a.rtf": rb"{\rtf1\ansi {\b Hello} there\par}",
}


def with_inserted(name, xml):
    data, part, closing = ARCHIVES[name]
    return edited(data, part, closing, xml + closing)


@pytest.mark.parametrize("name", [*FILES, "a.txt", "a.csv"])
def test_an_empty_file_is_refused(name):
    assert "is empty" in refusal(name, b"")


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.md", "a.html"])
def test_a_file_of_white_space_is_refused(name):
    assert "no text" in refusal(name, " \n\n")


@pytest.mark.parametrize("name", FILES)
def test_a_cut_off_file_is_refused(name):
    assert "Hello" in read(name, FILES[name]).text
    assert "cut off" in refusal(name, FILES[name][: len(FILES[name]) * 2 // 3])


@pytest.mark.parametrize("name", [*FILES, "a.txt", "a.csv"])
def test_noise_under_a_known_name_is_refused(name):
    assert "that its name says" in refusal(name, bytes(range(256)) * 4)


def test_a_password_is_named_as_the_cause():
    container = b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le")
    manifest = "<manifest><encryption-data/></manifest>"
    odt = {"mimetype": "application/vnd.oasis.opendocument.text", "META-INF/manifest.xml": manifest}

    assert "password" in refusal("a.docx", container)
    assert "password" in refusal("a.odt", zipped(odt))
    assert "password" in refusal("a.pdf", pdf([(700, "Hello")], encrypt="word"))


@pytest.mark.parametrize("name", ARCHIVES)
@pytest.mark.usefixtures("in_this_process")
def test_an_archive_that_unpacks_past_the_limit_is_refused(name, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 2**21)

    assert "limit of 2 MB" in refusal(name, with_inserted(name, b" " * 2**21))


@pytest.mark.parametrize("name", ARCHIVES)
@pytest.mark.usefixtures("in_this_process")
def test_an_archive_of_too_many_tags_is_refused(name, monkeypatch):
    monkeypatch.setattr(archive, "MAX_TAGS", 50_000)
    monkeypatch.setattr(archive, "MAX_SHEET_TAGS", 50_000)

    assert "50,000 XML tags" in refusal(name, with_inserted(name, b"<a/>" * 50_000))


@pytest.mark.parametrize("name", ARCHIVES)
def test_deeply_nested_xml_is_refused(name):
    assert "nested too deeply" in refusal(name, with_inserted(name, b"<a>" * 300 + b"</a>" * 300))


def test_a_part_that_understates_its_size_is_refused():
    stream = BytesIO(word())
    with zipfile.ZipFile(stream, "a", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/extra.xml", b"<a/>" + b" " * 100_000)
        part = package.getinfo("word/extra.xml")
        part.file_size, part.CRC = 4, zlib.crc32(b"<a/>")

    assert "damaged" in refusal("a.docx", stream.getvalue())


@pytest.mark.usefixtures("in_this_process")
def test_a_pdf_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(pages, "MAX_STREAM_BYTES", 2**20)
    stream = b"9 0 obj <</Filter /FlateDecode>> stream\n" + zlib.compress(b"q Q " * 2**19)

    assert "limit of 1 MB" in refusal("a.pdf", FILES["a.pdf"] + stream)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", ">" * 500 + " deep"),
        ("a.html", "<div>" * 500 + "deep"),
        ("a.rtf", r"{\rtf1 " + "{" * 500 + "deep" + "}" * 501),
    ],
    ids=["md", "html", "rtf"],
)
def test_deeply_nested_markup_is_refused_rather_than_dropped(name, content):
    assert "nested too deeply" in refusal(name, content)


def test_a_small_sheet_that_stands_for_a_vast_one_is_refused():
    row = f'<table:table-row table:number-rows-repeated="9999999">{CELL}</table:table-row>'
    vast = open_document("spreadsheet", f"<table:table>{row}</table:table>")

    assert "5,000,000 cells" in refusal("a.ods", vast)


@pytest.mark.parametrize("name", ["a.xlsx", "a.odt", "a.ods"])
def test_an_external_entity_opens_no_file(name, tmp_path):
    (private := tmp_path / "private.txt").write_text("PRIVATE")
    data, part, _ = ARCHIVES[name]
    if name == "a.xlsx" and b"Hello" not in zipfile.ZipFile(BytesIO(data)).read(part):
        part = "xl/sharedStrings.xml"
    root = zipfile.ZipFile(BytesIO(data)).read(part).split(b"?>")[-1].lstrip()[:8]
    doctype = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{private.as_uri()}">]>'.encode()
    data = edited(edited(data, part, root, doctype + root), part, b"Hello", b"Hello&e;")

    text = read(name, data).text

    assert "Hello" in text
    assert "PRIVATE" not in text


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from(["a.pdf", "a.rtf", "a.xlsx", "a.ods", "a.odt"]),
    st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 255)), max_size=4),
)
def test_a_corrupted_file_gives_storable_text_or_a_refusal(name, changes):
    data = bytearray(FILES[name])
    for position, byte in changes:
        data[position % len(data)] = byte

    assert_storable_or_refused(name, bytes(data))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from(["a.txt", "a.md", "a.csv", "a.html"]), st.binary() | st.text().map(str.encode)
)
def test_any_bytes_as_text_give_storable_text_or_a_refusal(name, data):
    assert_storable_or_refused(name, b"Some words to begin with, and then: " + data)


def assert_storable_or_refused(name, data):
    try:
        text = read(name, data).text
    except ReadError as error:
        text = str(error)
        assert text.startswith(name)
    assert b"\0" not in text.encode()
