"""A file together with all that it holds, so that nothing reads it twice."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from teachers_aid.chat.attachment import Attachment
from teachers_aid.reading.document import Document

if TYPE_CHECKING:
    from teachers_aid.reading.questions import QuestionSheet


@dataclass(frozen=True)
class ReadFile(Attachment):
    """It goes wherever a file does."""

    document: Document = field(repr=False)
    # None for a file that is material to teach from.
    sheet: QuestionSheet | None = field(default=None, repr=False, hash=False)

    @property
    def is_paper(self) -> bool:
        """Its questions were found in a text, and not in a sheet or a bank."""
        return self.sheet is not None and self.document.kind != "sheet"

    def reading(self) -> dict[str, Any]:
        """JSON-safe, and without the file's bytes."""
        sheet = None if self.sheet is None else self.sheet.to_dict()
        return {"document": self.document.to_dict(), "sheet": sheet}

    @classmethod
    def restore(cls, file: Attachment, reading: Mapping[str, Any]) -> ReadFile:
        from teachers_aid.reading.questions import QuestionSheet

        document = Document.from_dict(reading["document"])
        sheet = QuestionSheet.from_dict(reading["sheet"]) if reading["sheet"] else None
        return cls(file.name, file.data, file.mime_type, document, sheet)
