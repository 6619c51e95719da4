"""What a new version of a document changes in an outline."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Literal
from urllib.parse import unquote

from teachers_aid.errors import TeachersAidError
from teachers_aid.outline import text
from teachers_aid.outline.arranging import Arrangement
from teachers_aid.outline.carrying import Versions, carry_lessons
from teachers_aid.outline.entries import OutlineLesson
from teachers_aid.outline.following import Followed, Follower
from teachers_aid.outline.model import Outline
from teachers_aid.outline.pairing import pair_sections
from teachers_aid.outline.parts import Sources, named_apart
from teachers_aid.outline.sequences import fewest_moved
from teachers_aid.outline.structure import Structure
from teachers_aid.outline.titles import shorten
from teachers_aid.reading.document import Document, Location, Passage

Status = Literal["same", "links", "changed", "added", "removed"]


@dataclass(frozen=True)
class LessonChange:
    key: str
    status: Status
    moved: bool = False  # to another module, or within its own
    renamed: bool = False
    links: dict[str, str] = field(default_factory=dict)  # old address to new

    @property
    def is_empty(self) -> bool:
        return self.status == "same" and not self.moved and not self.renamed


class Revision:
    """The outline of the new version, and how it differs from the old. Modules are given by key."""

    def __init__(self, versions: Versions) -> None:
        old, new = versions.old, versions.new
        self.outline = new
        self.source = versions.new_name
        self.course_renamed = new.title != old.title
        self.changes = list(_lesson_changes(versions))
        was = {module.key: module.title for module in old.modules}
        now = {module.key: module.title for module in new.modules}
        moved = fewest_moved(was, now)
        self.added_modules = [key for key in now if key not in was]
        self.removed_modules = [key for key in was if key not in now]
        self.moved_modules = [key for key in now if key in moved]
        self.renamed_modules = [key for key in now if was.get(key, now[key]) != now[key]]
        self._follower = Follower(versions)

    @property
    def is_empty(self) -> bool:
        # A module comes or goes only with its lessons.
        rearranged = self.course_renamed or self.moved_modules or self.renamed_modules
        return not rearranged and all(change.is_empty for change in self.changes)

    def follow(
        self, lesson_key: str, quote: str, location: Location | str | None = None
    ) -> Followed | None:
        """Where a quote from an old lesson stands now, or None if its passage changed or is gone.

        `location` tells apart two passages of the lesson that hold the same words.
        """
        return self._follower.follow(lesson_key, quote, location)


def compare(old: Outline, new: Document, replaces: str) -> Revision:
    """Carry an outline over to `new`, the next version of its document named `replaces`."""
    if replaces not in old.sources.structures:
        known = ", ".join(map(repr, old.sources.structures)) or "no file"
        raise TeachersAidError(f"There is no source {replaces!r}. The outline is made of {known}.")
    before = old.sources.structures[replaces]
    if _differs_only_in_headings(before, Structure(new)):
        new = before.document
    *_, new = named_apart([*(d for d in old.documents if d.name != replaces), new])
    if (new.name, new.sections) == (replaces, before.document.sections):
        # However an outline would be made of it today.
        same = Outline.from_dict(
            old.to_dict(), [new if d.name == replaces else d for d in old.documents]
        )
        pairs = {index: index for index in range(len(new.sections))}
        return Revision(Versions(old, same, before, same.sources.structures[replaces], pairs))
    sources = Sources(new if document.name == replaces else document for document in old.documents)
    after = sources.structures[new.name]
    outline = Outline(old.title, sources)
    outline.summary, outline.design = old.summary, old.design
    outline.keys_used = dict(old.keys_used)
    is_retitled = text.fingerprint(after.stated_title) not in ("", text.fingerprint(old.title))
    if is_retitled and old.title == before.stated_title:
        outline.title = shorten(after.stated_title)
    versions = Versions(old, outline, before, after, pair_sections(before, after))
    Arrangement(versions).arrange(*carry_lessons(versions))
    return Revision(versions)


def _same_format(one: str, other: str) -> bool:
    return PurePath(one).suffix.lower() == PurePath(other).suffix.lower()


def _differs_only_in_headings(old: Structure, new: Structure) -> bool:
    """Whether another format holds the same words, but marks other lines as its headings."""
    if _same_format(old.document.name, new.document.name) or _headings(old) == _headings(new):
        return False
    titles = [text.fingerprint(structure.stated_title) for structure in (old, new)]
    return any(
        _all_words(old).removeprefix(title).lstrip() == _all_words(new).removeprefix(title).lstrip()
        for title in titles
    )


def _headings(structure: Structure) -> list[str]:
    named = (index for index, section in enumerate(structure.sections) if section.heading)
    return [structure.heading_fingerprint(i) for i in named if i != structure.title_section]


def _all_words(structure: Structure) -> str:
    passages = (
        passage
        for index, section in enumerate(structure.sections)
        for passage in (Passage(section.heading, section.location), *structure.text(index).values())
    )
    return " ".join(filter(None, map(text.passage_fingerprint, passages)))


def _lesson_changes(versions: Versions) -> Iterator[LessonChange]:
    old, new = versions.old, versions.new
    orders = {module.key: [lesson.key for lesson in module.lessons] for module in old.modules}
    gone = {lesson.key: lesson for lesson in old.lessons}
    for module in new.modules:
        moved = fewest_moved(orders.get(module.key, ()), (x.key for x in module.lessons))
        for lesson in module.lessons:
            former = gone.pop(lesson.key, None)
            if former is None:
                yield LessonChange(lesson.key, "added")
                continue
            links, relinked = _link_changes(former, lesson, versions)
            status: Status = "links" if relinked else "same"
            yield LessonChange(
                lesson.key,
                status if _words(former, old) == _words(lesson, new) else "changed",
                moved=lesson.key in moved or old.module_of(lesson.key).key != module.key,
                renamed=lesson.title != former.title,
                links=links,
            )
    yield from (LessonChange(key, "removed") for key in gone)


def _words(lesson: OutlineLesson, outline: Outline) -> str:
    sources = outline.sources
    words = (
        sources.structures[part.source].heading_fingerprint(part.section)
        if part.is_heading
        else text.passage_fingerprint(sources.passage(part))
        for part in sources.shown(lesson.parts)
    )
    return " ".join(filter(None, words))


def _link_changes(
    former: OutlineLesson, lesson: OutlineLesson, versions: Versions
) -> tuple[dict[str, str], bool]:
    """The addresses that changed, and whether any link changed, came or went."""
    # Formats differ in which links they can hold, and in how they name places in the file.
    same_format = _same_format(versions.old_name, versions.new_name)
    was, now = _links(former, versions.old, same_format), _links(lesson, versions.new, same_format)
    changed: dict[str, str] = {}
    for words, before in was.items():
        after = now.get(words, [])
        if len(before) == len(after):
            pairs = zip(before, after, strict=True)
            changed |= {old: new for old, new in pairs if unquote(old) != unquote(new)}
    came_or_went = sum(map(len, was.values())) != sum(map(len, now.values()))
    return changed, bool(changed) or (same_format and came_or_went)


def _links(lesson: OutlineLesson, outline: Outline, with_anchors: bool) -> dict[str, list[str]]:
    found = defaultdict(list)
    for _, passage in outline.passages(lesson):
        for words, address in text.links(passage.text):
            if with_anchors or not address.startswith("#"):
                found[words].append(address)
    return found
