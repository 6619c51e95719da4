"""An item as it is shown: all that it writes, beside the passage that it comes from."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from teachers_aid.catalog.labels import word
from teachers_aid.pictures import links
from teachers_aid.plan import Casualty, Citation
from teachers_aid.proposals import history
from teachers_aid.proposals.presenter import rendering
from teachers_aid.proposals.presenter.diff import word_diff
from teachers_aid.proposals.presenter.items import Item
from teachers_aid.proposals.presenter.values import Shown
from teachers_aid.proposals.review.sources import ProposalSources
from teachers_aid.proposals.wording import DIFFERENCES, MARKS, VERDICTS, flag_text
from teachers_aid.tools.citing import UNCITED

# How much of the source is shown around a quote, and after the opening of a lesson's section.
_AROUND_CHARS = 150
_SECTION_CHARS = 8_000


@dataclass(frozen=True)
class ShownAnswer:
    text: Shown
    is_correct: bool
    is_removed: bool
    # What an update does to it.
    note: str
    facts: list[Shown]

    @property
    def is_key(self) -> bool:
        return self.is_correct and not self.is_removed


@dataclass(frozen=True)
class ShownCitation:
    citation: Citation
    # Empty once the file is no longer kept.
    context: SafeString | None
    # Its location in the reader's language, where the file is still kept.
    place: str


@dataclass(frozen=True)
class Body:
    """A lesson's text."""

    stored: Shown
    # Without its tags, for comparing.
    words: Shown
    markup: str | None
    proposal_id: int

    @cached_property
    def html(self) -> SafeString:
        """As learners will see it."""
        return rendering.rich(self.stored.after, self.markup, self.proposal_id)

    @cached_property
    def diff(self) -> SafeString | None:
        """None unless it changes. A picture stands in it by its description."""
        if self.words.before is None:
            return None
        return word_diff(*map(rendering.without_keys, (self.words.before, self.words.after)))

    @cached_property
    def changed_pictures(self) -> list[tuple[str, list[str]]]:
        """The links of those that go and of those that come, which a diff of words cannot show."""
        was, now = (
            {each.key: links.as_markdown(each.description, each.address) for each in shown}
            for shown in map(links.shown_in, (self.stored.before or "", self.stored.after))
        )
        sides = ((_("Pictures that go"), was, now), (_("New pictures"), now, was))
        found = (
            (label, [own[k] for k in own if k and k not in other]) for label, own, other in sides
        )
        return [(label, pictures) for label, pictures in found if pictures]

    @property
    def hides_words(self) -> bool:
        return rendering.hides_words(self.stored.after, self.markup)


@dataclass(frozen=True)
class Comparison:
    """One point on which the item and the second reading part, in the words of each."""

    label: str
    reason: str
    item_words: list[str]
    source_words: list[str]


