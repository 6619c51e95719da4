"""Teachers' files as documents. A format's library is imported when that format is first read."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from teachers_aid.reading.contents import ReadFile
from teachers_aid.reading.document import Document, Location, Passage, Picture, Section
from teachers_aid.reading.pipeline import AttachmentPipeline, PreparedAttachment, read_file

if TYPE_CHECKING:
    from teachers_aid.reading.builder import DocumentBuilder
    from teachers_aid.reading.questions import read_questions

__all__ = [
    "AttachmentPipeline",
    "Document",
    "DocumentBuilder",
    "Location",
    "Passage",
    "Picture",
    "PreparedAttachment",
    "ReadFile",
    "Section",
    "read_file",
    "read_questions",
]
# Imported on first use: few files need the one, and only a reader needs the other.
_LATE = {"read_questions": "questions", "DocumentBuilder": "builder"}


def __getattr__(name: str) -> Any:
    if name not in _LATE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LATE[name]}"), name)
