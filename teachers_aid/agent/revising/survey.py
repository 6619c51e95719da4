"""Compares every lesson and question of a course with the new source, by what each rests on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

from teachers_aid.agent.revising.changes import BlockChange, sentences
from teachers_aid.agent.revising.editions import Block, Comparison, blocks_in, blocks_of, words_of
from teachers_aid.agent.revising.history import Basis, History
from teachers_aid.agent.revising.links import differing_links
from teachers_aid.agent.revising.mentions import Mentions
from teachers_aid.agent.revising.pictures import PictureChanges
from teachers_aid.agent.revising.surroundings import Surroundings
from teachers_aid.course import Lesson, Question
from teachers_aid.course.columns import shorten
from teachers_aid.outline import OutlineLesson, Revision
from teachers_aid.plan import Citation
from teachers_aid.reading import Passage
from teachers_aid.text.markdown import plain
from teachers_aid.text.words import words
from teachers_aid.tools.citing import SourcePassages
from teachers_aid.translation import gettext

# Whose words a row has: ours, ours as a person edited them, a sheet's, or anyone else's.
Author = Literal["draft", "edited", "sheet", "other"]


@dataclass(eq=False)
class Case:
    """A lesson or a question that may no longer agree with the source."""

    item: Lesson | Question
    author: Author
    changes: list[BlockChange] = field(default_factory=list)
    # The rest of its basis, as the new source has it.
    standing: list[Block] = field(default_factory=list)
    # The part of the outline that a lesson was written from.
    section: OutlineLesson | None = None
    # False where it only shares words with what changed, and nothing shows that it is out of date.
    is_evident: bool = True
    pictures: PictureChanges = field(default_factory=PictureChanges)
    # Only other text of its section changed, so it stands unless a reading disputes it.
    is_faint: bool = False
    # The very words that settled it still stand, in a passage that changed elsewhere.
    keeps_its_quote: bool = False
    # Its basis, where none of that changed.
    unchanged_basis: list[Citation] | None = None

    @property
    def kind(self) -> str:
        return "lesson" if isinstance(self.item, Lesson) else "question"

    @property
    def key(self) -> str:
        return f"{self.kind} {self.item.id}"

    @property
    def is_gone(self) -> bool:
        """Nothing that it rests on is in the new source."""
        return not (self.section or self.passages)

    @property
    def passages(self) -> list[tuple[str, Passage]]:
        """What it would rest on now."""
        blocks = [*self.standing, *(change.new for change in self.changes if change.new)]
        unique = {(each.source, each.words, each.location): each for each in blocks}.values()
        return list(dict.fromkeys((each.source, each.passage) for each in unique if each.passage))

    @property
    def label(self) -> str:
        item = self.item
        return shorten(
            " ".join((item.title if isinstance(item, Lesson) else item.prompt).split()), 80
        )

    @property
    def cause(self) -> str:
        edits = [str(edit) for change in self.changes for edit in change.edits]
        is_wide = self.section or self.unchanged_basis is not None
        if not edits:
            return (
                gettext("Its section has changed.")
                if is_wide
                else gettext("Its passage has changed.")
            )
        told = "; ".join(edits[:2])
        if edits[2:]:
            told += ", " + gettext("and %(count)d more") % {"count": len(edits) - 2}
        sentence = (
            gettext("Its section has changed: %(edits)s.")
            if is_wide
            else gettext("Its passage has changed: %(edits)s.")
        )
        return sentence % {"edits": told}

    def names_a_figure_that_went(self, text: str) -> bool:
        gone = {f for change in self.changes for edit in change.edits for f in edit.figures_gone}
        still_said = {word for _, passage in self.passages for word in words(plain(passage.text))}
        return not (gone - still_said).isdisjoint(words(plain(text)))

    def new_basis(self, quote: str = "") -> list[Citation]:
        """`quote` has the source's words that settle a question, where a reading found them."""
        passages = SourcePassages(self.passages)
        if self.unchanged_basis is not None:
            return passages.for_quote(quote) or self.unchanged_basis
        return passages.for_quote(quote) or passages.for_all() or self.without_basis()

    def basis_of_change(self) -> list[Citation]:
        """Never empty, since to take the change or to keep one's own must both end the doubt."""
        return self.new_basis() or SourcePassages(self.passages).for_all() or self.without_basis()

    def without_basis(self) -> list[Citation]:
        """Where it came from, for a row that is to stand without that."""
        return [replace(citation, passage="") for citation in self.old_basis()]

    def old_basis(self) -> list[Citation]:
        blocks = [*(change.old for change in self.changes if change.old), *self.standing]
        return [Citation(each.source, each.location, each.text[:300], each.text) for each in blocks]