@dataclass
class Card:
    item: Item
    heading: Shown
    sources: ProposalSources = field(repr=False)
    place: str = ""
    kind: str = ""
    body: Body | None = None
    answers: list[ShownAnswer] = field(default_factory=list)
    facts: list[Shown] = field(default_factory=list)
    # The item's further operations, each with its values.
    parts: list[tuple[str, list[Shown]]] = field(default_factory=list)
    can_edit: bool = False
    can_rewrite: bool = False
    can_add_question: bool = False

    @property
    def marks(self) -> list[tuple[str, Any]]:
        return [(mark, MARKS[mark]) for mark in self.item.marks]

    @property
    def values(self) -> list[Shown]:
        """For a plain layout, which renders no markup and has only a short name as its heading."""
        heading = self.heading
        is_named = heading.before is None and heading.after == self.item.title
        return [
            *([] if is_named else [heading]),
            *([self.body.stored] if self.body else []),
            *self.facts,
        ]

    @property
    def pictures(self) -> list[links.Shown]:
        """Those of ours that it writes, for that layout too."""
        texts = (value for each in self.item.operations for value in each.attributes.values())
        shown = (each for text in texts if isinstance(text, str) for each in links.shown_in(text))
        return list({each.key: each for each in shown if each.key}.values())

    @property
    def new_id(self) -> Any:
        """Of the row that a create made, once it is applied."""
        return self.item.rows[0].result_id if self.item.lead.action == "create" else None

    @property
    def reasons(self) -> list[str]:
        return list(dict.fromkeys(each.reason for each in self.item.operations if each.reason))

    @property
    def verdict_label(self) -> Any:
        return VERDICTS.get(self.item.verdict or "", "")

    @property
    def deed(self) -> str:
        """With its place, for a layout that has no outline."""
        values = {"deed": self.item.deed, "place": self.place}
        # A description says the place itself.
        is_whole = not self.place or values["deed"].endswith(self.place)
        return values["deed"] if is_whole else _("%(deed)s in %(place)s") % values

    @property
    def flags(self) -> list[str]:
        flags = (flag for operation in self.item.operations for flag in operation.flags)
        return [flag_text(flag) for flag in flags if flag.code != UNCITED.code]

    @property
    def casualties(self) -> list[Casualty]:
        return [casualty for operation in self.item.operations for casualty in operation.cascade]

    @property
    def learner_records(self) -> int:
        return sum(operation.learner_records for operation in self.item.operations)

    @property
    def news(self) -> str:
        return history.told(self.item.news)

    @property
    def quotes(self) -> list[Citation]:
        return list(dict.fromkeys(c for each in self.item.operations for c in each.citations))

    @cached_property
    def citations(self) -> list[ShownCitation]:
        """The quotes, each among the words around it. This reads the stored source."""
        return list(self._in_context())

    @property
    def comparisons(self) -> list[Comparison]:
        """Both readings, where the second one objects."""
        reading = self.item.second_reading
        if reading is None or not reading.objects or self.item.is_withheld:
            return []
        if not reading.differences:
            keys = [each.text.after for each in self.answers if each.is_key]
            return [Comparison(_("Answer"), "", keys, list(reading.supported))] if keys else []
        return [
            Comparison(
                str(DIFFERENCES[each.kind]),
                each.reason,
                [each.lesson_words] if each.lesson_words else [],
                [each.source_words] if each.source_words else [],
            )
            for each in reading.differences
        ]

    @property
    def sides(self) -> tuple[str, str]:
        """What the two sides of a comparison are called."""
        if self.answers:
            return _("Its key"), _("The second reading’s answer")
        return _("The lesson says"), _("The source says")

    @property
    def settling_words(self) -> str:
        """The source's words behind an objection, unless its reason gives them."""
        reading = self.item.second_reading
        is_new = reading and reading.objects and reading.quote not in reading.reason
        return reading.quote if reading and is_new else ""

    def as_text(self) -> str:
        """All that it writes, to compare two versions of the item by."""
        lines = [self.heading.after, self.kind, self.body.words.after if self.body else ""]
        for answer in (each for each in self.answers if not each.is_removed):
            lines.append(f"{answer.text.after} ({_('right') if answer.is_correct else _('wrong')})")
            lines += map(str, answer.facts)
        lines += map(str, self.facts)
        for description, facts in self.parts:
            lines += [description, *map(str, facts)]
        place = self.place and f"{_('Belongs to')}: {self.place}"
        return "\n".join(filter(None, [*lines, place]))

    def _in_context(self) -> Iterator[ShownCitation]:
        is_lesson = self.body is not None
        reach = (0, _SECTION_CHARS) if is_lesson else (_AROUND_CHARS, _AROUND_CHARS)
        seen = set()
        for citation in self.quotes:
            context = self.sources.context(citation, *reach)
            if context is None:
                yield ShownCitation(citation, None, citation.location)
            # A section that runs over several pages is cited once for each.
            elif not (is_lesson and context.passage in seen):
                seen.update(context.passages)
                quote = "" if is_lesson else citation.quote
                place = context.passage.location.worded()
                yield ShownCitation(citation, rendering.in_context(context, quote), place)


def card_json(card: Card) -> dict[str, Any]:
    item, body = card.item, card.body
    return {
        "key": item.key,
        "parent": item.parent.key if item.parent else None,
        "entity": item.lead.entity,
        "word": word(item.lead.entity),
        "title": item.title,
        "decision": item.decision,
        "is_left_out": item.is_left_out,
        "read_by": item.readers,
        "changes": [history.event_json(event) for event in item.news],
        "verdict": item.verdict,
        "second_reading": item.second_reading and asdict(item.second_reading),
        "marks": item.marks,
        "effect": item.effect,
        "problems": item.problems,
        "is_withheld": item.is_withheld,
        "operations": [operation.to_dict() for operation in item.operations],
        "result_id": item.rows[0].result_id,
        "body_html": body.html if body else None,
        "diff_html": body.diff if body else None,
        "answers": [
            {"html": each.text.html, "is_correct": each.is_correct, "is_removed": each.is_removed}
            for each in card.answers
        ],
        "sources": [
            {"source": c.citation.source, "location": c.citation.location, "html": c.context}
            for c in card.citations
        ],
    }
