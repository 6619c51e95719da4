"""The text that a proposal's items were written from."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from teachers_aid.agent.drafting.rewrite import Origin
from teachers_aid.models import Proposal, ProposalSource
from teachers_aid.models.workspace import Upload
from teachers_aid.outline import Outline
from teachers_aid.plan import ChangeOperation, Citation, SourceRecord
from teachers_aid.reading import Document, Passage
from teachers_aid.reading.document import join_passages

_ORIGIN_CHARS = 3_000


@dataclass(frozen=True)
class Context:
    """A cited passage between its neighbours."""

    before: list[Passage]
    passage: Passage
    after: list[Passage]

    @property
    def passages(self) -> list[Passage]:
        return [*self.before, self.passage, *self.after]


class ProposalSources:
    def __init__(self, proposal: Proposal) -> None:
        self._proposal = proposal

    def context(self, citation: Citation, before: int, after: int) -> Context | None:
        """With about so many characters on each side, or None if the file is no longer kept."""
        for passages, index in self._places.get((citation.source, citation.location), ()):
            if citation.quote in passages[index].text:
                earlier = _reach(passages, range(index - 1, -1, -1), before)[::-1]
                later = _reach(passages, range(index + 1, len(passages)), after)
                opening = [*earlier, passages[index]][0]
                header = _header(passages, index) if opening.kind == "table_row" else []
                return Context(header + earlier, passages[index], later)
        return None

    def drafted_from(self, lead: ChangeOperation) -> Origin | None:
        """The whole section that drafting gave the model for this lesson or question."""
        record, id = self._record, lead.row_id
        if record is None:
            return None
        if lead.entity == "question":
            keys = [question.lesson for question in record.questions if question.id == id]
        else:
            keys = [key for key, row in record.rows.items() if row.id == id]
        outline = Outline.from_dict(record.outline, self._drafted)
        lesson = next((each for each in outline.lessons if each.key in keys), None)
        if lesson is None:
            return None
        brief = record.choices.get("brief", "")
        return Origin(outline.body(lesson), outline.passages(lesson), brief)

    def questions_on(self, lesson: ChangeOperation) -> set[str]:
        """The ids and "$refs" of the questions that were drafted from this lesson's section."""
        return self._questions.get(str(lesson.row_id), set())

    @cached_property
    def _questions(self) -> dict[str, set[str]]:
        found, record = defaultdict(set), self._record
        for question in record.questions if record else ():
            if record and question.lesson in record.rows:
                found[str(record.rows[question.lesson].id)].add(str(question.id))
        return found

    def origin(self, lead: ChangeOperation) -> Origin:
        if drafted := self.drafted_from(lead):
            return drafted
        passages: dict[tuple[str, Passage], None] = {}
        for citation in lead.citations or self._cited_before(lead):
            if context := self.context(citation, _ORIGIN_CHARS, _ORIGIN_CHARS):
                passages |= dict.fromkeys((citation.source, each) for each in context.passages)
        return Origin(
            join_passages(passage for _, passage in passages), list(passages), whole=False
        )

    def _cited_before(self, lead: ChangeOperation) -> list[Citation]:
        """An edit voids a citation, but a rewrite can still start from its passage."""
        edits = self._proposal.events.filter(item=lead.key, before__isnull=False)
        earlier = (ChangeOperation.from_stored(event.before[0]) for event in edits if event.before)
        return next((each.citations for each in earlier if each.citations), [])

    @cached_property
    def _record(self) -> SourceRecord | None:
        stored = ProposalSource.objects.filter(proposal=self._proposal).first()
        return SourceRecord.model_validate(stored.record) if stored else None

    @cached_property
    def _drafted(self) -> list[Document]:
        return [Document.from_dict(each) for each in self._record.documents] if self._record else []

    @cached_property
    def _places(self) -> dict[tuple[str, str], list[tuple[tuple[Passage, ...], int]]]:
        """For each file and location, its passages: each as its section's and an index."""
        uploads = Upload.objects.filter(run__proposal=self._proposal) | Upload.objects.filter(
            run__conversation__in=self._proposal.runs.values("conversation")
        )
        others = uploads.exclude(name__in=[document.name for document in self._drafted])
        kept = [Document.from_dict(d) for d in others.values_list("document", flat=True) if d]
        places = defaultdict(list)
        # An upload is stored whole, and a rewrite's writer is sent what is around a citation.
        for document in (*self._drafted, *(each.without_speaker_notes() for each in kept)):
            for section in document.sections:
                for index, passage in enumerate(section.passages):
                    places[document.name, str(passage.location)].append((section.passages, index))
        return places


def _reach(passages: tuple[Passage, ...], indexes: range, characters: int) -> list[Passage]:
    found = []
    for index in indexes:
        if characters <= 0:
            break
        found.append(passages[index])
        characters -= len(passages[index].text)
    return found


def _header(passages: tuple[Passage, ...], row: int) -> list[Passage]:
    """A table's rows mean little without it."""
    above = (passages[index] for index in range(row - 1, -1, -1))
    return next(([passage] for passage in above if passage.kind == "table_header"), [])
