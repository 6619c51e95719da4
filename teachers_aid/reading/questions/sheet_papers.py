"""Sheets that are typed as a paper is, with a question's options under it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from teachers_aid.reading.grids import Grid, Row
from teachers_aid.reading.questions.collector import Collector
from teachers_aid.reading.questions.columns import Header
from teachers_aid.reading.questions.sheet import QuestionSheet
from teachers_aid.reading.questions.tables import cell

_ROWS_JUDGED = 60
_MAX_HEADINGS = 20
_LABEL = re.compile(r"\W{0,2}(?:\w{4,12} )?([ab])(?:$|[.):]\s|[.):]$)", re.IGNORECASE)


def read_as_paper(name: str, grid: Grid) -> QuestionSheet | None:
    if not has_options_in_rows(grid):
        return None
    # These import lxml.
    from teachers_aid.reading.questions.papers.lines import Line
    from teachers_aid.reading.questions.papers.paper import Paper
    from teachers_aid.reading.questions.papers.reader import questions_of

    lines = []
    for row in _upright(grid):
        cells = [
            [Line(part.strip(), number=row.number) for part in text.split("\n") if part.strip()]
            for text in row.cells
            if text.strip()
        ]
        lines += cells[0] if len(cells) == 1 else [Line("", number=row.number, cells=cells)]
    paper = Paper(lines)
    if not paper.is_mainly_questions(name):
        return None
    return questions_of(paper, Collector(name)) or None


def has_options_in_rows(grid: Grid) -> bool:
    """A row that starts with the label A, over one that starts with B."""
    firsts = (next(filter(None, map(str.strip, row.cells)), "") for row in grid.rows[:_ROWS_JUDGED])
    labels = "".join(found[1].lower() if (found := _LABEL.match(text)) else " " for text in firsts)
    return " ab" in labels


def _upright(grid: Grid) -> Iterator[Row]:
    """With headings down the side, each column is a question."""
    rows = grid.rows
    header = Header([cell(row, 0) for row in rows[:_MAX_HEADINGS]])
    is_turned = len(rows) <= _MAX_HEADINGS and len(header.prompts) == 1 and header.keys
    if not (is_turned and cell(rows[header.prompts[0].index], 2)):
        yield from rows
        return
    for index in range(1, max(len(row.cells) for row in rows)):
        yield from (Row(row.number, [cell(row, 0), cell(row, index)]) for row in rows)