class Survey:
    def __init__(self, history: History, revision: Revision) -> None:
        self._history = history
        self._outline = revision.outline
        self._statuses = {change.key: change.status for change in revision.changes}
        self._renamed = {change.key for change in revision.changes if change.renamed}
        self._surroundings = cache(lambda version: Surroundings(history.since(version)))
        self._mentions = cache(lambda version: Mentions(history.since(version)))

    def lesson(self, lesson: Lesson, basis: Basis, author: Author, key: str) -> Case | None:
        """`key` is that of its part of the outline, or empty."""
        case = Case(lesson, author)
        if key:
            case.section = self._outline.lesson(key)
            self._compare_section(case, basis, case.section)
            then = self._history.since(basis.version or self._history.latest).then.outline
            case.pictures = PictureChanges.between(then, self._outline, case.section)
        else:
            self._compare_blocks(case, basis)
        if author != "draft":
            blocks = blocks_of("", "", lesson.body)
            self._add_mentions(case, basis, [s for block in blocks for s in sentences(block.text)])
        if not case.changes and (not key or (key in self._renamed and not case.pictures)):
            self._look_above(case, lesson, basis)
        return case if case.changes or case.pictures else None

    def question(self, question: Question, basis: Basis, author: Author, key: str) -> Case | None:
        """`key` is that of the part of the outline that it was written from, or empty."""
        is_typed = any(c.quote == question.prompt and c.passage is None for c in basis.citations)
        if author == "other" and is_typed:
            author, basis = "sheet", Basis()
        case = Case(question, author)
        self._compare_blocks(case, basis)
        if case.changes:
            said = f" {words_of(blocks_in(case.passages))} "
            quotes = (words_of(blocks_of("", "", each.quote)) for each in basis.citations)
            case.keeps_its_quote = all(f" {quote} " in said for quote in quotes)
        if author != "draft" or not basis.citations:
            claims = [" ".join([question.prompt, *question.correct]), question.reasons]
            self._add_mentions(case, basis, claims)
        if key and not basis.citations and self._statuses.get(key) in ("changed", "removed"):
            is_mentioned = bool(case.changes)
            if not is_mentioned:
                # It cites nothing, so it rests on all of its section.
                case.changes, case.standing = self._section_changes(key), self._current(key)
            # What a person wrote may be about another of the section's rules.
            case.is_evident = is_mentioned or author == "draft" or not case.standing
        if key and case.changes and not any(change.new for change in case.changes):
            self._offer_what_is_new(case, key)
        if not case.changes:
            self._look_around(case, question, basis)
        return case if case.changes else None

    def _look_around(self, case: Case, question: Question, basis: Basis) -> None:
        """Words that stand may mean something else under a new lead, or beside a new exception."""
        version = basis.version or self._history.latest
        around, comparison = self._surroundings(version), self._history.since(version)
        claim = " ".join([question.prompt, *question.correct])
        blocks = [b for each in basis.citations for b in _blocks(each)] or around.likeliest(claim)
        surest = blocks if basis.citations else blocks[:1]
        governing = [change for block in surest for change in around.governing(block, claim)]
        beside = [change for block in blocks for change in around.beside(block, claim)]
        if not basis.citations:
            case.standing = [new for block in blocks for new in comparison.standing(block)]
            beside += [self._history.change_of(b) for b in blocks if not comparison.standing(b)]
        case.changes = _distinct(governing + beside)
        case.is_evident, case.unchanged_basis = False, basis.citations
        case.is_faint = not (governing or any(around.adds_to(claim, each) for each in beside))

    def _look_above(self, case: Case, lesson: Lesson, basis: Basis) -> None:
        """Its passages stand, but it may retell a lead or a heading that has changed."""
        version = basis.version or self._history.latest
        around, comparison = self._surroundings(version), self._history.since(version)
        blocks = [b for each in basis.citations for b in _blocks(each)]
        if not blocks:
            blocks = around.retold_in(lesson.body)
            case.standing = [new for block in blocks for new in comparison.standing(block)]
        case.changes = _distinct(c for b in blocks for c in around.governing(b, b.text))
        case.is_evident, case.unchanged_basis = False, basis.citations

    def _compare_section(self, case: Case, basis: Basis, section: OutlineLesson) -> None:
        now = blocks_in(self._outline.passages(section))
        is_changed = self._statuses[section.key] == "changed"
        comparison = self._history.since(basis.version or self._history.latest)
        if basis.version and all(each.passage is not None for each in basis.citations):
            then = [block for each in basis.citations for block in _blocks(each)]
        else:
            then = _section_in(comparison, section.key)
        if not basis.version:
            self._compare_blocks(case, basis)
        known = {change.old.words for change in case.changes if change.old}
        found = [
            c
            for c in _differences(then, now, comparison, self._history)
            if not c.old or c.old.words not in known
        ]
        if words_of(then) == words_of(now):
            # Its subheadings are in no basis.
            is_changed = is_changed and words_of(self._earlier(section.key)) == words_of(now)
        if is_changed and not any(change.edits for change in [*case.changes, *found]):
            found.append(BlockChange(None, None))
        case.changes += found
        own = {block.words for block in now}
        elsewhere = (b for old in then if old.words not in own for b in comparison.standing(old))
        case.standing = [
            *now,
            *(b for b in (*case.standing, *elsewhere) if not is_changed and b.words not in own),
        ]

    def _compare_blocks(self, case: Case, basis: Basis) -> None:
        for citation in basis.citations:
            if (comparison := self._comparison_for(citation, basis)) is None:
                continue
            for block in self._rested_on(citation, comparison, whole=case.kind == "lesson"):
                if standing := comparison.standing(block):
                    case.standing += standing
                else:
                    case.changes.append(self._history.change_of(block, citation.quote))

    def _comparison_for(self, citation: Citation, basis: Basis) -> Comparison | None:
        """With the edition that it cites, or None where that is of another source."""
        history = self._history
        if basis.version:
            return history.since(basis.version)
        said, named = words_of(_blocks(citation)), None
        for comparison in map(history.since, history.versions_from(None)):
            if said and comparison.then.holds(said):
                return comparison
            if any(each.name == citation.source for each in comparison.then.outline.documents):
                named = named or comparison
        return named if citation.passage else None

    def _rested_on(self, citation: Citation, comparison: Comparison, *, whole: bool) -> list[Block]:
        if citation.passage is not None:
            return _blocks(citation)
        # Stored before rows had bases: the quote tells which passage, or which place, it was.
        here = [block for block in comparison.then.blocks if block.location == citation.location]
        quoted = words_of(_blocks(citation))
        found = [block for block in here if quoted in block.words][:1]
        return here if whole and found else found or comparison.then.covering(quoted)

    def _add_mentions(self, case: Case, basis: Basis, claims: Sequence[str]) -> None:
        own = [each.passage or each.quote for each in basis.citations if each.passage != ""]
        own = [] if case.changes else own
        known = {change.old.words for change in case.changes if change.old}
        case.is_evident = bool(case.changes)
        for version in self._history.versions_from(basis.version):
            for mention in self._mentions(version).of(claims, own):
                # Nothing is doubted for its subject alone where it has a basis, or had a revision.
                is_doubted = version == self._history.latest and not basis.citations
                old = mention.change.old
                if old and old.words not in known and (mention.is_outdated or is_doubted):
                    known.add(old.words)
                    case.changes.append(mention.change)
                    case.is_evident |= mention.is_outdated

    def _section_changes(self, key: str) -> list[BlockChange]:
        comparison = self._history.since(self._history.latest)
        found = _differences(self._earlier(key), self._current(key), comparison, self._history)
        return [each for each in found if each.edits]

    def _offer_what_is_new(self, case: Case, key: str) -> None:
        """A question whose passage is gone is asked about what its section has instead."""
        if self._statuses.get(key) == "changed" and not case.standing:
            case.changes += [each for each in self._section_changes(key) if not each.old]

    def _current(self, key: str) -> list[Block]:
        is_there = self._statuses[key] != "removed"
        return blocks_in(self._outline.passages(self._outline.lesson(key))) if is_there else []

    def _earlier(self, key: str) -> list[Block]:
        return _section_in(self._history.since(self._history.latest), key)


