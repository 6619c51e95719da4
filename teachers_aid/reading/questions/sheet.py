from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from teachers_aid.conf import QuestionType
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


class QuestionSheet(list[SheetQuestion]):
    """The questions of one file, in order."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.problems: list[str] = []  # One sentence for each row that could not be read.
        self.other_sheets: list[str] = []  # Sheets of the workbook that hold something else.

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "questions": [asdict(question) for question in self]}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> QuestionSheet:
        sheet = cls(data["name"])
        sheet.problems, sheet.other_sheets = list(data["problems"]), list(data["other_sheets"])
        for item in data["questions"]:
            location = Location(sheet=item["location"]["sheet"], row=item["location"]["row"])
            sheet.append(SheetQuestion(**item | {"location": location}))
        return sheet
