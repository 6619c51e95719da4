"""From a teacher's file to a Document, or to what a model is sent."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from os import PathLike
from typing import Protocol, runtime_checkable

from django.utils.module_loading import import_string

from teachers_aid import conf
from teachers_aid.chat.attachment import Attachment, check_size, mime_type_of
from teachers_aid.chat.framing import truncate
from teachers_aid.errors import ReadError
from teachers_aid.reading import formats, refusals
from teachers_aid.reading.document import Document
from teachers_aid.storable import UNFIT, storable_json

File = Attachment | str | PathLike[str]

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


@runtime_checkable
class Extractor(Protocol):
    """A host's own reader, named in UPLOADS["EXTRACTORS"]. It refuses a file with ReadError."""

    def accepts(self, file: Attachment) -> bool: ...

    def extract(self, file: Attachment) -> Document: ...


@dataclass(frozen=True)
class PreparedAttachment:
    """A file ready for a model: either `native` bytes, or the `text` of its `document`."""

    name: str
    native: Attachment | None = None
    document: Document | None = None
    text: str = ""
    truncated: bool = False
    # Sentences for the teacher about what the model will not see.
    notices: tuple[str, ...] = ()


class AttachmentPipeline:
    def __init__(self, native_mime_types: Iterable[str] = ()) -> None:
        self.native_mime_types = frozenset(native_mime_types)

    def read(self, file: File | Document) -> Document:
        """The whole file, never truncated. One that is already read is given back."""
        if isinstance(file, Document):
            return file
        file = admit(file)
        extractor = next((item for item in load_extractors() if item.accepts(file)), None)
        document = _storable(extractor.extract(file) if extractor else _extract(file))
        if not document.text.strip():
            cause = " ".join(document.notices) or "Check that it is the right file."
            raise ReadError(f"{file.name} is empty: it has no text to read. {cause}")
        return document

    def prepare(self, file: File) -> PreparedAttachment:
        file = admit(file)
        if self.native_mime_types and (native := self._as_native(file)):
            return PreparedAttachment(file.name, native=native)
        document = self.read(file)
        limit = conf.get_config().UPLOADS.MAX_TEXT_CHARS
        truncated = len(document.text) > limit
        notices = document.notices
        if truncated:
            notices += (
                f"{file.name} is too long: the model saw only the first {limit:,} of its "
                f"{len(document.text):,} characters.",
            )
        text = truncate(document.text, limit, "Tell the teacher that you saw only the start.")
        return PreparedAttachment(file.name, None, document, text, truncated, notices)

    def _as_native(self, file: Attachment) -> Attachment | None:
        with refusals.explaining(file.name):
            kind = formats.identify(file)
            mime_type = mime_type_of(f"file.{kind}") if kind else file.mime_type
            misnamed = not kind and mime_type == "application/pdf"
            if mime_type not in self.native_mime_types or misnamed:
                return None
            if kind == "pdf":
                from teachers_aid.reading.pdf.pages import check_opens

                # A provider's own error would name neither the file nor the cause.
                check_opens(file)
        return replace(file, mime_type=mime_type)


def admit(file: File) -> Attachment:
    """The file in memory, unless it is missing, empty or too large."""
    if not isinstance(file, Attachment):
        file = Attachment.from_path(file)
    check_size(file.name, len(file.data))
    if not file.data:
        raise ReadError(f"{file.name} is empty; check that it was saved, and send it again.")
    return Attachment.from_bytes(file.data, file.name, file.mime_type)


def load_extractors() -> list[Extractor]:
    setting = "TEACHERS_AID['UPLOADS']['EXTRACTORS']"
    extractors = []
    for path in conf.get_config().UPLOADS.EXTRACTORS:
        found = conf.load(path, setting)
        fault = (
            f"{setting} names {path!r}, which is not an extractor.",
            "Name a class that takes no arguments and has accepts(file) and extract(file).",
        )
        try:
            extractor = found() if isinstance(found, type) else found
        except TypeError as error:
            raise conf.SettingsError([fault]) from error
        if not isinstance(extractor, Extractor):
            raise conf.SettingsError([fault])
        extractors.append(extractor)
    return extractors


def _extract(file: Attachment) -> Document:
    with refusals.explaining(file.name):
        kind = formats.identify(file)
        if kind not in _READERS:
            raise formats.unsupported(file, kind)
        if kind in ("docx", "pptx", "odt", "odp"):
            from teachers_aid.reading.archive import Archive

            Archive(file).check_parts()
        document: Document = import_string(f"{__package__}.{_READERS[kind]}")(file)
        return document


def _storable(document: Document) -> Document:
    pictures = (picture.description for picture in document.pictures)
    texts = (document.text, document.name, document.title, *document.notices, *pictures)
    if any(UNFIT.search(text) for text in texts):
        return Document.from_dict(storable_json(document.to_dict()))
    return document
