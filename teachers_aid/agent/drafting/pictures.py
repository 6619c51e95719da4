"""What a teacher is told of the pictures that learners will not see."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from teachers_aid.catalog import get_catalog
from teachers_aid.course import LessonLayout
from teachers_aid.outline import Outline, OutlineLesson
from teachers_aid.pictures import links, storage
from teachers_aid.plan import Flag
from teachers_aid.reading import Document, Picture
from teachers_aid.translation import gettext as _
from teachers_aid.translation import ngettext
from teachers_aid.validation.pictures import column_obstacle, left_behind


def lesson_obstacle() -> str:
    """Why this site's lessons cannot show pictures, or nothing."""
    layout = LessonLayout.of(get_catalog())
    if layout is None or "body" not in layout.content.roles:
        return _("The site has no lessons.")
    return column_obstacle(layout.content, layout.content.roles["body"]) or storage.obstacle()


def shows_anything(body: str) -> bool:
    """Whether a learner would see something, once the pictures that cannot be shown are gone."""
    if storage.is_switched_off():
        return bool(body)
    words = links.exchanged(links.without_placeholders(body), lambda picture: "")
    return bool(words or (links.keys_in(body) and not lesson_obstacle()))


def left_pictures(documents: Iterable[Document]) -> Iterator[tuple[Document, Picture, str]]:
    """Each with its file, and why it stays behind."""
    for document in documents:
        obstacle = lesson_obstacle() if document.images else ""
        for picture in document.pictures:
            if picture.image is None:
                yield document, picture, picture.reason or _("Its file's format gives no pixels.")
            elif obstacle:
                yield document, picture, obstacle


def picture_notices(documents: Iterable[Document]) -> list[str]:
    count = sum(len(document.images) for document in documents)
    if count and (obstacle := lesson_obstacle()):
        return [
            ngettext(
                "%(count)d picture could not go into the lessons. %(cause)s",
                "%(count)d pictures could not go into the lessons. %(cause)s",
                count,
            )
            % {"count": count, "cause": obstacle}
        ]
    return []


def picture_flags(outline: Outline, lesson: OutlineLesson) -> list[Flag]:
    """Its text may speak of a picture that could not be converted."""
    places = {(name, p.location) for name, p in outline.passages(lesson) if "[Picture" in p.text}
    left = [
        picture
        for document in (outline.documents if places else ())
        for picture in document.pictures
        if picture.image is None and (document.name, picture.location) in places
    ]
    if not left or lesson_obstacle():
        return []
    return [left_behind((picture.description for picture in left), left[0].reason)]
