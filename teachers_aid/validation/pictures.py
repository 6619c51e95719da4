"""Sees to it that an operation shows only pictures which learners will be able to open."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from teachers_aid.catalog import Entity, ScopedRows
from teachers_aid.errors import PlanError
from teachers_aid.models import StoredPicture
from teachers_aid.pictures import links, storage
from teachers_aid.pictures.image import Image
from teachers_aid.plan import ChangeOperation, ChangePlan, Flag, is_reference
from teachers_aid.translation import gettext as _

# What the address of a file may add to the length of a link.
_ADDRESS_CHARS = 200


def left_behind(descriptions: Iterable[str], cause: str) -> Flag:
    named = [f"“{description}”" for description in dict.fromkeys(descriptions) if description]
    which = f" ({', '.join(named[:3])}{', …' * (len(named) > 3)})" if named else ""
    return Flag(
        "picture_left_behind",
        (
            _("A picture of this was left behind%(which)s. %(cause)s")
            % {"which": which, "cause": cause}
        ).strip(),
    )


def column_obstacle(entity: Entity, column: str) -> str:
    """Why the column cannot show a picture, or nothing."""
    if entity.shows_pictures(column):
        return ""
    cause = _("The site shows a %(word)s’s %(column)s as plain text.")
    return cause % {"word": entity.word, "column": column}


class PlanPictures:
    """The pictures that one plan may show: its own, those on offer, and the tenant's files."""

    def __init__(self, scoped: ScopedRows, plan: ChangePlan) -> None:
        self._scoped, self._plan = scoped, plan
        self._offered: dict[str, Image] = {}

    def offer(self, images: Mapping[str, Image]) -> None:
        """The plan takes each of these once an operation shows it."""
        self._offered |= {key: image for key, image in images.items() if image.data}

    def fitted(self, operation: ChangeOperation) -> ChangeOperation:
        """Less the pictures that cannot be shown, and with a flag that says so."""
        entity = self._scoped.catalog.entities.get(operation.entity)
        if entity is None or not links.keys_in(operation.attributes):
            return operation
        held = self._held_by_row(entity, operation)
        attributes, lost = dict(operation.attributes), dict[str, list[str]]()
        for name, value in operation.attributes.items():
            causes = dict(self._obstacles(entity, name, value, held))
            attributes[name] = _without(value, causes, lost)
        for key in links.keys_in(attributes):
            if key in self._offered and key not in self._plan.pictures:
                self._plan.pictures[key] = self._offered[key]
        # A draft says once why none of its lessons has pictures.
        is_told = {self.obstacle} if entity.roles.get("body") in attributes else set()
        flags = [left_behind(lost[cause], cause) for cause in lost if cause not in is_told]
        return replace(operation, attributes=attributes, flags=[*operation.flags, *flags])

    def require(self, operations: Sequence[ChangeOperation]) -> None:
        """For checked operations, which may have come in JSON. Raises PlanError."""
        for number, operation in enumerate(operations, 1):
            if not links.keys_in(operation.attributes):
                continue
            entity = self._scoped.catalog.get(operation.entity)
            entity = entity.relations[operation.relation].through if operation.relation else entity
            held = links.keys_in(operation.before)
            for name, value in operation.attributes.items():
                for key, cause in self._obstacles(entity, name, value, held):
                    raise PlanError(
                        f"Operation {number} ({operation.action} {operation.entity}) shows the "
                        f"picture {key[:32]}, which learners could not open. {cause}"
                    )

    @cached_property
    def obstacle(self) -> str:
        return storage.obstacle()

    def _obstacles(
        self, entity: Entity, name: str, value: Any, held: Collection[str]
    ) -> Iterator[tuple[str, str]]:
        """The key of each picture that the value cannot show, and why."""
        column = entity.column_names.get(name, name)
        keys = [key for key in links.keys_in(value) if key not in held]
        if not keys or column not in entity.fields:
            return
        limit = entity.fields[column].max_length
        cause = column_obstacle(entity, column)
        if not cause and limit and len(str(value)) + _ADDRESS_CHARS * len(keys) > limit:
            cause = _("The site’s field is too short to hold its address.")
        at_hand = {key for key in keys if key in self._offered or key in self._plan.pictures}
        wanted = keys if self.obstacle else set(keys) - at_hand
        stored = StoredPicture.objects.by_key(self._scoped.scope.tenant_key, wanted)
        for key in keys:
            if cause:
                yield key, cause
            elif key not in at_hand and key not in stored:
                yield key, _("Neither the plan nor the site has it.")
            elif key not in stored and self.obstacle:
                yield key, self.obstacle

    def _held_by_row(self, entity: Entity, operation: ChangeOperation) -> list[str]:
        if operation.action != "update" or is_reference(operation.id):
            return []
        rows = self._scoped.in_scope(entity).filter(pk=entity.parse_id(operation.id))
        return links.keys_in([entity.readable(row) for row in rows])


def _without(value: Any, causes: Mapping[str, str], lost: dict[str, list[str]]) -> Any:
    def change(picture: links.Shown) -> str:
        if picture.key not in causes:
            return picture.markup
        lost.setdefault(causes[picture.key], []).append(picture.description)
        return storage.in_place_of(picture)

    return links.in_texts(value, f"{links.SCHEME}:", lambda text: links.exchanged(text, change))
