"""The formats that a course can leave in."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _

from teachers_aid.exchange.bundle import Bundle

MAX_VERSIONS = 26
_OFFICE = "application/vnd.openxmlformats-officedocument"


@dataclass(frozen=True)
class Format:
    label: Any
    about: Any
    suffix: str
    content_type: str
    # By name, so that a site starts without the document libraries.
    module: str
    has_lessons: bool = False
    has_pass_marks: bool = False
    # What a person must know before learners get the file.
    warning: Any = ""

    @property
    def write(self) -> Callable[[Bundle], bytes]:
        return import_string(f"{__package__}.{self.module}.write")  # type: ignore[no-any-return]


FORMATS = {
    "moodle-xml": Format(
        _("Moodle XML"),
        _("Questions for a Moodle question bank, with their feedback and pictures."),
        ".xml",
        "application/xml",
        "moodle",
    ),
    "qti": Format(
        _("QTI 1.2"),
        _("Quizzes for Canvas, with their feedback and pictures."),
        "-qti.zip",
        "application/zip",
        "qti",
    ),
    "cartridge": Format(
        _("Common Cartridge 1.1"),
        _("Lessons and tests that stay editable in the other system."),
        ".imscc",
        "application/zip",
        "cartridge",
        has_lessons=True,
        warning=_(
            "Moodle shows a restored cartridge to learners at once, tests included. Restore it "
            "into a hidden course."
        ),
    ),
    "scorm": Format(
        _("SCORM 1.2"),
        _("A finished course that a learning system plays as it is. It reports the score."),
        "-scorm.zip",
        "application/zip",
        "scorm",
        has_lessons=True,
        has_pass_marks=True,
        warning=_(
            "A SCORM package holds its answer keys, and a learner can read them in the browser. "
            "Do not use it for an exam that counts."
        ),
    ),
    "paper": Format(
        _("Exam paper"),
        _("A Word file to print, with the key and the sources on pages of their own."),
        ".docx",
        f"{_OFFICE}.wordprocessingml.document",
        "paper",
        has_pass_marks=True,
    ),
    "sheet": Format(
        _("Spreadsheet"),
        _("A workbook of the questions, to edit and import again."),
        ".xlsx",
        f"{_OFFICE}.spreadsheetml.sheet",
        "sheet",
    ),
}
