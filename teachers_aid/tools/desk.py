"""What the tools of one conversation share."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from teachers_aid.reading import Document, Passage
from teachers_aid.reading.questions import QuestionSheet
from teachers_aid.tools.citing import Sources
from teachers_aid.validation import PlanBuilder


@dataclass
class Desk:
    builder: PlanBuilder
    documents: list[Document] = field(default_factory=list)
    # Those that the model was sent only the start of.
    long_documents: list[Document] = field(default_factory=list)
    sheets: list[QuestionSheet] = field(default_factory=list)
    # Sentences for the teacher, such as what was cut short.
    notices: list[str] = field(default_factory=list)

    @cached_property
    def sources(self) -> Sources:
        passages: list[tuple[str, Passage]] = [
            (document.name, passage)
            for document in self.documents
            for passage in document.passages()
        ]
        return Sources(passages)
