"""Finds what a course was drafted from."""

from __future__ import annotations

from typing import Any

from django.db.models import Max

from teachers_aid.catalog import ScopedRows
from teachers_aid.course.mapping import CourseMapping, root_entity
from teachers_aid.course.tracking import COURSE, entities_by_key
from teachers_aid.errors import TeachersAidError
from teachers_aid.models import CourseSource
from teachers_aid.plan import SourceRecord
from teachers_aid.translation import gettext


def current_sources(scoped: ScopedRows, course: Any) -> list[SourceRecord]:
    """The latest version of each set of files that went into a course which the scope can see."""
    row = scoped.get(root_entity(scoped.catalog), course)
    versions = CourseSource.objects.of_tenant(scoped.scope.tenant_key).filter(
        course_key=str(row.pk)
    )
    latest = versions.values("series").annotate(last=Max("pk")).values("last")
    found = versions.filter(pk__in=latest).order_by("pk")
    records = [SourceRecord.model_validate(source.record) for source in found]
    for record in records:
        record.rows[COURSE].id = record.course
        usual = entities_by_key(record, CourseMapping.of(scoped.catalog))
        for key, tracked in record.rows.items():
            if not tracked.entity and (entity := usual.get(key)):
                tracked.entity = entity.name
    return records


def source_to_replace(
    scoped: ScopedRows, course: Any, new_name: str, replaces: str | None
) -> tuple[SourceRecord, str]:
    """The record that holds the old version of a file, and that file's name."""
    records = current_sources(scoped, course)
    known = [(record, document["name"]) for record in records for document in record.documents]
    if not known:
        raise TeachersAidError(
            gettext(
                "This course has no stored source, so there is nothing to compare "
                "with. Only a course that was drafted from a file can be revised."
            )
        )
    if replaces is None and len(known) == 1:
        return known[0]
    for record, name in reversed(known):
        if name == (replaces or new_name):
            return record, name
    names = ", ".join(repr(name) for _, name in known)
    fault = (
        gettext("This course has no source %(name)s.") % {"name": repr(replaces)}
        if replaces
        else gettext("This course has several sources.")
    )
    way = gettext("Say which one this file replaces: %(names)s.") % {"names": names}
    raise TeachersAidError(f"{fault} {way}")
