"""A teacher's changes to an outline, as one plain form posts them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from teachers_aid.errors import TeachersAidError
from teachers_aid.outline import Outline
from teachers_aid.storable import storable

MAX_TITLE_CHARS = 255


def edit_outline(outline: Outline, data: Mapping[str, Any]) -> None:
    """Take each `title-KEY`, then one `action` such as "up:l3"."""
    for key, title in titles_of(outline).items():
        typed = storable(data.get(f"title-{key}", title))
        if typed != title:
            if len(typed) > MAX_TITLE_CHARS:
                raise TeachersAidError(_("A title may have %d characters.") % MAX_TITLE_CHARS)
            outline.rename(key, typed)
    verb, _colon, key = data.get("action", "").partition(":")
    if verb == "remove":
        outline.remove(key)
    elif verb == "restore":
        outline.restore(key)
    elif verb in ("up", "down"):
        _move(outline, key, -1 if verb == "up" else 1)
    elif verb == "merge":
        siblings = _siblings(outline, key)
        if siblings[0] == key:
            raise TeachersAidError(_("There is nothing above this to merge it into."))
        outline.merge(key, siblings[siblings.index(key) - 1])
    elif verb not in ("", "start"):
        raise TeachersAidError(_("An outline has no action “%s”.") % verb[:20])


def titles_of(outline: Outline) -> dict[str, str]:
    parts: tuple[Any, ...] = (*outline.modules, *outline.lessons)
    return {"course": outline.title} | {part.key: part.title for part in parts}


def _siblings(outline: Outline, key: str) -> list[str]:
    parts: tuple[Any, ...] = (
        outline.modules if key.startswith("m") else outline.module_of(key).lessons
    )
    keys = [part.key for part in parts]
    if key not in keys:
        raise TeachersAidError(_("That part is not in the outline."))
    return keys


def _move(outline: Outline, key: str, step: int) -> None:
    """A lesson at the edge of its module crosses into the next."""
    siblings = _siblings(outline, key)
    position = siblings.index(key) + step
    if 0 <= position < len(siblings):
        outline.move(key, position=position)
    elif not key.startswith("m"):
        modules = [module.key for module in outline.modules]
        beside = modules.index(outline.module_of(key).key) + step
        if 0 <= beside < len(modules):
            outline.move(key, to=modules[beside], position=0 if step > 0 else None)
