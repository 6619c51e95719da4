from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from teachers_aid.conf import QuestionType
from teachers_aid.pictures.image import Image
from teachers_aid.reading.document import Location


@dataclass(frozen=True)
class SheetQuestion:
    prompt: str
    type: QuestionType
    correct: list[str]
    wrong: list[str]
    options: list[str]  # In the sheet's order. For a short answer, the accepted answers.
    explanation: str
    location: Location
    # False where the key has a column of its own beside the wrong answers: shown in the sheet's
    # order, every key would be in the same place.
    has_order: bool = True
    # What a learner is told who picks each of `options`. Empty if the sheet has none.
    feedback: list[str] = field(default_factory=list)


class QuestionSheet(list[SheetQuestion]):
    """The questions of one file, in order."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.problems: list[str] = []  # One sentence for each question that could not be read.
        self.notices: list[str] = []  # What the teacher should know about how it was read.
        self.other_sheets: list[str] = []  # Sheets of the workbook that hold something else.
        # By key: those that its texts show as ![description](picture:KEY).
        self.images: dict[str, Image] = {}

    def take_in(self, other: QuestionSheet) -> None:
        self.extend(other)
        self.problems += other.problems
        self.notices += other.notices

    def to_dict(self) -> dict[str, Any]:
        questions = [vars(each) | {"location": asdict(each.location)} for each in self]
        images = [image.to_dict() for image in self.images.values()]
        return vars(self) | {"questions": questions, "images": images}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> QuestionSheet:
        sheet = cls(data["name"])
        sheet.problems, sheet.notices = list(data["problems"]), list(data["notices"])
        sheet.other_sheets = list(data["other_sheets"])
        sheet.images = {each["key"]: Image.from_dict(each) for each in data.get("images", ())}
        for item in data["questions"]:
            place = item["location"] | {"headings": tuple(item["location"]["headings"])}
            sheet.append(SheetQuestion(**item | {"location": Location(**place)}))
        return sheet
