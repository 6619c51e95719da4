"""The outline that a teacher sees and edits."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any, TypeVar

from teachers_aid.errors import TeachersAidError
from teachers_aid.outline import merges
from teachers_aid.outline.coverage import SectionUse, Skipped, section_uses, skipped_text
from teachers_aid.outline.entries import Design, OutlineLesson, OutlineModule
from teachers_aid.outline.parts import Sources
from teachers_aid.outline.targets import Targets
from teachers_aid.outline.teachable import gets_questions
from teachers_aid.outline.titles import UniqueTitles, lesson_title, with_title_marked
from teachers_aid.outline.topics import TopicIndex
from teachers_aid.reading.document import Document, Passage
from teachers_aid.text.links import with_local_links
from teachers_aid.translation import gettext as _

COURSE = "course"
FORMAT_VERSION = 1
MAX_OBJECTIVES = 8
MAX_OBJECTIVE_CHARS = 300
MAX_SUMMARY_CHARS = 1_000
_CLEAR_LEAD = 1.2  # how far the best module must be ahead of the next

T = TypeVar("T")


class Outline:
    """Modules of lessons, each lesson a list of passages. Change it through its methods.

    What was removed keeps its place in `all_modules` and `all_lessons`, so that it can be
    restored there, and so that a new version of the source does not bring it back.
    """

    def __init__(self, title: str, sources: Sources) -> None:
        self.title = title
        self.summary = ""
        # None for an outline that no model has designed.
        self.design: Design | None = None
        self.sources = sources
        self.all_modules: list[OutlineModule] = []
        self.keys_used = {"m": 0, "l": 0}
        self._places: dict[str, tuple[OutlineModule, OutlineLesson]] = {}
        self._neighbours: dict[str, tuple[str, str]] = {}
        self._topics: TopicIndex | None = None
        self._targets: Targets | None = None
        self._merges: list[merges.Merge] = []

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Outline) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        return f"<Outline {self.title!r}: {len(self.modules)} modules, {len(self.lessons)} lessons>"

    @property
    def documents(self) -> tuple[Document, ...]:
        return self.sources.documents

    @property
    def modules(self) -> tuple[OutlineModule, ...]:
        return tuple(module for module in self.all_modules if module.lessons)

    @property
    def all_lessons(self) -> tuple[OutlineLesson, ...]:
        return tuple(lesson for module in self.all_modules for lesson in module.all_lessons)

    @property
    def lessons(self) -> tuple[OutlineLesson, ...]:
        return tuple(lesson for lesson in self.all_lessons if not lesson.left_out)

    @property
    def left_out(self) -> tuple[OutlineLesson, ...]:
        return tuple(lesson for lesson in self.all_lessons if lesson.left_out)

    def item(self, key: str) -> OutlineModule | OutlineLesson:
        module = next((module for module in self.all_modules if module.key == key), None)
        if module is None and key not in self._lesson_places():
            raise TeachersAidError(f"The outline has no module {key!r} and no lesson {key!r}.")
        return module or self.lesson(key)

    def lesson(self, key: str) -> OutlineLesson:
        return self._place(key)[1]

    def module_of(self, lesson_key: str) -> OutlineModule:
        return self._place(lesson_key)[0]

    def module(self, key: str) -> OutlineModule:
        for module in self.all_modules:
            if module.key == key:
                return module
        raise TeachersAidError(f"The outline has no module {key!r}.")

    def neighbours(self, key: str) -> tuple[str, str]:
        """The titles of the lessons before and after this one. Either may be empty."""
        if not self._neighbours:
            titles = ["", *(lesson.title for lesson in self.lessons), ""]
            keys = enumerate(lesson.key for lesson in self.lessons)
            self._neighbours = {each: (titles[n], titles[n + 2]) for n, each in keys}
        return self._neighbours.get(key, ("", ""))

    def passages(self, lesson: OutlineLesson) -> list[tuple[str, Passage]]:
        return [(p.source, self.sources.passage(p)) for p in lesson.parts if not p.is_heading]

    def body(self, lesson: OutlineLesson) -> str:
        """The lesson in the source's own words, as Markdown, without its title."""
        return self.linked(self.sources.body(lesson.parts), lesson)

    def linked(self, markdown: str, lesson: OutlineLesson) -> str:
        """A lesson's text, in which a link within the handbook names a lesson, or is plain text."""

        def address(link: str) -> str:
            self._targets = self._targets or Targets(self.sources, self.all_lessons)
            return self._targets.address(link, lesson)

        return with_local_links(markdown, address)

    def coverage(self) -> list[SectionUse]:
        """Every section of every document, with its size and the lessons that it went to."""
        return list(section_uses(self.sources, self.all_lessons))

    def skipped(self) -> list[Skipped]:
        """What is in no lesson, and why."""
        return list(skipped_text(self.sources, self.all_lessons, self.title))

    def match_module(self, text: str) -> OutlineModule | None:
        """The module that is clearly about this text, such as a question with its answer."""
        if self._topics is None:
            self._topics = TopicIndex(
                (lesson.key, f"{module.title} {lesson.title}", self.body(lesson))
                for module in self.modules
                for lesson in module.lessons
                if lesson.gets_questions
            )
        matches = self._topics.matches(text)
        if not matches:
            return None
        best, top_score = self.module_of(matches[0][0]), matches[0][1]
        rivals = (score for key, score in matches if self.module_of(key) is not best)
        return best if top_score >= _CLEAR_LEAD * next(rivals, 0) else None

    def rename(self, key: str, title: str) -> None:
        """Rename a module, a lesson or, with the key "course", the course."""
        title = " ".join(title.split())
        if not title:
            raise TeachersAidError(_("A title cannot be empty."))
        if key == COURSE:
            self.title = title
            return
        item = self.item(key)
        siblings = self.module_of(key).lessons if isinstance(item, OutlineLesson) else ()
        if any(s is not item and s.title.casefold() == title.casefold() for s in siblings):
            raise TeachersAidError(
                _("This module already has a lesson called %(title)s.") % {"title": repr(title)}
            )
        item.fixed_title |= title != item.title
        item.title = title
        self._edited()

    def set_summary(self, summary: str) -> None:
        summary = " ".join(summary.split())
        if len(summary) > MAX_SUMMARY_CHARS:
            raise TeachersAidError(
                _("A summary has at most %(limit)s characters.")
                % {"limit": f"{MAX_SUMMARY_CHARS:,}"}
            )
        self.summary = summary

    def set_objectives(self, key: str, objectives: Iterable[str]) -> None:
        """What a learner can do after this lesson."""
        lines = objectives.splitlines() if isinstance(objectives, str) else objectives
        stated = tuple(dict.fromkeys(filter(None, (" ".join(line.split()) for line in lines))))
        if len(stated) > MAX_OBJECTIVES:
            raise TeachersAidError(
                _("A lesson has at most %(limit)s objectives.") % {"limit": MAX_OBJECTIVES}
            )
        if any(len(objective) > MAX_OBJECTIVE_CHARS for objective in stated):
            raise TeachersAidError(
                _("An objective has at most %(limit)s characters.") % {"limit": MAX_OBJECTIVE_CHARS}
            )
        self.lesson(key).objectives = stated

    def merge(self, key: str, into: str) -> None:
        """Add a lesson's text to another lesson, or a module's lessons to another module."""
        item, target = self.item(key), self.item(into)
        if item is target:
            raise TeachersAidError(
                _("%(title)s cannot be merged into itself.") % {"title": repr(item.title)}
            )
        if left_out := next((each for each in (item, target) if each.left_out), None):
            raise TeachersAidError(
                _("%(title)s is left out. Restore it before merging.")
                % {"title": repr(left_out.title)}
            )
        if isinstance(item, OutlineLesson) and isinstance(target, OutlineLesson):
            self._merges.append(merges.merge_lessons(item, target, self.sources))
            self.module_of(key).all_lessons.remove(item)
        elif isinstance(item, OutlineModule) and isinstance(target, OutlineModule):
            self._merges.append(merges.merge_modules(item, target))
            self.all_modules.remove(item)
        else:
            raise TeachersAidError(_("A lesson merges into a lesson, and a module into a module."))
        self._edited()

    def last_merged_into(self, key: str) -> str | None:
        """The title of what unmerge() would take out of this lesson or module again."""
        merge = self._last_merge(key)
        return merge["item"]["title"] if merge else None

    def unmerge(self, key: str) -> str:
        """Undo the last merge into a lesson or a module, and give the key of what is back."""
        target, merge = self.item(key), self._last_merge(key)
        if merge is None:
            raise TeachersAidError(
                _("%(title)s has no merge that can be undone.") % {"title": repr(target.title)}
            )
        self._merges.remove(merge)
        if isinstance(target, OutlineLesson):
            return self._add_after(merges.part_lessons(merge, target), target)
        module = merges.part_modules(merge, target)
        self.all_modules.insert(self.all_modules.index(target) + 1, module)
        self._edited()
        return module.key

    def split_points(self, key: str) -> list[int]:
        """The indexes of a lesson's parts at which another could start. Both keep some text."""
        parts = self.lesson(key).parts
        texts = [index for index, part in enumerate(parts) if not part.is_heading]
        return [
            index + 1 for index in texts[:-1] if not self.sources.table_header(parts[index + 1])
        ]

    def split(self, key: str, at: int) -> str:
        """Make a new lesson of a lesson's parts from a split point on, and give its key."""
        lesson = self.lesson(key)
        if lesson.left_out or at not in self.split_points(key):
            raise TeachersAidError(
                _("%(title)s cannot be split there.") % {"title": repr(lesson.title)}
            )
        lesson.parts, parts = lesson.parts[:at], lesson.parts[at:]
        title = lesson_title(parts, self.sources) if parts[0].is_heading else lesson.title
        rest = OutlineLesson(self.new_key("l"), title, with_title_marked(parts, self.sources))
        rest.fixed_title, rest.fixed_place = not parts[0].is_heading, lesson.fixed_place
        for half in (lesson, rest):
            half.gets_questions = gets_questions(half.parts, self.sources)
        return self._add_after(rest, lesson)

    def move(self, key: str, to: str | None = None, position: int | None = None) -> None:
        """Move a module, or a lesson within its module or to the module `to`.

        `position` counts from 0 among what is not left out; without it, the item goes last.
        """
        item = self.item(key)
        if position is not None and position < 0:
            raise TeachersAidError(f"A position counts from 0, so it cannot be {position}.")
        if isinstance(item, OutlineModule):
            if to is not None:
                raise TeachersAidError(_("A module cannot be moved into a module. Merge them."))
            self.all_modules.remove(item)
            _insert(item, self.all_modules, self.modules, position)
        else:
            home = self.module_of(key)
            target = home if to is None else self.module(to)
            home.all_lessons.remove(item)
            item.title = UniqueTitles(s.title for s in target.lessons).claim(item.title, home.title)
            _insert(item, target.all_lessons, target.lessons, position)
            target.left_out &= item.left_out
        item.fixed_place = True
        self._edited()

    def remove(self, key: str) -> None:
        """Leave a lesson or a whole module out of the course."""
        item = self.item(key)
        item.left_out = True
        for lesson in item.all_lessons if isinstance(item, OutlineModule) else ():
            lesson.left_out = True
        self._edited()

    def restore(self, key: str) -> None:
        item = self.item(key)
        module = item if isinstance(item, OutlineModule) else self.module_of(key)
        titles = UniqueTitles(lesson.title for lesson in module.lessons)
        for lesson in module.all_lessons:
            if lesson.left_out and (item is module or item is lesson):
                lesson.title, lesson.left_out, lesson.reason = titles.claim(lesson.title), False, ""
        module.left_out = False
        self._edited()

    def new_key(self, prefix: str) -> str:
        self.keys_used[prefix] += 1
        return f"{prefix}{self.keys_used[prefix]}"

    def to_dict(self) -> dict[str, Any]:
        """JSON-safe. The documents are not in it: store them beside it."""
        return {
            "version": FORMAT_VERSION,
            "title": self.title,
            **({"summary": self.summary} if self.summary else {}),
            **({"design": asdict(self.design)} if self.design else {}),
            "documents": _digests(self.documents),
            "keys_used": dict(self.keys_used),
            "modules": [module.to_dict() for module in self.all_modules],
            **({"merges": list(self._merges)} if self._merges else {}),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], documents: Sequence[Document]) -> Outline:
        if data.get("version") != FORMAT_VERSION:
            raise TeachersAidError(_("This outline was stored in a format that cannot be read."))
        outline = cls(data.get("title", ""), Sources(documents))
        try:
            if sorted(data["documents"]) != sorted(_digests(outline.documents)):
                raise TeachersAidError(
                    _("This outline was made from other files, or other versions.")
                )
            outline.summary = data.get("summary", "")
            outline.design = Design(**data["design"]) if "design" in data else None
            outline.keys_used = dict(data["keys_used"])
            outline.all_modules = [OutlineModule.from_dict(module) for module in data["modules"]]
            outline._merges = list(data.get("merges", ()))
        except (KeyError, TypeError, ValueError) as error:
            raise TeachersAidError(_("The stored outline is damaged.")) from error
        return outline

    def _lesson_places(self) -> dict[str, tuple[OutlineModule, OutlineLesson]]:
        if not self._places:
            self._places = {
                lesson.key: (module, lesson)
                for module in self.all_modules
                for lesson in module.all_lessons
            }
        return self._places

    def _place(self, key: str) -> tuple[OutlineModule, OutlineLesson]:
        if key not in self._lesson_places():
            raise TeachersAidError(f"The outline has no lesson {key!r}.")
        return self._places[key]

    def _last_merge(self, key: str) -> merges.Merge | None:
        own = (merge for merge in reversed(self._merges) if merge["into"] == key)
        merge = next(own, None)
        return merge if merge and merges.still_stands(merge, self.item(key)) else None

    def _add_after(self, lesson: OutlineLesson, other: OutlineLesson) -> str:
        module = self.module_of(other.key)
        lesson.title = UniqueTitles(each.title for each in module.lessons).claim(lesson.title)
        lesson.left_out = other.left_out
        module.all_lessons.insert(module.all_lessons.index(other) + 1, lesson)
        self._edited()
        return lesson.key

    def _edited(self) -> None:
        self._places, self._neighbours, self._topics, self._targets = {}, {}, None, None


def _insert(item: T, items: list[T], shown: Sequence[T], position: int | None) -> None:
    if position is None or position >= len(shown):
        items.append(item)
    else:
        items.insert(items.index(shown[position]), item)


def _digests(documents: Iterable[Document]) -> list[list[str]]:
    return [
        [document.name, hashlib.sha256(document.text.encode(errors="replace")).hexdigest()[:16]]
        for document in documents
    ]