def _blocks(citation: Citation) -> list[Block]:
    text = citation.quote if citation.passage is None else citation.passage
    return blocks_of(citation.source, citation.location, text)


def _distinct(changes: Iterable[BlockChange]) -> list[BlockChange]:
    return list({(c.old and c.old.words, c.new and c.new.words): c for c in changes}.values())


def _section_in(comparison: Comparison, key: str) -> list[Block]:
    outline = comparison.then.outline
    own = (lesson for lesson in outline.all_lessons if lesson.key == key)
    return [block for lesson in own for block in blocks_in(outline.passages(lesson))]


def _differences(
    then: list[Block], now: list[Block], comparison: Comparison, history: History
) -> Iterable[BlockChange]:
    """Between what a lesson was written from and what its section holds now."""
    if words_of(then) == words_of(now):
        return [BlockChange(*pair) for pair in differing_links(then, now)]
    was, now_words = f" {words_of(then)} ", f" {words_of(now)} "
    gone = [b for b in then if now_words.count(f" {b.words} ") < was.count(f" {b.words} ")]
    fresh = [b for b in now if was.count(f" {b.words} ") < now_words.count(f" {b.words} ")]
    changes = []
    for old in gone:
        # What it has from other sections is not gone for being absent from this one.
        if not comparison.standing(old):
            changes.append(history.change_of(old))
    taken = {change.new.words for change in changes if change.new}
    for new in (block for block in fresh if block.words not in taken):
        grown = (old for old in then if f" {old.words} " in f" {new.words} ")
        changes.append(BlockChange(max(grown, key=lambda old: len(old.words), default=None), new))
    return changes + [BlockChange(*pair) for pair in differing_links(then, now)]
