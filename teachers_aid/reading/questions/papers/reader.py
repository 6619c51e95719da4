"""Reads an exam paper."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from teachers_aid.chat import Attachment
from teachers_aid.reading.document import Document
from teachers_aid.reading.questions.collector import Collector
from teachers_aid.reading.questions.mapping import UnknownColumns
from teachers_aid.reading.questions.papers import answers
from teachers_aid.reading.questions.papers.lines import Line, joined, with_looks
from teachers_aid.reading.questions.papers.paper import Paper
from teachers_aid.reading.questions.papers.sources import read_lines
from teachers_aid.reading.questions.sheet import QuestionSheet
from teachers_aid.reading.questions.sheet_papers import has_options_in_rows
from teachers_aid.reading.questions.workbooks import WorkbookReader
from teachers_aid.reading.sheets.workbook import Grid, Row, Workbook
from teachers_aid.translation import gettext


def read_paper(
    file: Attachment, kind: str, document: Document, *, on_purpose: bool
) -> QuestionSheet | None:
    """None for a file with no questions, and, unless `on_purpose`, for one to teach from."""
    collector = Collector(file.name)
    lines = read_lines(file, kind, document, collector)
    if (sheet := _from_table(file.name, lines, on_purpose)) is not None:
        return collector.with_images(sheet)
    paper = Paper(lines)
    if kind == "pdf" and paper.needs_looks:
        from teachers_aid.reading.pdf.emphasis import looks_by_page

        paper = Paper(with_looks(lines, looks_by_page(file)))
    if not (paper.has_questions if on_purpose else paper.is_mainly_questions(file.name)):
        return None
    sheet = questions_of(paper, collector)
    sheet.notices += map(gettext, document.notices)
    return sheet


def questions_of(paper: Paper, collector: Collector) -> QuestionSheet:
    reader = answers.AnswerReader(paper.items, collector)
    for place, item in enumerate(paper.items, 1):
        with collector.question(item.number or place, item.first.page, item.first.number):
            reader.read(item)
    for notice in paper.notices():
        collector.notice(notice)
    return collector.finish()


def _from_table(name: str, lines: Sequence[Line], on_purpose: bool) -> QuestionSheet | None:
    """A paper that is one table with a question to a row is a sheet."""
    rows = [[joined(cell) for cell in line.cells] for line in lines if line.cells]
    size = sum(len(cell) for row in rows for cell in row)
    if size < 2 * sum(len(line.text) for line in lines) or not rows:
        return None
    grid = Grid("", [Row(number, cells) for number, cells in enumerate(rows, 1)])
    if has_options_in_rows(grid):
        return None
    with suppress(UnknownColumns):
        return WorkbookReader(Workbook(name, [grid]), None, on_purpose=on_purpose).read() or None
    return None
