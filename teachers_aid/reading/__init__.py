"""Teachers' files as documents. A format's library is imported when that format is first read."""

from typing import TYPE_CHECKING, Any

from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.contents import ReadFile
from teachers_aid.reading.document import Document, Location, Passage, Picture, Section
from teachers_aid.reading.pipeline import AttachmentPipeline, PreparedAttachment, read_file

if TYPE_CHECKING:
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


def __getattr__(name: str) -> Any:
    # Late, so that the child process starts quickly for every other kind of file.
    if name != "read_questions":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from teachers_aid.reading.questions import read_questions

    return read_questions
