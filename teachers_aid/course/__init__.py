"""A course as plain values, and their one mapping to a host's rows."""

from teachers_aid.course.builder import CourseBuilder
from teachers_aid.course.lesson_layout import LessonLayout
from teachers_aid.course.mapping import CourseMapping, root_entity
from teachers_aid.course.pictures import images_of
from teachers_aid.course.question import Question
from teachers_aid.course.question_layout import QuestionLayout
from teachers_aid.course.reader import CourseReader
from teachers_aid.course.values import Course, Lesson, Module, Picture, Test

__all__ = [
    "Course",
    "CourseBuilder",
    "CourseMapping",
    "CourseReader",
    "Lesson",
    "LessonLayout",
    "Module",
    "Picture",
    "Question",
    "QuestionLayout",
    "Test",
    "images_of",
    "root_entity",
]
