"""From a teacher's file to a Document, or to what a model is sent."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from hashlib import sha256
from os import PathLike
from typing import Any, Protocol, runtime_checkable

from teachers_aid.chat.attachment import Attachment, check_size, upload_limits
from teachers_aid.chat.framing import truncate
from teachers_aid.errors import ReadError
from teachers_aid.reading import extraction, refusals
from teachers_aid.reading.contents import ReadFile
from teachers_aid.reading.document import MAX_CHARACTERS, Document
from teachers_aid.reading.isolation import isolated
from teachers_aid.storable import UNFIT, storable_json
from teachers_aid.translation import gettext as _

File = Attachment | str | PathLike[str]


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
        if isinstance(file, ReadFile):
            return file.document
        extractor = _extractor_for(file)
        document = extractor.extract(file) if extractor else isolated(extraction.extract, file)
        return _checked(document, file)

    def as_native(self, file: File) -> Attachment | None:
        """The file under its true type, if that is one of the native ones."""
        file, accepted = admit(file), self.native_mime_types
        if accepted and file.data and (kind := isolated(extraction.native_type, file, accepted)):
            return Attachment(file.name, file.data, kind)
        return None

    def prepare(self, file: File, *, notes: bool = False) -> PreparedAttachment:
        file = admit(file)
        if native := self.as_native(file):
            return PreparedAttachment(file.name, native)
        document = self.read(file)
        document = document if notes else document.without_speaker_notes()
        limit = upload_limits().MAX_TEXT_CHARS
        truncated = len(document.text) > limit
        notices = tuple(map(_, document.notices))
        if truncated:
            notices += (
                _(
                    "%(name)s is too long: the model saw only the first %(limit)s of its "
                    "%(count)s characters."
                )
                % {"name": file.name, "limit": f"{limit:,}", "count": f"{len(document.text):,}"},
            )
        text = truncate(document.text, limit, "Tell the teacher that you saw only the start.")
        return PreparedAttachment(file.name, None, document, text, truncated, notices)


def read_file(file: File, columns: Any = None) -> ReadFile:
    """The file with its document and, if it is a sheet of questions, with those too."""
    file = admit(file)
    if isinstance(file, ReadFile) and columns is None:
        return file
    extractor = _extractor_for(file)
    document, sheet = isolated(extraction.extract_all, file, columns, extractor is None)
    if document is None:
        assert extractor
        document = extractor.extract(file)
    return ReadFile(file.name, file.data, file.mime_type, _checked(document, file), sheet)


def admit(file: File) -> Attachment:
    """The file in memory, unless it is missing, empty or too large."""
    if isinstance(file, ReadFile):
        return file
    if not isinstance(file, Attachment):
        file = Attachment.from_path(file)
    check_size(file.name, len(file.data))
    if not file.data:
        raise ReadError(
            _("%(name)s is empty; check that it was saved, and send it again.")
            % {"name": file.name}
        )
    return Attachment.from_bytes(file.data, file.name, file.mime_type)


def load_extractors() -> list[Extractor]:
    from teachers_aid import conf  # The child process imports this module, and needs no settings.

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


def _extractor_for(file: Attachment) -> Extractor | None:
    return next((extractor for extractor in load_extractors() if extractor.accepts(file)), None)


def _checked(document: Document, file: Attachment) -> Document:
    document = replace(document, file_digest=sha256(file.data).hexdigest())
    if len(document.text) > MAX_CHARACTERS:
        raise refusals.too_large(
            file.name, _("%(limit)s characters") % {"limit": f"{MAX_CHARACTERS:,}"}
        )
    pictures = (picture.description for picture in document.pictures)
    texts = (document.text, document.name, document.title, *document.notices, *pictures)
    if any(UNFIT.search(text) for text in texts):
        document = Document.from_dict(storable_json(document.to_dict()))
    if not document.text.strip():
        cause = " ".join(map(_, document.notices)) or _("Check that it is the right file.")
        raise ReadError(
            _("%(name)s is empty: it has no text to read. %(cause)s")
            % {"name": file.name, "cause": cause}
        )
    return document
