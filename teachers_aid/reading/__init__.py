"""Teachers' files as documents. A format's library is imported when that format is first read."""

from typing import Any

from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.document import Document, Location, Passage, Picture, Section
from teachers_aid.reading.pipeline import AttachmentPipeline, PreparedAttachment

__all__ = [
    "AttachmentPipeline",
    "Document",
    "DocumentBuilder",
    "Location",
    "Passage",
    "Picture",
    "PreparedAttachment",
    "Section",
    "read_questions",
]


def __getattr__(name: str) -> Any:
    if name == "read_questions":
        from teachers_aid.reading.questions import read_questions

        return read_questions
    raise AttributeError(name)
