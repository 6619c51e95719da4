"""A course on its way out: what a format's writer gets, and what it says it could not carry."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from teachers_aid.course import Course, Lesson, Module, Question, Test
from teachers_aid.course.columns import shorten
from teachers_aid.course.values import Part
from teachers_aid.pictures.image import Image
from teachers_aid.pictures.links import Shown, around_pictures
from teachers_aid.plan import Citation, is_reference

_NAME_CHARS = 60
LOST_PICTURES = _(
    "Pictures that are not in the site’s picture storage are only described: %(names)s."
)
_SHARED = _("Questions that these tests share with an earlier one are not repeated: %(names)s.")


class Omissions:
    """What a file does not carry as the site has it: each cause once, with all that it concerns."""

    def __init__(self) -> None:
        self._names: dict[Any, dict[str, None]] = {}

    def add(self, cause: Any, about: Part | Question | str = "") -> None:
        """`cause` is a sentence, with `%(names)s` if it is `about` something. It is lazy, since
        it is found while the content's language is active.
        """
        name = about if isinstance(about, str) else name_of(about)
        self._names.setdefault(cause, {})[name] = None

    def lines(self) -> list[str]:
        quoted = gettext("“%(label)s”")
        return [
            str(cause) % {"names": ", ".join(quoted % {"label": name} for name in names)}
            for cause, names in self._names.items()
        ]


@dataclass
class Bundle:
    """Every question in it has a prompt, a key, and options that fit its type."""

    course: Course
    # Tells this site's rows from those of any other.
    site: str = ""
    # Of the proposal whose new rows it has.
    plan_id: str = ""
    images: Mapping[str, Image] = field(default_factory=dict)
    # By a question's id, as text.
    citations: Mapping[str, Sequence[Citation]] = field(default_factory=dict)
    versions: int = 1
    omitted: Omissions = field(default_factory=Omissions)

    def ident(self, part: Part | Question) -> str:
        """From the site and the row alone, so that the other system knows it again after an edit.

        It starts with a letter, as an XML id must.
        """
        kind = type(part).__name__.lower()
        row = f"{self.plan_id} {part.id}" if is_reference(part.id) else part.id
        return kind[0] + sha256(f"{self.site} {kind} {row}".encode()).hexdigest()[:31]

    def image(self, picture: Shown, about: Part | Question) -> Image | None:
        if picture.key not in self.images:
            self.omitted.add(LOST_PICTURES, about)
        return self.images.get(picture.key)

    def banks(self) -> Iterator[tuple[Test, list[Question]]]:
        """Each test with those of its questions that no earlier test has."""
        seen: set[Any] = set()
        for test in self.course.all_tests():
            questions = [question for question in test.questions if question.id not in seen]
            seen.update(question.id for question in questions)
            if len(questions) < len(test.questions):
                self.omitted.add(_SHARED, test)
            if questions:
                yield test, questions

    def chapters(self) -> Iterator[tuple[Module, list[Lesson | Test]]]:
        """As a learner meets them. The course's own tests are in a last module without a title."""
        for module in (*self.course.modules, Module("", tests=self.course.tests, id="tests")):
            parts: list[Lesson | Test] = []
            for lesson in module.lessons:
                parts += [lesson, *lesson.tests]
            if parts or module.tests:
                yield module, [*parts, *module.tests]


def without_pictures(text: str) -> str:
    return around_pictures(text, str, lambda picture: picture.placeholder)


def name_of(part: Part | Question) -> str:
    if isinstance(part, Part):
        return part.title
    return shorten(" ".join(without_pictures(part.prompt).split()), _NAME_CHARS) or f"#{part.id}"


def label_of(part: Part | Question) -> str:
    """For a title, which some importers take for HTML and others for text. Moodle cuts one at
    any `<` that no space follows.
    """
    name = shorten(" ".join(name_of(part).split()), 200)
    return re.sub(r"<(?=\S)|&(?=#?\w+;)", r"\g<0> ", name) or "…"


def unlike(taken: set[str], name: str, most: int = 255) -> str:
    """The name, numbered if it is taken in any case. It is then taken too."""
    stem, number = name[: most - len(" (9999)")], 1
    while name.casefold() in taken:
        name = f"{stem} ({(number := number + 1)})"
    taken.add(name.casefold())
    return name


def is_true_or_false(question: Question) -> bool:
    """Moodle and Canvas put their own two words in such a question, so ours must be those."""
    words = sorted(text.casefold() for text, _is_key in question.options)
    return question.type == "true_false" and words == ["false", "true"]
