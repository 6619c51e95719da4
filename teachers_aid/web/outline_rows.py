"""An outline as the rows of its page, or of its JSON."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import Any

from django.core.paginator import Page, Paginator
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from teachers_aid.markup import markdown_to_plain
from teachers_aid.outline import Outline, OutlineLesson, OutlineModule
from teachers_aid.pictures import links
from teachers_aid.web.outline_form import OutlineForm, title_limit

# Each row is a field, and Django takes at most 1,000 fields in a request by default.
LESSONS_PER_PAGE = 200

Row = dict[str, Any]


def page_of(outline: Outline, number: Any, at: str) -> Page[OutlineLesson]:
    """The page that has the part `at`, or else the one with this number."""
    lessons = outline.all_lessons
    keys = ((lesson.key, outline.module_of(lesson.key).key) for lesson in lessons)
    index = next((index for index, own in enumerate(keys) if at in own), None)
    paginator = Paginator(lessons, LESSONS_PER_PAGE)
    return paginator.get_page(number if index is None else index // LESSONS_PER_PAGE + 1)


def pieces(outline: Outline, lesson: OutlineLesson) -> list[Row]:
    """The lesson's text, cut wherever it can be split."""
    edges = [0, *outline.split_points(lesson.key), len(lesson.parts)]
    return [
        {"at": start, "text": outline.sources.body(lesson.parts[start:end])}
        for start, end in pairwise(edges)
    ]


class Rows:
    def __init__(self, outline: Outline, refused: OutlineForm | None) -> None:
        self._outline = outline
        self._refused = refused
        self._limits = {kind: title_limit(kind) for kind in ("course", "module", "lesson")}

    def course(self) -> Row:
        row = self._titled("course", "course", self._outline.title)
        return row | self._refusal("summary", "summary")

    def modules(self, lessons: Iterable[OutlineLesson]) -> list[Row]:
        outline = self._outline
        groups = groupby(lessons, lambda lesson: outline.module_of(lesson.key).key)
        first = [module.key for module in outline.modules[:1]]
        return [self._module(outline.module(key), own, key not in first) for key, own in groups]

    def _module(self, module: OutlineModule, own: Iterable[OutlineLesson], has_above: bool) -> Row:
        first = [lesson.key for lesson in module.lessons[:1]]
        return self._titled("module", module.key, module.title) | {
            "left_out": not first,
            "can_merge": has_above,
            "merged": self._outline.last_merged_into(module.key),
            "lessons": [self._lesson(lesson, lesson.key not in first) for lesson in own],
        }

    def _lesson(self, lesson: OutlineLesson, has_above: bool) -> Row:
        body = self._outline.body(lesson)
        return self._titled("lesson", lesson.key, lesson.title) | {
            "left_out": lesson.left_out,
            "reason": lesson.reason,
            "opening": _opening(body) if lesson.reason else "",
            "words": len(body.split()),
            "can_merge": has_above,
            "can_split": bool(self._outline.split_points(lesson.key)),
            "merged": self._outline.last_merged_into(lesson.key),
            "objectives": list(lesson.objectives),
            **self._refusal(f"objectives-{lesson.key}", "objectives"),
        }

    def _refusal(self, name: str, what: str) -> Row:
        if not (self._refused and name in self._refused.errors):
            return {}
        fault = " ".join(map(str, self._refused.errors[name]))
        return {f"{what}_typed": self._refused.data[name], f"{what}_fault": fault}

    def _titled(self, kind: str, key: str, title: str) -> Row:
        """A title that was refused stays as it was typed, with the cause."""
        row, name, limit = {"key": key, "title": title}, f"title-{key}", self._limits[kind]
        if self._refused and name in self._refused.errors:
            fault = " ".join(map(str, self._refused.errors[name]))
            return row | {"typed": self._refused.data[name], "fault": fault}
        if len(title) > limit:
            return row | {"notice": _("This will be cut to %d characters. Shorten it.") % limit}
        return row


def _opening(body: str) -> str:
    words = markdown_to_plain(links.exchanged(body, lambda picture: picture.placeholder)[:500])
    return Truncator(" ".join(words.replace(" | ", " · ").split())).chars(140)
