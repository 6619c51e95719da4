"""A fresh reading of the source, which code compares with a lesson or a question."""

from teachers_aid.agent.second_reading.items import Item, read_items, read_now
from teachers_aid.agent.second_reading.lessons import LessonItem
from teachers_aid.agent.second_reading.questions import QuestionItem
from teachers_aid.agent.second_reading.reader import Judgement
from teachers_aid.plan.second_reading import UNCHECKED

__all__ = ["UNCHECKED", "Item", "Judgement", "LessonItem", "QuestionItem", "read_items", "read_now"]
