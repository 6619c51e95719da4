"""A course's modules and lessons, made from documents and carried over to their next versions."""

from teachers_aid.outline.building import make_outline
from teachers_aid.outline.coverage import SectionUse, Skipped
from teachers_aid.outline.entries import OutlineLesson, OutlineModule
from teachers_aid.outline.model import Outline
from teachers_aid.outline.parts import Part
from teachers_aid.outline.revision import LessonChange, Revision, compare

__all__ = [
    "LessonChange",
    "Outline",
    "OutlineLesson",
    "OutlineModule",
    "Part",
    "Revision",
    "SectionUse",
    "Skipped",
    "compare",
    "make_outline",
]
