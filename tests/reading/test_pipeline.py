import subprocess
import sys

import docx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from teachers_aid.chat import Attachment
from teachers_aid.conf import SettingsError
from teachers_aid.errors import ReadError
from teachers_aid.reading import AttachmentPipeline, DocumentBuilder
from teachers_aid.reading.pipeline import load_extractors
from tests.reading.samples import attachment, pdf, png, read, refusal, saved, scanned, workbook

NATIVE = AttachmentPipeline(["application/pdf", "image/png"])
HANDBOOK = pdf([(700, "Keep the fire doors shut.")])


class Shouter:
    def accepts(self, file):
        return file.extension in ("txt", "shout")

    def extract(self, file):
        builder = DocumentBuilder(file.name)
        builder.heading("Half \ud83d a pair", 1)
        builder.add(file.data.decode().upper())
        return builder.build()


def test_a_type_that_the_driver_reads_goes_as_bytes():
    prepared = NATIVE.prepare(attachment("rules.pdf", HANDBOOK))

    assert prepared.native == Attachment("rules.pdf", HANDBOOK, "application/pdf")
    assert (prepared.document, prepared.text) == (None, "")


def test_any_other_type_goes_as_text():
    prepared = AttachmentPipeline().prepare(attachment("rules.pdf", HANDBOOK))

    assert (prepared.native, prepared.truncated) == (None, False)
    assert prepared.text == prepared.document.text == "Keep the fire doors shut."


def test_the_content_decides_what_goes_natively():
    assert NATIVE.prepare(attachment("photo.jpg", png())).native.mime_type == "image/png"
    assert NATIVE.prepare(attachment("marks.pdf", saved(workbook(["a", 1])))).native is None


def test_a_scan_goes_natively_or_is_refused_as_a_scan():
    assert NATIVE.prepare(attachment("copy.pdf", pdf(scanned))).native
    assert "is a scan" in refusal("copy.pdf", pdf(scanned))


def test_a_locked_pdf_is_refused_before_it_reaches_a_provider():
    with pytest.raises(ReadError, match=r"rules\.pdf is password-protected"):
        NATIVE.prepare(attachment("rules.pdf", pdf([(700, "Secret")], encrypt="word")))


def test_long_text_is_cut_for_the_model_and_both_are_told(uploads):
    uploads(MAX_TEXT_CHARS=20)
    file = attachment("long.md", "word " * 99 + "last")

    prepared = AttachmentPipeline().prepare(file)

    assert prepared.truncated
    assert prepared.text.startswith("word word word word \n[TRUNCATED: 479 of 499 characters")
    assert "only the first 20 of its 499 characters" in prepared.notices[0]
    assert AttachmentPipeline().read(file).text.endswith("last")


@pytest.mark.parametrize("stated", [None, "", "application/octet-stream", "Application/ZIP; x=1"])
def test_the_extension_stands_in_for_a_useless_type(stated):
    assert Attachment.from_bytes(b"x", "Plan.DOCX", stated).mime_type.endswith("document")


def test_a_csv_file_is_read_whatever_type_the_browser_states():
    file = Attachment.from_bytes(b"a,b\n1,2\n", "marks.csv", "application/vnd.ms-excel")

    assert AttachmentPipeline().read(file).text.endswith("| 1 | 2 |")


def test_an_upload_that_a_validator_has_read_is_still_whole():
    upload = SimpleUploadedFile("notes.txt", b"All of it.")
    upload.read(4)

    assert Attachment.from_upload(upload).data == b"All of it."


def test_a_file_over_the_limit_is_refused_however_it_arrives(uploads, tmp_path):
    uploads(MAX_BYTES=10)
    (path := tmp_path / "big.txt").write_bytes(b"x" * 11)
    upload = SimpleUploadedFile("big.txt", b"x" * 11)

    for arrive in (
        lambda: Attachment.from_path(path),
        lambda: Attachment.from_upload(upload),
        lambda: read("big.txt", b"x" * 11),
    ):
        with pytest.raises(ReadError, match=r"big\.txt is larger than the limit of 10 bytes"):
            arrive()
    assert upload.tell() == 0
    assert read("fits.txt", b"x" * 10).text == "x" * 10


def test_a_missing_path_or_a_folder_is_a_read_error(tmp_path):
    with pytest.raises(ReadError, match=r"gone\.docx cannot be opened: No such file"):
        AttachmentPipeline().read(tmp_path / "gone.docx")
    with pytest.raises(ReadError, match="cannot be opened"):
        AttachmentPipeline().read(str(tmp_path))


def test_unsupported_files_are_told_what_to_do():
    assert "save it as Word" in refusal("talk.mp3", b"ID3\x03\0\0\0\0\0\0\x01\x02")
    assert "OCR" in refusal("board.png", png())


def test_a_misnamed_file_is_read_as_what_it_is():
    document = docx.Document()
    document.add_paragraph("Wash your hands.")

    assert read("rules.pdf", saved(document)).text == "Wash your hands."
    assert read("rules", HANDBOOK).text == "Keep the fire doors shut."
    assert read("rules.doc", r"{\rtf1 Be kind.\par}").text == "Be kind."
    assert read("rules.doc", "<html><body><h1>Rules</h1></body></html>").text == "# Rules"
    assert read("export.xls", "a\tb\n1\t2\n").text.endswith("| 1 | 2 |")


def test_a_hosts_extractor_is_tried_first_and_its_text_is_made_storable(uploads):
    uploads(EXTRACTORS=[f"{__name__}.Shouter"])

    assert read("a.txt", "qu\0iet").text == "# Half  a pair\n\nQUIET"
    assert read("a.shout", "new").sections[0].location.headings == ("Half  a pair",)
    assert read("a.md", "quiet").text == "quiet"


@pytest.mark.parametrize("path", ["nowhere.Reader", "json.loads", "zipfile.ZipFile"])
def test_a_wrong_extractor_is_a_settings_error(uploads, path):
    uploads(EXTRACTORS=[path])

    with pytest.raises(SettingsError, match=path):
        load_extractors()


def test_importing_the_package_imports_no_document_library():
    program = "import sys, teachers_aid.reading.questions; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()

    libraries = {"anydoc", "chardet", "lxml", "markdown_it", "office_oxide", "pypdfium2", "xlrd"}
    assert "teachers_aid.reading.pipeline" in loaded
    assert not libraries.intersection(loaded)
