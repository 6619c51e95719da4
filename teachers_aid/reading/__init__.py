"""Teachers' files as documents. A format's library is imported when that format is first read."""

from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.document import Document, Location, Passage, Picture, Section
from teachers_aid.reading.pipeline import AttachmentPipeline, PreparedAttachment
from teachers_aid.reading.questions import read_questions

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
