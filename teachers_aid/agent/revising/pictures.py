"""Carries a source's changed pictures into a lesson, and leaves its words alone."""

from __future__ import annotations

from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import PurePath

from teachers_aid.agent.drafting.pictures import lesson_obstacle
from teachers_aid.course.lost_pictures import put_back, spelled_like
from teachers_aid.outline import Outline, OutlineLesson
from teachers_aid.pictures import links
from teachers_aid.pictures.links import Shown


@dataclass(frozen=True)
class PictureChanges:
    # The section as it reads now.
    source: str = ""
    # By the address of an old picture: that picture, and the one in its place, if there is one.
    replaced: dict[str, tuple[Shown, Shown | None]] = field(default_factory=dict)
    added: list[Shown] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.replaced or self.added)

    @classmethod
    def between(cls, then: Outline, now: Outline, section: OutlineLesson) -> PictureChanges:
        earlier = next((each for each in then.all_lessons if each.key == section.key), None)
        # Another format gives other bytes for the same picture, or none.
        if earlier is None or _formats(then, earlier) != _formats(now, section):
            return cls()
        old_text, changes = then.body(earlier), cls(now.body(section))
        was, has = (_by_address(text) for text in (old_text, changes.source))
        old, new = list(was), list(has)
        # One that could not be converted this time has not gone from the file.
        is_unread = changes.source.count("[Picture") > old_text.count("[Picture")
        for _, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            fresh = [has[address] for address in new[c:d] if address not in was]
            for picture in (was[address] for address in old[a:b]):
                successor = has.get(picture.address) or (fresh.pop(0) if fresh else None)
                if successor.markup != picture.markup if successor else not is_unread:
                    changes.replaced[picture.address] = picture, successor
            changes.added.extend(fresh)
        return changes if changes and not lesson_obstacle() else cls()

    def made_in(self, text: str) -> str:
        """Making them twice changes nothing. A picture that a person took out stays out."""
        there = _by_address(text)

        def change(picture: Shown) -> str:
            if picture.address not in self.replaced:
                return picture.markup
            old, new = self.replaced[picture.address]
            if new is None or (new.address != old.address and new.address in there):
                return ""
            if picture.markup == old.markup:
                return new.markup
            # The lesson's own description, a translation say, stays unless the source's changed.
            described = picture if old.description == new.description else new
            return spelled_like(picture, described.description, new.address)

        missing = [each for each in self.added if each.address not in there]
        return put_back(missing, self.source, links.exchanged(text, change))


def _by_address(text: str) -> dict[str, Shown]:
    return {each.address: each for each in links.shown_in(text)}


def _formats(outline: Outline, lesson: OutlineLesson) -> set[str]:
    return {PurePath(name).suffix.lower() for name, _ in outline.passages(lesson)}
