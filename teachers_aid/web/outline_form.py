"""A teacher's changes to an outline, as one plain form posts them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from teachers_aid.catalog import get_catalog
from teachers_aid.course import root_entity
from teachers_aid.errors import TeachersAidError
from teachers_aid.outline import Outline, OutlineLesson
from teachers_aid.storable import storable
from teachers_aid.web.start_form import MAX_BRIEF_CHARS, ChoicesForm, TextField

MAX_TITLE_CHARS = 255
# These are the view's to do, once what was typed is saved.
_VIEWS_OWN = ("", "start", "page", "open", "notes", "design", "plain", "text")


class OutlineForm(ChoicesForm):
    """Takes each `title-KEY` and `objectives-KEY`, then one `action` such as "up:l3".

    A fault holds up nothing else.
    """

    brief = TextField(label=gettext_lazy("Brief"), required=False, max_length=MAX_BRIEF_CHARS)
    summary = TextField(label=gettext_lazy("Summary"), required=False)

    def __init__(self, outline: Outline, data: Mapping[str, Any], action: str) -> None:
        super().__init__(data)
        self.outline = outline
        self._action = action
        # The part that the action has moved, made or changed.
        self.at = ""
        for key, title in _titles(outline).items():
            if f"title-{key}" in data:
                self.fields[f"title-{key}"] = TextField(label=f"“{title}”", required=False)
        for lesson in outline.lessons:
            if (name := f"objectives-{lesson.key}") in data:
                self.fields[name] = TextField(label=f"“{lesson.title}”", required=False)

    def clean(self) -> dict[str, Any]:
        for key, title in _titles(self.outline).items():
            typed = storable(self.cleaned_data.get(f"title-{key}", title))
            if typed != title:
                try:
                    self._rename(key, typed)
                except TeachersAidError as fault:
                    self.add_error(f"title-{key}", str(fault))
        self._take("summary", self.outline.set_summary)
        for lesson in self.outline.lessons:
            self._take(f"objectives-{lesson.key}", partial(self.outline.set_objectives, lesson.key))
        try:
            self.at = _act(self.outline, *self._action.split(":", 2))
        except TeachersAidError as fault:
            self.add_error(None, str(fault))
        return self.cleaned_data

    def _take(self, name: str, store: Callable[[str], None]) -> None:
        if name in self.data and name in self.cleaned_data:
            try:
                store(storable(self.cleaned_data[name]))
            except TeachersAidError as fault:
                self.add_error(name, str(fault))

    def _rename(self, key: str, title: str) -> None:
        limit = title_limit(_kind(self.outline, key))
        if len(title) > limit:
            message = _("This title has %(length)d characters, and there is room for %(limit)d.")
            raise TeachersAidError(message % {"length": len(title), "limit": limit})
        self.outline.rename(key, title)


def title_limit(kind: str) -> int:
    """What the site's own column holds."""
    catalog = get_catalog()
    entity = root_entity(catalog) if kind == "course" else catalog.entities.get(kind)
    column = entity.columns[entity.roles["title"]] if entity and "title" in entity.roles else None
    return min(MAX_TITLE_CHARS, (column and column.max_length) or MAX_TITLE_CHARS)


def _titles(outline: Outline) -> dict[str, str]:
    parts: tuple[Any, ...] = (*outline.modules, *outline.lessons)
    return {"course": outline.title} | {part.key: part.title for part in parts}


def _kind(outline: Outline, key: str) -> str:
    if key == "course":
        return key
    return "lesson" if isinstance(outline.item(key), OutlineLesson) else "module"


def _act(outline: Outline, verb: str, key: str = "", place: str = "") -> str:
    if verb == "remove":
        outline.remove(key)
    elif verb == "restore":
        outline.restore(key)
    elif verb in ("up", "down"):
        _move(outline, key, -1 if verb == "up" else 1)
    elif verb == "merge":
        return _merge_up(outline, key)
    elif verb == "unmerge":
        return outline.unmerge(key)
    elif verb == "split":
        points = {str(point): point for point in outline.split_points(key)}
        return outline.split(key, points.get(place, 0))
    elif verb not in _VIEWS_OWN:
        raise TeachersAidError(_("An outline has no action “%s”.") % storable(verb[:20]))
    return "" if verb in _VIEWS_OWN else key


def _siblings(outline: Outline, key: str) -> list[str]:
    is_module = _kind(outline, key) == "module"
    parts: tuple[Any, ...] = outline.modules if is_module else outline.module_of(key).lessons
    keys = [part.key for part in parts]
    if key not in keys:
        raise TeachersAidError(_("That part is not in the outline."))
    return keys


def _merge_up(outline: Outline, key: str) -> str:
    siblings = _siblings(outline, key)
    if siblings[0] == key:
        raise TeachersAidError(_("There is nothing above this to merge it into."))
    above = siblings[siblings.index(key) - 1]
    outline.merge(key, above)
    return above


def _move(outline: Outline, key: str, step: int) -> None:
    """A lesson at the edge of its module crosses into the next."""
    siblings = _siblings(outline, key)
    position = siblings.index(key) + step
    if 0 <= position < len(siblings):
        outline.move(key, position=position)
    elif _kind(outline, key) == "lesson":
        modules = [module.key for module in outline.modules]
        beside = modules.index(outline.module_of(key).key) + step
        if 0 <= beside < len(modules):
            outline.move(key, to=modules[beside], position=0 if step > 0 else None)
