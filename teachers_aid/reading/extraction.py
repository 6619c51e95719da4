"""The built-in readers, by format. All of this runs in the child process."""

from __future__ import annotations

from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

from teachers_aid.chat.attachment import Attachment, mime_type_of
from teachers_aid.errors import ReadError
from teachers_aid.reading import formats, refusals
from teachers_aid.reading.document import Document
from teachers_aid.reading.paper_signs import could_be_a_paper

if TYPE_CHECKING:
    from teachers_aid.reading.questions import QuestionSheet

# By name, so that a format's library is imported only when such a file arrives.
_READERS = {
    "docx": "ooxml.word.read_word",
    "pptx": "ooxml.slides.read_slides",
    "pdf": "pdf.reader.read_pdf",
    "md": "markdown.read_markdown",
    "txt": "plain.read_plain_text",
    "html": "html.read_html",
    **dict.fromkeys(formats.SHEETS, "sheets.tables.read_sheets"),
    "doc": "converted.old_office.read_doc",
    "ppt": "converted.old_office.read_ppt",
    "odt": "converted.odf.read_odt",
    "odp": "converted.odf.read_odp",
    "rtf": "converted.rtf.read_rtf",
}
_SCANS = ("png", "jpeg", "tiff")


def extract(file: Attachment) -> Document:
    with refusals.explaining(file.name):
        kind = formats.identify(file)
        if kind in _SCANS and (scan := _as_pdf(file)):
            file, kind = scan, "pdf"
        if kind in formats.BANKS:
            from teachers_aid.reading.questions import banks

            return banks.as_document(banks.read_bank(file, kind))
        if kind not in _READERS:
            raise formats.unsupported(file, kind)
        if kind in ("docx", "pptx", "odt", "odp"):
            from teachers_aid.reading.archive import MAX_TAGS, Archive

            if kind in ("odt", "odp"):
                Archive(file).check_parts()
            else:  # Our own parser refuses a part that nests too deeply.
                Archive(file).check_tags(MAX_TAGS)
        module, _, reader = _READERS[kind].rpartition(".")
        document: Document = getattr(import_module(f"{__package__}.{module}"), reader)(file)
        return document


def _as_pdf(picture: Attachment) -> Attachment | None:
    """A scanner or a phone also gives pictures. Only OCR could read one."""
    from teachers_aid.reading.pdf import ocr

    return replace(picture, data=ocr.as_pdf(picture)) if ocr.is_installed() else None


def extract_all(
    file: Attachment, columns: Any, wants_document: bool
) -> tuple[Document | None, QuestionSheet | None]:
    try:
        with refusals.explaining(file.name):
            kind = formats.identify(file)
    except ReadError:
        kind = ""  # A host's extractor may know what it is.
    if kind in formats.BANKS and wants_document:
        from teachers_aid.reading.questions import banks

        with refusals.explaining(file.name):
            bank = banks.read_bank(file, kind)
            return banks.as_document(bank), bank
    if kind not in formats.SHEETS:
        if not wants_document:
            return None, None
        document = extract(file)
        return document, _paper(file, kind, document, columns)
    from teachers_aid.reading.grids import read_workbook
    from teachers_aid.reading.questions import find_questions
    from teachers_aid.reading.sheets.tables import as_document

    workbook = read_workbook(file)
    sheet = find_questions(workbook, columns)
    asking = {grid.name for grid in workbook.grids if sheet and grid.name not in sheet.other_sheets}
    with refusals.explaining(file.name):
        return as_document(workbook, asking) if wants_document else None, sheet


def _paper(file: Attachment, kind: str, document: Document, columns: Any) -> QuestionSheet | None:
    if not could_be_a_paper(document):
        return None
    from teachers_aid.reading.questions.mapping import ColumnMap
    from teachers_aid.reading.questions.papers.reader import read_paper

    if any(given.text and given.file == file.name for given in ColumnMap.all_in(columns)):
        return None
    with refusals.explaining(file.name):
        return read_paper(file, kind, document, on_purpose=False)


def native_type(file: Attachment, accepted: frozenset[str]) -> str:
    """The file's true type if it is among those accepted, and otherwise nothing."""
    with refusals.explaining(file.name):
        kind = formats.identify(file)
        mime_type = mime_type_of(f"file.{kind}") if kind else file.mime_type
        misnamed = not kind and mime_type == "application/pdf"
        if mime_type not in accepted or misnamed:
            return ""
        if kind == "pdf":
            from teachers_aid.reading.pdf.pages import check_opens

            # A provider's own error would name neither the file nor the cause.
            check_opens(file)
    return mime_type
