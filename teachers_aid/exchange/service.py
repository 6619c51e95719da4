"""The one way to an export, for every door."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.http import HttpResponse
from django.utils.functional import lazy
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from teachers_aid.course.pictures import images_of, texts_of
from teachers_aid.errors import ExportError
from teachers_aid.exchange.bundle import Bundle, Omissions
from teachers_aid.exchange.fitting import fitted
from teachers_aid.exchange.formats import FORMATS, MAX_VERSIONS, Format
from teachers_aid.exchange.selection import Selection, Selector, refused
from teachers_aid.models import Installation
from teachers_aid.pictures.links import keys_in
from teachers_aid.scope import Scope

_NO_FORMAT = _("There is no format “%(name)s”. Use one of: %(names)s.")
_VERSIONS = _("Only a paper has versions, from 1 to %(most)s.")
_EMPTY = _("“%(title)s” has nothing that this format can carry. %(omitted)s")


@dataclass(frozen=True)
class Export:
    name: str
    content_type: str
    data: bytes = field(repr=False)
    # Sentences: what the file does not carry as the site has it.
    omitted: list[str]
    # What a person must know before learners get the file, or nothing.
    warning: str

    def to_dict(self) -> dict[str, Any]:
        about = {"name": self.name, "bytes": len(self.data)}
        return about | {"omitted": self.omitted, "warning": self.warning}

    def response(self) -> HttpResponse:
        headers = {"Content-Disposition": content_disposition_header(True, self.name)}
        return HttpResponse(self.data, self.content_type, headers=headers)


class Exports:
    """An export shows answer keys, so Django's `view` permissions always count."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def course(self, id: Any, format: str, *, versions: int = 1) -> Export:
        return self._export(Selector.course, id, format, versions)

    def test(self, id: Any, format: str, *, versions: int = 1) -> Export:
        """On a site without tests, the id is of the row that holds questions."""
        return self._export(Selector.test, id, format, versions)

    def proposal(self, id: Any, format: str, *, versions: int = 1) -> Export:
        """One that a person has approved, whether or not it has been applied."""
        return self._export(Selector.proposal, id, format, versions)

    def _export(
        self, select: Callable[[Selector, Any], Selection], id: Any, name: str, versions: int
    ) -> Export:
        if name not in FORMATS:
            raise refused(ExportError, _NO_FORMAT, name=name, names=", ".join(FORMATS))
        if not 1 <= versions <= (MAX_VERSIONS if name == "paper" else 1):
            raise refused(ExportError, _VERSIONS, most=MAX_VERSIONS)
        format, omitted = FORMATS[name], Omissions()
        with self.scope.tenant_context():
            selector = Selector(self.scope)
            selection = select(selector, id)
            course = fitted(selection.course, omitted)
            texts = [texts_of(question) for question in course.all_questions()]
            texts += [[lesson.body] for lesson in course.all_lessons() if format.has_lessons]
            if not texts:
                causes = lazy(lambda: " ".join(omitted.lines()), str)()
                raise refused(ExportError, _EMPTY, title=course.title, omitted=causes)
            images = images_of(self.scope, keys_in(texts), selection.pictures)
            bundle = Bundle(
                course,
                Installation.own_key(),
                selection.plan_id,
                {image.key: image for image in images},
                selector.citations(selection) if name == "paper" else {},
                versions,
                omitted,
            )
            _note_levels(bundle, format)
            data = format.write(bundle)
        stem = slugify(course.title, allow_unicode=True)[:60] or "export"
        lines, warning = omitted.lines(), str(format.warning)
        return Export(stem + format.suffix, format.content_type, data, lines, warning)


def _note_levels(bundle: Bundle, format: Format) -> None:
    if not format.has_lessons and any(bundle.course.all_lessons()):
        bundle.omitted.add(_("Lessons are left out, as this format holds only questions."))
    for test in bundle.course.all_tests():
        if test.pass_mark is not None and not format.has_pass_marks:
            cause = _("This format has no place for pass marks: %(names)s.")
            bundle.omitted.add(cause, f"{test.title} ({test.pass_mark:g}%)")
